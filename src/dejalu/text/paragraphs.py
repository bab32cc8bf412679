"""Where paragraphs end, in text that may have been wrapped."""

import re

from dejalu.document import Span

_LINE_END = re.compile(r"(\r\n|[\r\n\u2029])((?:[ \t\xa0]*(?:\r\n|[\r\n\u2029]))*)")
_WIDEST_WRAP = 130


def paragraphs(text: str) -> list[Span]:
    """A blank line ends a paragraph. So does any line end, after a line too long to be wrapped."""
    found, start, line_start = [], 0, 0
    for end in _LINE_END.finditer(text):
        if end[2] or end.start() - line_start > _WIDEST_WRAP:
            found.append((start, end.start()))
            start = end.end()
        line_start = end.end()
    return [(low, high) for low, high in (*found, (start, len(text))) if low < high]
