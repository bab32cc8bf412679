"""Plain text."""

from bs4.dammit import UnicodeDammit


def decode(data: bytes) -> str:
    """The text of a file in any usual encoding, line ends unchanged, less a leading BOM."""
    return UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or ""
