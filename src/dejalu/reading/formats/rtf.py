"""Rich Text. striprtf decodes it, after one pass that marks what striprtf would lose or let in."""

import re
from typing import NamedTuple

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading.formats import markup
from dejalu.reading.formats.markup import BREAK, Colour, Look

_TOKEN = re.compile(r"(?:\\\*\s*)?\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_COLOUR_TABLE = re.compile(r"\\colortbl([^}]*)")
_LEFT_OUT = {"pict", "objdata", "themedata", "shprslt", "sp", "listtext", "fldinst", "stylesheet"}
# striprtf skips these groups, though they hold the author's text.
_ASIDES = {"footnote": markup.NOTE, "shptxt": markup.BOX}
_SHAPES = {"shp", "shpinst"}
_BREAKS = {"par", "\\\n", "\\\r", "cell", "nestcell", "row", "sect", "page"}
_BACKGROUNDS = ("highlight", "cb", "chcbpat", "cbpat")


class _Group(NamedTuple):
    look: Look = Look()
    # What lies behind the page, the table row and the paragraph.
    page: Colour | None = markup.WHITE
    row: Colour | None = markup.WHITE
    fill: Colour | None = markup.WHITE
    left_out: bool = False
    deleted: bool = False
    indent: int = 0  # twentieths of a point
    first_line: int = 0
    closing: str = ""


def read(data: bytes) -> Content:
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise UnreadableError("it is damaged, or is not Rich Text")
    # RTF is ASCII. Other bytes are in the document's code page, exactly as its escapes are.
    source = remove_pict_groups(data[data.index(b"{") :].decode("latin-1"))
    source = re.sub(r"[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", markup.clean(source))
    source = re.sub(
        r"\\'(0[1-8ef]|1[0-2])|\\u0*([1-8]|1[4-8])(?!\d) ?", "", source, flags=re.IGNORECASE
    )
    marked, whole = _marked(source)
    text = markup.join_surrogates(rtf_to_text(marked, errors="replace"))
    return markup.assemble(text, "" if whole else "the file is cut off; ask for a new copy")


def _marked(source: str) -> tuple[str, bool]:
    """The source with markup in it, and whether it reaches its closing brace."""
    colours = _colours(source)
    page = None if "\\background" in source else markup.WHITE
    groups = [_Group(Look(background=page), page, page, page)]
    pieces: list[str] = []
    paragraph_start = 0
    for token in _TOKEN.finditer(source):
        piece, word, number = token[0], token[1], int(token[2] or 1)
        group = groups[-1]
        if piece == "{":
            groups.append(group._replace(closing=""))
        elif piece == "}" and len(groups) > 1:
            groups.pop()
            piece += group.closing + groups[-1].look.code
        elif word in _LEFT_OUT:
            groups[-1] = group._replace(left_out=True)
        elif group.left_out or (group.deleted and not word):
            continue
        elif word in _ASIDES:
            fill = page if word == "footnote" else None
            groups[-1] = _Group(Look(background=fill), fill, fill, fill, closing=markup.END_ASIDE)
            piece = _ASIDES[word] + markup.SHOWN
        elif word in _SHAPES:
            piece = ""
        elif word in _BREAKS or piece in _BREAKS:
            piece = BREAK
            if markup.is_set_in(group.indent / 20, group.first_line / 20):
                pieces.insert(paragraph_start + 1, markup.INDENT)
                piece = markup.END_BLOCK + BREAK
            paragraph_start = len(pieces)
        elif word and (changed := _changed(group, word, number, colours)) is not group:
            groups[-1] = changed
            piece = f"{piece.rstrip()} {changed.look.code}"
        elif group.deleted:
            continue
        if not groups[-1].left_out:
            pieces.append(piece)
    return "".join(pieces), len(groups) == 1


def _colours(source: str) -> list[Colour | None]:
    table = _COLOUR_TABLE.search(source)
    entries = (
        re.findall(r"\\(?:red|green|blue)(\d+)", e) for e in (table[1] if table else "").split(";")
    )
    return [
        (int(e[0]) / 255, int(e[1]) / 255, int(e[2]) / 255) if len(e) == 3 else None
        for e in entries
    ]


def _changed(group: _Group, word: str, number: int, colours: list[Colour | None]) -> _Group:
    look = group.look
    colour = colours[number] if 0 <= number < len(colours) else None
    if word == "plain":
        return group._replace(look=Look(background=group.fill), deleted=False)
    if word in ("pard", "intbl"):
        fill = group.page if word == "pard" else group.row
        return group._replace(
            look=look._replace(background=fill), fill=fill, indent=0, first_line=0
        )
    if word == "trowd":
        return group._replace(row=group.page)
    if word in ("clcbpat", "clcbpatraw") and markup.is_dark(colour):
        return group._replace(
            row=None
        )  # the fills of a row's cells are given apart from their text
    if word in _BACKGROUNDS:
        fill = colour or group.fill
        return group._replace(
            look=look._replace(background=fill), fill=fill if word == "cbpat" else group.fill
        )
    if word == "deleted":
        return group._replace(deleted=bool(number))
    if word == "li":
        return group._replace(indent=number)
    if word == "fi":
        return group._replace(first_line=number)
    if word == "cf":
        return group._replace(look=look._replace(colour=colour))
    if word == "fs":
        return group._replace(look=look._replace(points=number / 2))
    if word == "charscalex":
        return group._replace(look=markup.scaled(look, number))
    if word == "v":
        return group._replace(look=look._replace(switched_off=bool(number)))
    if word in ("super", "sub", "nosupersub"):
        return group._replace(look=look._replace(raised=word == "super"))
    return group
