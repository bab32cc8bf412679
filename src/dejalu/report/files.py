"""Writes output so that a failure never leaves half a file."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from dejalu.errors import DejaluError
from dejalu.reading.results import is_result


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


def write_whole(path: Path, text: str) -> None:
    content = text.encode("utf-8", "replace")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped
            path.write_bytes(content)
            return
        target = path.resolve()
        draft = target.with_name(f".dejalu-{secrets.token_hex(4)}")
        try:
            draft.touch(target.stat().st_mode if target.exists() else 0o666)
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DejaluError(f"cannot write {path}: {error.strerror}") from error
