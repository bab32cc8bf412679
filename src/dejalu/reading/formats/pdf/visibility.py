"""Which text on a page cannot be seen, and how much of the page is pictures."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from dejalu.reading.formats import markup

_LEAST_POINTS = 2.5  # lower than elsewhere, because a scaled page shrinks honest text
_LEAST_POINTS_IN_A_FIGURE = 1.2
_LEAST_CONTRAST = 20  # of 255
_RENDERED_PIXELS = 1700
_NARROW_PIXELS = 8
_WRITTEN_ON = 0.03  # of a picture; less is a stamp or a caption
_OUTLINES = 300  # so many shapes, and no text, are letters drawn as curves


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.top - self.bottom)

    def holds_middle_of(self, other: "Box") -> bool:
        across = 2 * self.left <= other.left + other.right <= 2 * self.right
        return across and 2 * self.bottom <= other.bottom + other.top <= 2 * self.top


class _Object(NamedTuple):
    handle: Any
    order: int
    box: Box
    matrix: Any  # from its form to the page, if it is in one
    white: bool


def address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def survey(page: pypdfium2.PdfPage, paper: Box) -> tuple[set[int | None], float]:
    """The addresses of the unseen text objects, and the share of the page that is bare pictures."""
    kinds: dict[int, list[_Object]] = {raw.FPDF_PAGEOBJ_TEXT: [], raw.FPDF_PAGEOBJ_IMAGE: []}
    shapes: list[_Object] = []
    for kind, found in _objects(page):
        kinds.get(kind, shapes).append(found)
    texts, pictures = kinds.values()
    # Rules and underlines are too thin to hide text or to set it off.
    fills = [s for s in shapes if min(s.box.top - s.box.bottom, s.box.right - s.box.left) > 4]

    unseen, doubtful = [], []
    for text in texts:
        on_picture = any(picture.box.holds_middle_of(text.box) for picture in pictures)
        if _is_inkless(text):
            unseen += [] if on_picture else [text]  # or it is what OCR adds to a scan
        elif _is_tiny(text) or not paper.holds_middle_of(text.box):
            unseen.append(text)
        elif (on_picture and text.white) or len(fills) > _OUTLINES or _is_on_a_fill(text, fills):
            doubtful.append(text)
        elif text.white:
            unseen.append(text)
    unseen += _without_contrast(page, paper, doubtful)

    def is_bare(picture: _Object) -> bool:
        on_it = [text for text in texts if picture.box.holds_middle_of(text.box)]
        written = sum(text.box.area for text in on_it) > _WRITTEN_ON * picture.box.area
        return not written and not any(map(_is_inkless, on_it))

    pictured = sum(picture.box.area for picture in pictures if is_bare(picture)) / paper.area
    outlined = len(shapes) > _OUTLINES and len(texts) <= 3
    return {address(text.handle) for text in unseen}, 1.0 if outlined else pictured


def _objects(page: pypdfium2.PdfPage) -> Iterator[tuple[int, _Object]]:
    """Each object and its type, in the order drawn."""

    def walk(parent: Any, count: Any, get: Any, matrix: Any) -> Iterator[tuple[Any, int, Any]]:
        for number in range(count(parent)):
            handle = get(parent, number)
            kind = raw.FPDFPageObj_GetType(handle)
            if kind != raw.FPDF_PAGEOBJ_FORM:
                yield handle, kind, matrix
                continue
            inner = _matrix(handle).multiply(matrix or pypdfium2.PdfMatrix())
            yield from walk(handle, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)

    edges = [ctypes.c_float() for _ in range(4)]
    channels = [ctypes.c_uint() for _ in range(4)]
    everything = walk(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, None)
    for order, (handle, kind, matrix) in enumerate(everything):
        raw.FPDFPageObj_GetBounds(handle, *edges)
        box = [edge.value for edge in edges]
        filled = raw.FPDFPageObj_GetFillColor(handle, *channels)
        red, green, blue, alpha = (channel.value / 255 for channel in channels)
        white = bool(filled) and (alpha < 0.05 or markup.alike((red, green, blue), markup.WHITE))
        yield (
            kind,
            _Object(handle, order, Box(*(matrix.on_rect(*box) if matrix else box)), matrix, white),
        )


def _matrix(handle: Any) -> pypdfium2.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pypdfium2.PdfMatrix.from_raw(matrix)


def _is_inkless(text: _Object) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(text.handle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _is_tiny(text: _Object) -> bool:
    least = _LEAST_POINTS_IN_A_FIGURE if text.matrix else _LEAST_POINTS
    size = ctypes.c_float()
    raw.FPDFTextObj_GetFontSize(text.handle, size)
    matrix = _matrix(text.handle).multiply(text.matrix) if text.matrix else _matrix(text.handle)
    height, width = (
        abs(size.value) * math.hypot(*axis) for axis in ((matrix.c, matrix.d), (matrix.a, matrix.b))
    )
    # The size of a bitmap font says nothing, so the glyphs must be small as well.
    return (height < least and text.box.top - text.box.bottom < least) or width < 0.2 * height


def _is_on_a_fill(text: _Object, fills: list[_Object]) -> bool:
    """White paper under dark text is the usual case, and needs no second look."""
    return any(
        fill.box.holds_middle_of(text.box)
        and (text.white or not fill.white or fill.order > text.order)
        for fill in fills
    )


def _without_contrast(
    page: pypdfium2.PdfPage, paper: Box, texts: list[_Object]
) -> Iterator[_Object]:
    """Among fills and pictures, only drawing the page tells what shows."""
    if not texts:
        return
    scale = _RENDERED_PIXELS / max(paper.right - paper.left, paper.top - paper.bottom)
    bitmap = page.render(scale=scale, grayscale=True)
    pixels, to_bitmap = bytes(bitmap.buffer), bitmap.get_posconv(page).to_bitmap
    for text in texts:
        corners = to_bitmap(*text.box[:2]), to_bitmap(*text.box[2:])
        (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
        # One pixel in, because its neighbours' ink reaches its edges. A bracket is all edge.
        inset = int(right - left > _NARROW_PIXELS)
        left, right = max(left + 1, 0), min(right - 1, bitmap.width)
        rows = range(max(top + inset, 0), min(bottom - inset, bitmap.height))
        shades = set(
            b"".join(pixels[y * bitmap.stride + left : y * bitmap.stride + right] for y in rows)
        )
        if right - left > 1 and len(rows) > 3 and max(shades) - min(shades) < _LEAST_CONTRAST:
            yield text
