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
_OPENED = {"footnote", "shp", "shpinst", "shptxt"}
_BREAKS = {"par", "\n", "\r", "cell", "nestcell", "row", "sect", "page"}
_BACKGROUNDS = ("highlight", "cb", "chcbpat", "cbpat")
_QUOTE_INDENT = 500  # twentieths of a point


class _Group(NamedTuple):
    look: Look = Look()
    fill: Colour | None = markup.WHITE  # of the paragraph or cell
    left_out: bool = False
    deleted: bool = False
    indent: int = 0
    hanging: bool = False
    closing: str = ""


def read(data: bytes) -> Content:
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise UnreadableError("it is damaged, or is not Rich Text")
    # RTF is ASCII. Other bytes are in the document's code page, exactly as its escapes are.
    source = remove_pict_groups(data[data.index(b"{") :].decode("latin-1"))
    source = re.sub(r"[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", markup.clean(source))
    source = re.sub(
        r"\\'(0[1-8ef]|1[01])|\\u0*([1-8]|1[4-7])(?!\d) ?", "", source, flags=re.IGNORECASE
    )
    text = rtf_to_text(_marked(source), errors="replace")
    return markup.assemble(markup.join_surrogates(text))


def _marked(source: str) -> str:
    colours = _colours(source)
    groups = [_Group()]
    pieces: list[str] = []
    paragraph_start = 0
    for token in _TOKEN.finditer(source):
        piece, word, number = token[0], token[1], int(token[2] or 1)
        group = groups[-1]
        if piece == "{":
            groups.append(group._replace(closing=""))
        elif piece == "}" and len(groups) > 1:
            groups.pop()
            if group.left_out and groups[-1].left_out:
                continue
            piece += group.closing + groups[-1].look.code
        elif word in _LEFT_OUT:
            groups[-1] = group._replace(left_out=True)
            continue
        elif word in _OPENED:
            note = word == "footnote"
            look = Look() if note else Look(background=None)
            groups[-1] = _Group(look, look.background, closing=markup.END_NOTE if note else BREAK)
            piece = (markup.NOTE if note else BREAK) + look.code
        elif (word or piece[1:2] * piece.startswith("\\")) in _BREAKS:
            piece = BREAK
            if (
                group.indent >= _QUOTE_INDENT
                and not group.hanging
                and paragraph_start < len(pieces)
            ):
                pieces[paragraph_start] += markup.INDENT
                piece = markup.END_BLOCK + BREAK
            paragraph_start = len(pieces)
        elif word and (changed := _changed(group, word, number, colours)) is not group:
            groups[-1] = changed
            piece = f"{piece.rstrip()} {changed.look.code}"
        is_brace = token[0] in "{}"
        if (not group.left_out and (is_brace or not group.deleted)) or token[0] == "}":
            pieces.append(piece)
    return "".join(pieces)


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
    if word == "pard":
        return group._replace(
            look=look._replace(background=markup.WHITE), fill=markup.WHITE, indent=0, hanging=False
        )
    if word == "intbl":  # the fills of a row's cells are given apart from their text
        return group._replace(look=look._replace(background=None), fill=None)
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
        return group._replace(hanging=number < 0)
    if word == "cf":
        return group._replace(look=look._replace(colour=colour))
    if word == "fs":
        return group._replace(look=look._replace(points=number / 2))
    if word == "v":
        return group._replace(look=look._replace(switched_off=bool(number)))
    if word in ("super", "sub", "nosupersub"):
        return group._replace(look=look._replace(raised=word == "super"))
    return group
