"""What every reader hands over: text with control codes for the little that matters of its form.

Readers pass the file's own text through `clean`, so a file cannot hold these codes itself.
"""

import re
from typing import NamedTuple

from dejalu.document import Content, Hidden, Note, Span

# How the text from here on looks.
SHOWN = "\x01"
FAINT = "\x02"  # too pale or too small to see
SWITCHED_OFF = "\x03"
RAISED = "\x04"
# Brackets.
QUOTE = "\x05"
INDENT = "\x06"  # a quotation, unless much of the document is like it
END_BLOCK = "\x07"
NOTE = "\x08"
BOX = "\x12"
END_ASIDE = "\x0e"  # of a note or a text box
# Points.
CITATION = "\x0f"
PAGE = "\x10"
BREAK = "\x11"  # between paragraphs; several in a row are one

CODES = "\x01-\x08\x0e-\x12"
_CODE = re.compile(f"([{CODES}])")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1
WHITE: Colour = (1, 1, 1)
_LEAST_CONTRAST = 0.08
_LEAST_POINTS = 3
_QUOTE_INDENT = 25
PAGE_OF_PICTURE = 0.45  # a picture that takes up this share of a page may well be one of text


class Look(NamedTuple):
    colour: Colour | None = None  # None is the automatic colour, which always stands out
    background: Colour | None = WHITE  # None is a picture, or unknown
    points: float = 12
    switched_off: bool = False
    raised: bool = False

    @property
    def code(self) -> str:
        if self.switched_off:
            return SWITCHED_OFF
        pale = self.colour and self.background and alike(self.colour, self.background)
        if pale or self.points < _LEAST_POINTS:
            return FAINT
        return RAISED if self.raised else SHOWN


def alike(one: Colour, other: Colour) -> bool:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) < _LEAST_CONTRAST


def is_dark(colour: Colour | None) -> bool:
    """Whether white text can be read on it."""
    return colour is not None and sum(colour) < 2.1


def scaled(look: Look, percent: float) -> Look:
    """Letters that are squeezed to a fraction of their width cannot be read."""
    return look._replace(points=0) if percent < 20 else look


def hex_colour(value: str | None) -> Colour | None:
    """From `RRGGBB`, with or without `#`. Anything else, such as `auto`, is no colour."""
    if not value or not re.fullmatch("#?[0-9a-fA-F]{6}", value):
        return None
    red, green, blue = bytes.fromhex(value[-6:])
    return red / 255, green / 255, blue / 255


def clean(text: str) -> str:
    return _CODE.sub("", text)


def join_surrogates(text: str) -> str:
    """RTF and PDF give characters beyond the first plane as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def styled(text: str, look: Look) -> str:
    code = look.code
    return text if code == SHOWN or not text else f"{code}{text}{SHOWN}"


def is_set_in(indent: float, first_line: float) -> bool:
    """Whether a paragraph is indented like a quotation, in points. A hanging indent is not."""
    return indent >= _QUOTE_INDENT and first_line >= 0


def block(text: str, quote: bool, set_in: bool) -> str:
    if not quote and not set_in:
        return text
    return (QUOTE if quote else INDENT) + text + END_BLOCK


def assemble(marked: str, unread: str = "") -> Content:
    """Text boxes and notes go after the main text, so that they do not interrupt a passage."""
    builder = _Builder()
    main, asides = _lift_asides(marked)
    builder.add(main)
    builder.add(BREAK.join(["", *asides[BOX]]))
    spans = []
    for note in asides[NOTE]:
        builder.add(BREAK + SHOWN)
        start = builder.add(note)
        spans.append((min(start, builder.length), builder.length))
    indented = sum(end - start for start, end in builder.blocks[INDENT])
    quotes = builder.blocks[QUOTE] + builder.blocks[INDENT] * (2 * indented < builder.length)
    return Content(
        text="".join(builder.pieces),
        hidden=tuple(builder.hidden),
        block_quotes=tuple(sorted(quotes)),
        notes=tuple(Note(at, *span) for at, span in zip(builder.points[NOTE], spans, strict=True)),
        citations=tuple(builder.points[CITATION]),
        pages=tuple(builder.points[PAGE]),
        unread=unread,
    )


def _lift_asides(marked: str) -> tuple[str, dict[str, list[str]]]:
    """The main text, with NOTE left where each note was, and the notes and the text boxes."""
    main: list[str] = []
    asides: dict[str, list[list[str]]] = {NOTE: [], BOX: []}
    current, depth = main, 0
    for piece in re.split(f"([{NOTE}{BOX}{END_ASIDE}])", marked):
        if piece in asides:
            if not depth:
                main += [NOTE] * (piece == NOTE)
                asides[piece].append(current := [])
            depth += 1
        elif piece == END_ASIDE:
            depth = max(depth - 1, 0)
            current = current if depth else main
        else:
            current.append(piece)
    return "".join(main), {
        kind: ["".join(aside) for aside in found] for kind, found in asides.items()
    }


class _Builder:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.hidden: list[Hidden] = []
        self.blocks: dict[str, list[Span]] = {QUOTE: [], INDENT: []}
        self.points: dict[str, list[int]] = {NOTE: [], CITATION: [], PAGE: []}
        self._look = SHOWN
        self._open: list[tuple[str, int]] = []
        self._broken = False
        self._hiding = False  # nothing visible has come since the last hidden text

    def add(self, marked: str) -> int:
        """Returns where the added text starts."""
        start = self.length + 2 * (self._broken and self.length > 0)
        for piece in _CODE.split(marked):
            if piece in (SHOWN, FAINT, SWITCHED_OFF, RAISED):
                self._look = piece
            elif piece in self.blocks:
                self._open.append((piece, self.length))
            elif piece in self.points:
                self.points[piece].append(self.length)
            elif piece == END_BLOCK:
                if self._open:
                    kind, opened = self._open.pop()
                    self.blocks[kind].append((opened, self.length))
            elif piece == BREAK:
                self._broken = True
            else:
                self._write(piece)
        return start

    def _write(self, text: str) -> None:
        if self._broken or not self.length:
            text = text.lstrip()
            if text and self.length:
                self.pieces.append("\n\n")
                self.length += 2
        if not text:
            return
        self._broken = False
        start, self.length = self.length, self.length + len(text)
        # As superscripts, the numbers of notes are not part of the word before them.
        self.pieces.append(text.translate(_SUPERSCRIPTS) if self._look == RAISED else text)
        if text.isspace():
            return
        hidden = self._look in (FAINT, SWITCHED_OFF)
        if hidden:
            start = self.hidden.pop().start if self._hiding else start
            self.hidden.append(Hidden(start, self.length, leaves_gap=self._look == FAINT))
        self._hiding = hidden
