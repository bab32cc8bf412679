"""Where paragraphs end, in text that may have been wrapped."""

import re

from dejalu.document import Span

NARROWEST_WRAP = 45
WIDEST_WRAP = 130
_BLANK_LINE = r"[ \t\xa0]*\n"
_BREAK = re.compile(rf"\n(?:{_BLANK_LINE}|(?<=.{{{WIDEST_WRAP}}}\n))(?:{_BLANK_LINE})*")
# A line that ends on a comma or a small word, or that the next carries on in lower case.
_UNFINISHED = re.compile(r"(?:,| [a-z]{1,4})(?: ?\n){1,2}\w|[^\W\d](?: ?\n){1,2}[a-zß-öø-ÿčřšž]")


def with_line_feeds(text: str) -> str:
    """The text at the same offsets, with every kind of line end as a line feed."""
    if "\r" in text:  # one character is found far faster than two
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    return text.replace("\u2029", "\n")


def paragraphs(text: str) -> list[Span]:
    """A blank line ends a paragraph. So does any line end, after a line too long to be wrapped.

    Neither does in the middle of a sentence: text may be double-spaced, or wrapped wide.
    """
    lines = with_line_feeds(text)
    found, start = [], 0
    for gap in _BREAK.finditer(lines):
        at = gap.start() - text.startswith("\r\n", max(gap.start() - 1, 0), gap.start() + 1)
        full_line = at > NARROWEST_WRAP and lines.find("\n", at - NARROWEST_WRAP, at) < 0
        if not (full_line and _UNFINISHED.search(lines, at - 5, gap.end() + 1)):
            found.append((start, at))
            start = gap.end()
    return [(low, high) for low, high in (*found, (start, len(text))) if low < high]
