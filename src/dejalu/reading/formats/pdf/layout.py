"""Puts a PDF's lines back into paragraphs."""

import re
from collections import Counter

from dejalu.reading.formats import markup
from dejalu.reading.formats.markup import BREAK
from dejalu.reading.formats.pdf.footnotes import lift_footnotes
from dejalu.reading.formats.pdf.lines import Line, Page, unwrapped, usual_pitch, usual_width

_LIST_ITEM = re.compile(r"[•◦▪‣·\uf0b7*–-] |\[?\d{1,3}[.)\]] |[a-z]\) ")
_QUOTE_INDENT = 14


def marked(pages: list[Page]) -> str:
    notes = lift_footnotes(pages)
    joints = _joints(pages, usual_pitch(pages))
    for note in notes:  # only now, so that the lines' own endings decide where paragraphs break
        note.put_in_place()
    pieces = []
    for page in pages:
        pieces.append(markup.PAGE)
        for line in page.lines:
            opening, closing = joints[line]
            pieces += opening, line.text, closing
    return unwrapped("".join(pieces))


def _joints(pages: list[Page], pitch: float) -> dict[Line, tuple[str, str]]:
    """What goes before and after each line: a space, a paragraph break, or a quotation's ends."""
    lines = [line for page in pages for line in page.lines]
    wide = [line for line in lines if len(line.text) > 30] or lines
    width = usual_width(pages)
    lefts = Counter(round(line.left) for line in wide)
    margins = [left for left, count in lefts.items() if count >= 0.15 * len(wide)]

    def is_indented(line: Line) -> bool:
        return any(_QUOTE_INDENT <= line.left - margin < width / 3 for margin in margins)

    paragraphs: list[list[Line]] = []
    for line in lines:
        if not paragraphs or _breaks(paragraphs[-1][-1], line, pitch, width):
            paragraphs.append([])
        paragraphs[-1].append(line)
    # A line with hidden letters for spaces is one long word, which the page broke anywhere.
    joints = {
        line: ("", "" if markup.FAINT in line.text and " " not in line.text else "\n")
        for line in lines
    }
    for first, *rest in paragraphs:
        last = (first, *rest)[-1]
        joints[last] = "", BREAK
        if rest and all(map(is_indented, (first, *rest))) and not _LIST_ITEM.match(first.text):
            joints[first], joints[last] = (
                (markup.INDENT, "\n"),
                ("", markup.END_BLOCK + BREAK),
            )
    return joints


def _breaks(line: Line, following: Line, pitch: float, width: float) -> bool:
    step, ended = line.baseline - following.baseline, line.ends_sentence()
    if abs(step) < 0.8 * max(line.size, following.size):  # pdfium breaks a line at a superscript
        return False
    if markup.clean(following.text)[:1].islower() and not ended:
        return False
    shifted = step > 0 and 8 < abs(following.left - line.left) < width / 3
    short = line.right - line.left < 0.7 * width and line.right < following.right
    resized = abs(line.size - following.size) > 0.12 * line.size
    return step > 1.3 * pitch or (ended and (shifted or short or resized)) or (short and resized)
