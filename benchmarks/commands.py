"""Dumps, and the commands that part `everywhere` leaves out, at the same three sizes."""

import shutil
from pathlib import Path

from benchmarks import speed
from benchmarks.command_inputs import DUMPS, write_inputs
from benchmarks.everywhere import SIZES
from benchmarks.tables import show

_ALIGN = "align pairs sources class"
_PARALLEL, _COMPARABLE = (
    f"--{kind} parallel.en parallel.fr" for kind in ("parallel", "comparable")
)
_DICTIONARY = "--dictionary en-fr.tsv"
_ESSAYS, _SENTENCES = "class --against french", "lines.en lines.fr --lines"
_METHODS = {
    "svdplag": "class sources",
    "vsm": "class sources",
    "vsm --wordnet": "class sources",
    "paraphrase": "lines.en shortened.en --lines",
    "cl-c3g": _ESSAYS,
    "cl-cognates": _ESSAYS,
    "cl-length": f"{_ESSAYS} {_PARALLEL}",
    "cl-asa": f"{_ESSAYS} {_PARALLEL}",
    "cl-esa": f"{_ESSAYS} {_COMPARABLE}",
    "cl-lsi": f"{_ESSAYS} {_COMPARABLE}",
    "cl-cts": f"{_ESSAYS} {_DICTIONARY}",
    "cl-vsm": f"{_ESSAYS} {_DICTIONARY}",
    "t-ma": f"{_ESSAYS} {_DICTIONARY}",
    "encoder": _SENTENCES,
    "cl-fusion": f"{_SENTENCES} {_PARALLEL}",
    "cl-margin": f"{_SENTENCES} {_PARALLEL}",
}
# In order, since some read what others wrote.
COMMANDS = {
    **{f"check --fast, against {d}": f"check class --against dump{d} --fast" for d in DUMPS},
    "check --fast --clusters, of a dump": "check dump.jsonl class --fast --clusters o.jsonl",
    "check --fast --style": "check class sources --fast --style",
    "text": "text class/c0.txt",
    "text --id, of a folder of PDFs": "text pdf/class --id c0.pdf",
    "text --id, the last of a dump": "text dump.jsonl --id r0",
    "library add --fast, of a dump": "library add shelf dump.jsonl --fast",
    "library list": "library list shelf",
    "library verify": "library verify shelf",
    "library remove": "library remove shelf r0",
    "align --fast": f"{_ALIGN} run --fast",
    "align": f"{_ALIGN} out",
    "align --method palkovskii": f"{_ALIGN} out --method palkovskii",
    "evaluate": "evaluate truth run",
    "evaluate, of one book": "evaluate book-truth book-run",
    **{f"similarity {m}": f"similarity {m} {given} --json o.json" for m, given in _METHODS.items()},
    "vandalism score --fast": "vandalism score edits.jsonl --fast --csv o.csv",
    "vandalism score": "vandalism score few-edits.jsonl --csv o.csv",
}


def _measure(command: str, folder: Path) -> tuple[float, float]:
    """A run that did what only a first one does is repeated. Some kernels wait for large inputs."""
    line = f"{speed.DEJALU} {command} 2> messages"
    figures = speed.measure(line, folder)
    messages = (folder / "messages").read_text(encoding="utf-8")
    learnt_words = command == COMMANDS["align"]
    if learnt_words or "Compiling" in messages or "Downloading" in messages:
        if command.startswith("library add"):
            shutil.rmtree(folder / "shelf")
        return speed.measure(line, folder)
    return figures


def main_job(folder: Path) -> None:
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in COMMANDS}
    for size in SIZES:
        write_inputs(folder, size)
        for name, command in COMMANDS.items():
            runs[name].append(_measure(command, folder))
    shutil.rmtree(folder)
    show(
        "By command, in seconds",
        ["", *(f"size {size}" for size in SIZES), "peak MB"],
        [
            [f"`{name}`", *(f"{s:.2f}" for s, _ in row), round(max(peak for _, peak in row))]
            for name, row in runs.items()
        ],
    )
