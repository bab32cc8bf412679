"""A page as lines of text with their places. Heights count up from the foot of the page."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from dejalu.reading.formats import markup

HYPHEN = "\ufffe"  # pdfium's mark for a hyphen at the end of a line
_SENTENCE_END = re.compile(r"[.!?:…。][\"'”’“»«)\]\d\s]*$")
_HYPHENATION = re.compile(
    rf"[-\xad{HYPHEN}](?:(?<={HYPHEN})|(?<=[^\W\d].))([{markup.CODES}]*)\n(?=[{markup.CODES}]*(.))"
)


@dataclass(eq=False)
class Line:
    text: str  # with markup
    left: float
    right: float
    baseline: float
    size: float

    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(markup.clean(self.text[-20:])))

    def shares_column_with(self, other: "Line") -> bool:
        return self.left <= other.right and other.left <= self.right


@dataclass
class Page:
    lines: list[Line]
    height: float
    pictured: float  # the share of it that pictures with no text on them take up


def usual_pitch(pages: list[Page]) -> float:
    """The usual distance from one line to the next."""
    pairs = (pair for page in pages for pair in pairwise(page.lines))
    steps = Counter(round(upper.baseline - lower.baseline) for upper, lower in pairs)
    return max((step for step in steps if step > 3), key=steps.__getitem__, default=14)


def usual_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def usual_width(pages: list[Page]) -> float:
    """The width of a full line."""
    widths = sorted(line.right - line.left for page in pages for line in page.lines)
    return widths[len(widths) * 4 // 5] if widths else 0


def unwrapped(text: str) -> str:
    """Join lines, and the words that were hyphenated across them."""
    text = _HYPHENATION.sub(lambda found: found[1] + "-" * (not found[2].islower()), text)
    return text.replace(HYPHEN, "-").replace("\n", " ")
