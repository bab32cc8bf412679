"""Writes files so that a failure never leaves half of one."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from dejalu.errors import DejaluError


def write_whole(path: Path, text: str | bytes | Iterable[bytes], durable: bool = False) -> None:
    """Output that is too long to hold in memory may come in pieces."""
    content = text.encode("utf-8", "replace") if isinstance(text, str) else text

    def fill(destination: Path) -> None:
        with destination.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)

    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped
            fill(path)
            return
        target = path.resolve()
        draft = target.with_name(f".dejalu-{secrets.token_hex(4)}")
        try:
            draft.touch(target.stat().st_mode if target.exists() else 0o666)
            fill(draft)
            if durable:
                flush_to_disk(draft)
            draft.replace(target)
            if durable:
                flush_to_disk(target.parent)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DejaluError(f"cannot write {path}: {error.strerror}") from error


def flush_to_disk(path: Path) -> None:
    """Make a file, or the names in a folder, outlast a power cut. Windows cannot for a folder."""
    if os.name == "posix" or path.is_file():
        handle = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
