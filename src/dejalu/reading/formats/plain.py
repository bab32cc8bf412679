"""Plain text."""

import logging
from typing import TYPE_CHECKING
from unicodedata import category

from dejalu.document import Content
from dejalu.errors import UnreadableError

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

_SAMPLE = 1024
_NOT_TEXT = ("Cc", "Cn", "Co", "Cs")

# Its warning names no file. `read` gives a better one.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes) -> str:
    """The text of a file in any usual encoding, line ends unchanged, less a leading BOM."""
    return _decoded(data).unicode_markup or ""


def _decoded(data: bytes) -> "UnicodeDammit":
    from bs4.dammit import UnicodeDammit  # slow to load, and a PDF needs none of it

    # With its zero bytes, UTF-16 would pass for UTF-8.
    return UnicodeDammit(data, user_encodings=[] if 0 in data[:2] else ["utf-8"])


def is_garbage(text: str, tolerated: float) -> bool:
    """Whether more than a share of its start is characters that no text is written in."""
    if text[:_SAMPLE].replace("\n", " ").replace("\r", " ").isprintable():
        return False
    sample = "".join(text[:_SAMPLE].split())
    odd = sum(sample.count(c) for c in set(sample) if category(c) in _NOT_TEXT)
    return odd > max(3, tolerated * len(sample))


def read(data: bytes) -> Content:
    decoded = _decoded(data)
    text = decoded.unicode_markup or ""
    sample = (
        text[:_SAMPLE].replace("\ufffd", "\0") if decoded.contains_replacement_characters else text
    )
    # Text from the web can hold many control codes, and other data is seldom valid UTF-8.
    if is_garbage(sample, 0.3 if decoded.original_encoding == "utf-8" else 0.02):
        raise UnreadableError("it holds binary data, not text")
    return Content(text)
