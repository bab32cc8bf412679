"""Plain text."""

from bs4.dammit import UnicodeDammit

from dejalu.document import Content
from dejalu.errors import UnreadableError

_SAMPLE = 8192
_CONTROL_CODES = dict.fromkeys([*range(9), *range(14, 26), *range(28, 32), 0xFFFD])


def decode(data: bytes) -> str:
    """The text of a file in any usual encoding, line ends unchanged, less a leading BOM."""
    return UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or ""


def read(data: bytes) -> Content:
    text = decode(data)
    sample = text[:_SAMPLE]
    # Text from the web holds the odd control code; other data is full of them.
    if len(sample.translate(_CONTROL_CODES)) < 0.95 * len(sample):
        raise UnreadableError("it holds binary data, not text")
    return Content(text)
