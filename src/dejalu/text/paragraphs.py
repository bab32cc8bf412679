"""Where paragraphs end, in text that may have been wrapped."""

import re

from dejalu.document import Span

# A line that ends on a comma or a small word, or that the next carries on in lower case.
_UNFINISHED = re.compile(
    r"(?:,| [a-z]{1,4})\r?\n(?:\r?\n)?\w|[^\W\d]\r?\n(?:\r?\n)?[a-zß-öø-ÿčřšž]"
)
_NARROWEST_WRAP = 45
_WIDEST_WRAP = 130
_ENDS = r"[\r\n\u2029]"
_REST_OF_CRLF = r"(?:(?<=\r)\n)?+"
_BLANK_LINE = rf"[ \t\xa0]*{_ENDS}{_REST_OF_CRLF}"
_AFTER_LONG_LINE = rf"(?<=[^\r\n]{{{_WIDEST_WRAP}}}{_ENDS})"
_BREAK = re.compile(
    rf"{_ENDS}(?:{_REST_OF_CRLF}{_BLANK_LINE}|{_AFTER_LONG_LINE}{_REST_OF_CRLF})(?:{_BLANK_LINE})*"
)


def paragraphs(text: str) -> list[Span]:
    """A blank line ends a paragraph. So does any line end, after a line too long to be wrapped.

    Neither does in the middle of a sentence: text may be double-spaced, or wrapped wide.
    """
    found, start = [], 0
    for gap in _BREAK.finditer(text):
        at = gap.start()
        full_line = at > _NARROWEST_WRAP and text.find("\n", at - _NARROWEST_WRAP, at) < 0
        if not (full_line and _UNFINISHED.search(text, at - 5, gap.end() + 1)):
            found.append((start, at))
            start = gap.end()
    return [(low, high) for low, high in (*found, (start, len(text))) if low < high]
