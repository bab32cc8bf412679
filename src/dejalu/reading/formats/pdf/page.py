"""The lines of one PDF page, with their places, and with hidden and raised text marked."""

import ctypes
import math
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from dejalu.reading.formats import markup

# pdfium ends a line with CR LF, or with U+FFFE in place of a hyphen.
HYPHEN = "\ufffe"
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_SHORT_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_ARABIC_WORD = re.compile("[\u0621-\u064a]{2,}")
_LEAST_POINTS = 2.5  # lower than elsewhere, because a scaled page shrinks honest text
_PICTURED = 0.3
_OUTLINES = 300  # so many shapes, and no text, are letters drawn as curves


@dataclass
class Line:
    text: str  # with markup
    left: float
    right: float
    baseline: float
    size: float


@dataclass
class Page:
    lines: list[Line]
    height: float
    pictured: bool  # much of it is a picture


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def meets(self, other: "_Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.bottom <= other.top and other.bottom <= self.top


def read_page(page: pypdfium2.PdfPage) -> Page:
    paper = _Box(*page.get_bbox())
    unseen, pictured = _survey(page, paper)
    characters = _Characters(page.get_textpage())
    lines = list(characters.lines(unseen))
    page.close()
    for line in lines:
        line.baseline -= paper.bottom
    return Page(lines, paper.top - paper.bottom, pictured)


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def _objects(page: pypdfium2.PdfPage) -> Iterator[tuple[Any, int, Any]]:
    """Each object in the order drawn, its type, and any matrix from its form to the page."""

    def walk(parent: Any, count: Any, get: Any, matrix: Any) -> Iterator[tuple[Any, int, Any]]:
        for number in range(count(parent)):
            handle = get(parent, number)
            kind = raw.FPDFPageObj_GetType(handle)
            if kind != raw.FPDF_PAGEOBJ_FORM:
                yield handle, kind, matrix
                continue
            own = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(handle, own)
            inner = pypdfium2.PdfMatrix.from_raw(own).multiply(matrix or pypdfium2.PdfMatrix())
            yield from walk(handle, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)

    return walk(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, None)


def _survey(page: pypdfium2.PdfPage, paper: _Box) -> tuple[set[int | None], bool]:
    """The text objects that cannot be seen, by address, and whether the page is a picture."""
    channels = [ctypes.c_uint() for _ in range(4)]
    edges = [ctypes.c_float() for _ in range(4)]
    size, scale = ctypes.c_float(), raw.FS_MATRIX()

    def bounds(handle: Any, matrix: Any) -> _Box:
        raw.FPDFPageObj_GetBounds(handle, *edges)
        box = [edge.value for edge in edges]
        return _Box(*(matrix.on_rect(*box) if matrix else box))

    def is_pale(handle: Any) -> bool:
        if not raw.FPDFPageObj_GetFillColor(handle, *channels):
            return False
        red, green, blue, alpha = (channel.value / 255 for channel in channels)
        return alpha < 0.05 or markup.alike((red, green, blue), markup.WHITE)

    pictures, shapes, pale, inkless, unseen = [], [], [], [], []
    for handle, kind, matrix in _objects(page):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            pictures.append(bounds(handle, matrix))
        elif kind != raw.FPDF_PAGEOBJ_TEXT:
            shapes.append((handle, matrix))
        else:
            raw.FPDFTextObj_GetFontSize(handle, size)
            raw.FPDFPageObj_GetMatrix(handle, scale)
            box, mode = bounds(handle, matrix), raw.FPDFTextObj_GetTextRenderMode(handle)
            points = abs(size.value) * math.hypot(scale.c, scale.d)
            # The size of a bitmap font says nothing, so the glyphs must be small as well.
            tiny = points < _LEAST_POINTS and box.top - box.bottom < _LEAST_POINTS and not matrix
            if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                inkless.append((handle, box))
            elif tiny or not box.meets(paper):
                unseen.append((handle, box))
            elif mode == raw.FPDF_TEXTRENDERMODE_FILL and is_pale(handle):
                pale.append((handle, box))

    # Inkless text on a picture is what OCR adds to a scan.
    unseen += (text for text in inkless if not any(map(text[1].meets, pictures)))
    if pale:
        dark = pictures + [
            bounds(*shape) for shape in shapes if _is_filled(shape[0]) and not is_pale(shape[0])
        ]
        unseen += (text for text in pale if not any(_is_behind(fill, text[1]) for fill in dark))
    area = sum((box.right - box.left) * (box.top - box.bottom) for box in pictures)
    pictured = area > _PICTURED * (paper.right - paper.left) * (paper.top - paper.bottom)
    return {_address(handle) for handle, _ in unseen}, pictured or len(shapes) > _OUTLINES


def _is_filled(shape: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    return not raw.FPDFPath_GetDrawMode(shape, fill, stroke) or bool(fill.value)


def _is_behind(fill: _Box, text: _Box) -> bool:
    x, y = (text.left + text.right) / 2, (text.bottom + text.top) / 2
    return fill.meets(_Box(x, y, x, y))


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

    def lines(self, unseen: Set[int | None]) -> Iterator[Line]:
        for found in _LINE.finditer(self.text):
            start, end = found.span()
            looks = dict.fromkeys(self._raised(start, end), markup.RAISED)
            for at in range(start, end) if unseen else ():
                if _address(raw.FPDFText_GetTextObject(self.textpage.raw, at)) in unseen:
                    looks[at] = markup.FAINT
            # A few letters stand for the line. Spaces are often pdfium's own, and have no size.
            spread = range(start, end, max(1, (end - start) // 4))
            usual = (at for at in spread if at not in looks and not self.text[at].isspace())
            at = max(usual, key=self.size, default=start)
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
