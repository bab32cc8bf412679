"""The files that a command is asked to write."""

import json
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

from dejalu.errors import DejaluError

STANDARD_OUTPUT = Path("-")


def require_outputs(
    outputs: Iterable[Path | None], inputs: Sequence[Path], folder: Path | None = None
) -> None:
    """Fail before the work rather than after it. `folder` is one that will take further files."""
    from dejalu.report.files import require_folder, require_writable

    named = [output for output in outputs if output and output != STANDARD_OUTPUT]
    for output in named:
        require_writable(output, inputs)
    if folder:
        require_folder(folder)
        named.append(folder)
    for one, other in combinations(named, 2):
        if one.resolve() == other.resolve():
            raise DejaluError(f"two output options name the same file, {one}")


def unless_taken(path: Path | None) -> Path | None:
    """For a run that checked nothing. Its reasons may go to a new file, but replace nothing."""
    from dejalu.cli.console import console
    from dejalu.report.terminal import one_line

    if not path or path == STANDARD_OUTPUT:
        return path
    if any(path.iterdir()) if path.is_dir() else path.is_file() and path.stat().st_size:
        console(stderr=True).print(one_line(f"Left {path} as it was, since nothing was checked."))
        return None
    return path


def write_figures(path: Path | None, figures: object) -> bool:
    """Write JSON, if it was asked for. Returns whether it took standard output."""
    from dejalu.storage.disk import write_whole

    if path == STANDARD_OUTPUT:
        print(json.dumps(figures, indent=1))
    elif path:
        write_whole(path, json.dumps(figures, indent=1) + "\n")
    return path == STANDARD_OUTPUT
