"""Chooses the reader for a file."""

from importlib import import_module
from pathlib import Path

from dejalu.document import Content
from dejalu.errors import UnreadableError

_READERS = {".txt": "plain", ".text": "plain", "": "plain", ".docx": "docx", ".pdf": "pdf"}


def read_file(path: Path) -> Content:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise UnreadableError(f"{path.suffix} files are not read; save it as TXT, DOCX or PDF")
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"it could not be opened: {error.strerror}") from error
    if not data:
        raise UnreadableError("the file is empty")
    content: Content = import_module(f"dejalu.reading.{reader}").read(data)
    return content
