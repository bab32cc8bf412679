"""Where output may go, and under which names."""

import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path

from dejalu.errors import DejaluError
from dejalu.reading.results import is_result

_LONGEST_NAME = 150  # bytes


def require_writable(path: Path, inputs: Iterable[Path]) -> None:
    """Fail before the work rather than after it, and never write over an input."""
    precious = path.is_file() and path.stat().st_size and not is_result(path)
    if precious and any(path.resolve().is_relative_to(named.resolve()) for named in inputs):
        raise DejaluError(f"will not write over {path}: it is one of the inputs")
    if path.is_dir():
        raise DejaluError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise DejaluError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise DejaluError(f"cannot write {path}: permission denied")


def require_folder(path: Path) -> None:
    """Fail before the work if files cannot go into this folder, which need not be there yet."""
    if path.exists() and not path.is_dir():
        raise DejaluError(f"cannot write into {path}: it is not a folder")
    require_writable(path / "index" if path.exists() else path, ())


def make_folder(path: Path) -> None:
    require_folder(path)
    path.mkdir(exist_ok=True)


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """For each id, a name that any system takes, and that differs from the rest beyond case."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for id in ids:
        short = re.sub(r"[^\w.-]+", "_", id).encode()[:_LONGEST_NAME].decode(errors="ignore")
        name = stem = f"report-{short}"
        for number in itertools.count(2):
            if name.casefold() not in taken:
                break
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names[id] = name
    return names
