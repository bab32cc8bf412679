"""Every feature of a check, through every interface, at three sizes."""

import json
import random
import shutil
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path

import dejalu
from benchmarks import speed
from benchmarks.tables import show

SIZES = 1, 50, 500  # essays
_PARAGRAPHS, _VOCABULARY = 10, 20_000  # a paragraph has 100 words
_UNSPACED = ("zh", "ja")

Essay = list[str]  # its paragraphs


def texts(language: str, count: int, seed: int = 0) -> tuple[list[Essay], list[Essay]]:
    """Essays and a fifth as many sources, of words drawn by their frequency. Each essay copies a
    paragraph from a source, and every fifth also one from a classmate."""
    import wordfreq

    rng, words = random.Random(seed), wordfreq.top_n_list(language, _VOCABULARY)
    frequencies = wordfreq.get_frequency_dict(language)
    weights = list(accumulate(frequencies[word] for word in words))
    space, stop = ("", "。") if language in _UNSPACED else (" ", ". ")

    def paragraph() -> str:
        sentences = (rng.choices(words, cum_weights=weights, k=20) for _ in range(5))
        return "".join(space.join(sentence).capitalize() + stop for sentence in sentences).strip()

    essays, sources = (
        [[paragraph() for _ in range(_PARAGRAPHS)] for _ in range(size)]
        for size in (count, count // 5 + 1)
    )
    for number, essay in enumerate(essays):
        essay[2] = rng.choice(rng.choice(sources))
        if number % 5 == 4:
            essay[6] = essays[number - 1][7]
    return essays, sources


def _formats() -> dict[str, Callable[[Essay], str | bytes]]:
    from textwrap import wrap

    from tests.reading import files

    def each(template: str, essay: Essay) -> str:
        return "".join(map(template.format, essay))

    def page(paragraphs: Essay) -> Callable[..., None]:
        return partial(files.draw_lines, lines=wrap(" ".join(paragraphs), 90))

    return {
        "txt": "\n\n".join,
        "md": "\n\n".join,
        "html": partial(each, "<p>{}</p>"),
        "tex": lambda e: (
            "\\documentclass{article}\\begin{document}" + "\n\n".join(e) + "\\end{document}"
        ),
        "rtf": lambda e: ("{\\rtf1\\ansi " + each("{}\\par ", e) + "}").encode("ascii", "replace"),
        "docx": lambda e: files.docx(*(files.w_paragraph(files.w_run(p)) for p in e)),
        "odt": lambda e: files.odt(each("<text:p>{}</text:p>", e)),
        "epub": lambda e: files.epub(each("<p>{}</p>", e)),
        "pdf": lambda e: files.pdf(page(e[:5]), page(e[5:])),
    }


def write_class(folder: Path, language: str, format: str, count: int) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    render = _formats()[format]
    for name, some in zip(("class", "sources"), texts(language, count), strict=True):
        (folder / name).mkdir(parents=True)
        for number, essay in enumerate(some):
            content = render(essay)
            content = content.encode() if isinstance(content, str) else content
            (folder / name / f"{name[0]}{number}.{format}").write_bytes(content)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _table(title: str, rows: dict[str, list[float]]) -> None:
    show(
        title,
        ["", *(f"{size} essay{'s' * (size > 1)}" for size in SIZES)],
        [[name, *(f"{seconds:.2f}" for seconds in row)] for name, row in rows.items()],
    )


def kinds_of_text(folder: Path) -> None:
    kinds = [("en", format) for format in _formats()]
    kinds += [(language, "txt") for language in ("cs", "ru", "ar", "hi", "zh", "ja")]
    rows: dict[str, list[float]] = {}
    for language, format in kinds:
        for size in SIZES:
            write_class(folder, language, format, size)
            command = f"{speed.DEJALU} check class --against sources --fast"
            seconds, _ = speed.measure(f"{command} --json o.json --report o.html", folder)
            documents = json.loads((folder / "o.json").read_text(encoding="utf-8"))["documents"]
            assert sum(d["score"] > 0.05 for d in documents) > 0.95 * size, (language, format)
            rows.setdefault(f"{format}, {language}", []).append(seconds)
    _table("`check --fast` with the report, by format and language, in seconds", rows)


def features(folder: Path) -> None:
    from tests.server.serving import Server

    check = "check class --against sources"
    commands = {
        "`check --fast`": f"{check} --fast",
        "`check`, with its words learnt": check,
        "JSON, CSV and clusters": f"{check} --fast --json o.json --csv o.csv --clusters c.csv",
        "`--reports`": f"{check} --fast --reports reports",
        "`--anonymise`": f"{check} --fast --anonymise",
        "`--template`": f"{check} --fast --template prompt.txt",
        "`style`": "style class",
        "`library add --fast`": "library add shelf class --fast",
        "`library add`, of meaning too": "library add shelf sources",
        "`check --library`": "check class --library shelf",
    }
    rows: dict[str, list[float]] = {}
    for size in SIZES:
        write_class(folder, "en", "txt", size)
        (folder / "prompt.txt").write_text(texts("de", 1)[0][0][0], encoding="utf-8")
        inputs = folder / "class", folder / "sources"
        dejalu.check(*inputs)
        seconds = {
            name: speed.measure(f"{speed.DEJALU} {command}; [ $? = 0 -o $? = 3 ]", folder)[0]
            for name, command in commands.items()
        }
        uploads = {
            field: {path.name: path.read_text(encoding="utf-8") for path in some.iterdir()}
            for field, some in zip(("submissions", "sources"), inputs, strict=True)
        }
        with Server(folder) as server:

            def in_python(fast: bool) -> None:
                dejalu.check(*inputs, fast=fast).write_report(folder / "o.html")  # noqa: B023

            def by_http(fast: bool) -> None:
                job = server.submit(**uploads, data={"fast": str(fast)})  # noqa: B023
                server.result(server.finished(job))

            for name, call in (("Python", in_python), ("HTTP", by_http)):
                for fast in (True, False):
                    label = f"{name}, {'`fast`' if fast else 'full'}, after the first call"
                    seconds[label] = [_seconds(partial(call, fast)) for _ in range(2)][1]
        for name, value in seconds.items():
            rows.setdefault(name, []).append(value)
    _table("By feature and interface, on English text files, in seconds", rows)


def main_job(folder: Path) -> None:
    kinds_of_text(folder)
    features(folder)
