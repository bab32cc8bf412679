"""Reads the lines of one PDF page, with hidden and raised text marked."""

import ctypes
import math
import re
from collections.abc import Iterator, Set
from itertools import groupby

import pypdfium2
from pypdfium2 import raw

from dejalu.reading.formats import markup
from dejalu.reading.formats.pdf.lines import HYPHEN, Line, Page
from dejalu.reading.formats.pdf.visibility import Box, address, survey

_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_SHORT_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_ARABIC_WORD = re.compile("[\u0621-\u064a]{2,}")
_LONGEST_WATERMARK = 60


def read_page(page: pypdfium2.PdfPage) -> Page:
    paper = Box(*page.get_bbox())
    unseen, pictured = survey(page, paper)
    lines = list(_Characters(page.get_textpage()).lines(unseen))
    page.close()
    for line in lines:
        line.baseline -= paper.bottom
    return Page(lines, paper.top - paper.bottom, pictured)


class _Characters:
    def __init__(self, textpage: pypdfium2.PdfTextPage) -> None:
        self.textpage = textpage
        self.count = textpage.count_chars()
        self.text: str = textpage.get_text_range(errors="replace")
        if len(self.text) != self.count:  # it left some out, so places no longer agree
            units = (raw.FPDFText_GetUnicode(textpage, at) for at in range(self.count))
            self.text = "".join(HYPHEN if unit == 2 else chr(min(unit, 0x10FFFF)) for unit in units)
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        self.text = _ARABIC_WORD.sub(self._unswapped, self.text)

    def _unswapped(self, word: re.Match[str]) -> str:
        """pdfium reverses the letters of a ligature, such as lam-alef, along with the line."""
        glyphs = groupby(range(*word.span()), self.origin)
        return "".join(self.text[at] for _, glyph in glyphs for at in reversed(list(glyph)))

    def origin(self, at: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self.textpage.raw, at, self._x, self._y)
        return self._x.value, self._y.value

    def size(self, at: int) -> float:
        raw.FPDFText_GetMatrix(self.textpage.raw, at, self._matrix)
        stated = abs(raw.FPDFText_GetFontSize(self.textpage.raw, at))
        return float(stated * math.hypot(self._matrix.c, self._matrix.d))

    def _is_slanted(self, at: int) -> bool:
        """Whether it is written across the page at an angle, as a watermark is."""
        raw.FPDFText_GetMatrix(self.textpage.raw, at, self._matrix)
        return 15 < math.degrees(math.atan2(self._matrix.b, self._matrix.a)) % 90 < 75

    def lines(self, unseen: Set[int | None]) -> Iterator[Line]:
        for found in _LINE.finditer(self.text):
            start, end = found.span()
            looks = dict.fromkeys(self._raised(start, end), markup.RAISED)
            for at in range(start, end) if unseen else ():
                if address(raw.FPDFText_GetTextObject(self.textpage.raw, at)) in unseen:
                    looks[at] = markup.FAINT
            # A few letters stand for the line. Spaces are often pdfium's own, and have no size.
            spread = range(start, end, max(1, (end - start) // 4))
            usual = (at for at in spread if at not in looks and not self.text[at].isspace())
            by_size = sorted(usual, key=self.size) or [start]
            at = by_size[len(by_size) // 2]
            if end - start < _LONGEST_WATERMARK and self._is_slanted(at):
                continue
            left, right = sorted((self.origin(start)[0], self.origin(end - 1)[0]))
            text = markup.join_surrogates(self._marked(start, end, looks))
            yield Line(text, left, right, self.origin(at)[1], self.size(at))

    def _marked(self, start: int, end: int, looks: dict[int, str]) -> str:
        if not looks:
            return markup.clean(self.text[start:end])
        runs = groupby(range(start, end), lambda at: looks.get(at, markup.SHOWN))
        pieces = (look + markup.clean("".join(self.text[at] for at in run)) for look, run in runs)
        return "".join(pieces).removeprefix(markup.SHOWN) + markup.SHOWN

    def _raised(self, start: int, end: int) -> Iterator[int]:
        """The digits that are smaller and higher than the letter before or after them."""
        for number in _SHORT_NUMBER.finditer(self.text, start, end):
            at = number.start()
            before = len(self.text[max(0, at - 4) : at].rstrip()) + max(0, at - 4) - 1
            following = self.text[number.end() : number.end() + 4]
            after = number.end() + len(following) - len(following.lstrip())
            if any(
                0 <= other < self.count and self._is_above(at, other) for other in (before, after)
            ):
                yield from range(*number.span())

    def _is_above(self, at: int, other: int) -> bool:
        size = self.size(other)
        if self.size(at) >= 0.85 * size:
            return False
        return 0.15 * size < self.origin(at)[1] - self.origin(other)[1] < 0.8 * size
