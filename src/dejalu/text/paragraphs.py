"""Where paragraphs end, in text that may have been wrapped."""

import re

from dejalu.document import Span

_LINE_END = re.compile(r"(\r\n|[\r\n\u2029])((?:[ \t\xa0]*(?:\r\n|[\r\n\u2029]))*)")
# A line that ends on a comma or a small word, or that the next carries on in lower case.
_UNFINISHED = re.compile(
    r"(?:,| [a-z]{1,4})\r?\n(?:\r?\n)?\w|[^\W\d]\r?\n(?:\r?\n)?[a-zß-öø-ÿčřšž]"
)
_NARROWEST_WRAP = 45
_WIDEST_WRAP = 130


def paragraphs(text: str) -> list[Span]:
    """A blank line ends a paragraph. So does any line end, after a line too long to be wrapped.

    Neither does in the middle of a sentence: text may be double-spaced, or wrapped wide.
    """
    found, start, line_start = [], 0, 0
    for end in _LINE_END.finditer(text):
        length = end.start() - line_start
        runs_on = length > _NARROWEST_WRAP and _UNFINISHED.search(
            text, end.start() - 5, end.end() + 1
        )
        if (end[2] or length > _WIDEST_WRAP) and not runs_on:
            found.append((start, end.start()))
            start = end.end()
        line_start = end.end()
    return [(low, high) for low, high in (*found, (start, len(text))) if low < high]
