"""Word documents, in both the usual and the strict form."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading.formats import html, markup
from dejalu.reading.formats.markup import BREAK, Colour, Look, hex_colour
from dejalu.reading.formats.package import Element, Package, local_name, resolve

# A drawing is stored twice: as a Choice, and as a Fallback for old programs.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DRAWINGS = ("drawing", "pict")
_QUOTE_STYLE = re.compile("quot|block ?text|citation|cita$|zitat|cit[aá]t", re.IGNORECASE)
_PAGE_AREA = 210 * 297 * 36_000**2  # A4, in the units of drawings
_HIGHLIGHTS: dict[str, Colour] = {"white": markup.WHITE, "black": (0, 0, 0)}


class _Setting(NamedTuple):
    """The formatting in force."""

    look: Look = Look()
    indent: int = 0  # twentieths of a point
    first_line: int = 0
    quote: bool = False
    listed: bool = False


def read(data: bytes) -> Content:
    package = Package(data)
    main = _links(package, "").get("officeDocument", "word/document.xml")
    reader = _Reader(package, main)
    return markup.assemble(reader.text(), reader.unread())


def _links(package: Package, part: str) -> dict[str, str]:
    """The parts that a part links to, both by the link's id and by its type."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    return {
        key: resolve(part, link.get("Target", ""))
        for link in (package.xml(listing) if listing in package else ())
        for key in (link.get("Id", ""), link.get("Type", "").rpartition("/")[2])
    }


class _Reader:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.links = package, _links(package, main)
        self.root = package.xml(main)
        self.w = str(self.root.tag).removesuffix("document")
        self.styles = {self.value(style, "styleId"): style for style in self.part("styles")}
        self.notes = {
            (f"{local_name(note)}Reference", self.value(note, "id")): note
            for part in ("footnotes", "endnotes")
            for note in self.part(part)
        }
        self.settings: dict[tuple[_Setting, str], _Setting] = {}

    @cached_property
    def behind_boxes(self) -> Colour | None:
        pictures = next(self.root.iter("{*}blip", "{*}imagedata"), None) is not None
        drawings = self.root.iter(*(self.w + name for name in _DRAWINGS))
        return None if pictures or any(map(_has_dark_fill, drawings)) else markup.WHITE

    def unread(self) -> str:
        sizes = self.root.iterfind(".//{*}pic/{*}spPr/{*}xfrm/{*}ext")
        largest = max(
            (int(size.get("cx", 0)) * int(size.get("cy", 0)) for size in sizes), default=0
        )
        large = largest > markup.PAGE_OF_PICTURE * _PAGE_AREA
        return "it has a large picture; if there is text in it, run OCR" if large else ""

    def part(self, kind: str) -> Iterator[Element]:
        if self.links.get(kind, "") in self.package:
            yield from self.package.xml(self.links[kind])

    def value(self, element: Element | None, name: str = "val") -> str:
        return "" if element is None else element.get(self.w + name, "")

    def text(self) -> str:
        page = hex_colour(self.value(self.root.find(self.w + "background"), "color"))
        setting = _Setting(Look(background=page or markup.WHITE))
        for id, style in self.styles.items():
            if self.value(style, "type") == "paragraph" and self.value(style, "default") == "1":
                setting = self.styled(setting, id)
        return self.children(self.root, setting)

    def children(self, parent: Element, setting: _Setting) -> str:
        return "".join([self.element(child, setting) for child in parent])

    def element(self, element: Element, setting: _Setting) -> str:
        name = local_name(element)
        if name == "t":
            return markup.styled(element.text or "", setting.look)
        if name in _LEFT_OUT:
            return ""
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "p":
            return self.paragraph(element, self.formatted(setting, element, "pPr"))
        if name in ("r", "tc", "tbl"):
            setting = self.formatted(setting, element, f"{name}Pr")
        elif name in ("footnoteReference", "endnoteReference"):
            note = self.notes.pop((name, self.value(element, "id")), None)
            text = "" if note is None else self.children(note, _Setting())
            return markup.NOTE + text + markup.END_ASIDE
        elif name in _DRAWINGS:
            # A text box has a fill of its own, or floats over another shape or a picture.
            text = self.children(element, _Setting(Look(background=self.behind_boxes)))
            return markup.BOX + text + markup.END_ASIDE
        elif name == "altChunk":
            return self.chunk(element)
        return self.children(element, setting)

    def paragraph(self, paragraph: Element, setting: _Setting) -> str:
        text = self.children(paragraph, setting)
        set_in = markup.is_set_in(setting.indent / 20, setting.first_line / 20)
        text = markup.block(text, setting.quote, set_in and not setting.listed)
        drop_cap = paragraph.find(f"{self.w}pPr/{self.w}framePr[@{self.w}dropCap='drop']")
        mark_deleted = paragraph.find(f"{self.w}pPr/{self.w}rPr/{self.w}del")
        runs_on = drop_cap is not None or mark_deleted is not None
        return text + ("" if runs_on else BREAK)

    def chunk(self, element: Element) -> str:
        """Some converters embed their input, for Word to convert when the file is opened."""
        name = self.links[next(str(v) for k, v in element.items() if str(k).endswith("}id"))]
        if not name.endswith((".html", ".htm", ".xhtml", ".txt")):
            raise UnreadableError("it embeds another file; open it in Word and save it again")
        return html.marked(html.decode(self.package.read(name)))

    def styled(self, setting: _Setting, id: str) -> _Setting:
        key = setting, id
        if key not in self.settings and (style := self.styles.get(id)) is not None:
            self.settings[key] = setting  # so that a style that is based on itself ends
            setting = self.styled(setting, self.value(style.find(self.w + "basedOn")))
            name = self.value(style.find(self.w + "name"))
            if self.value(style, "type") == "paragraph" and _QUOTE_STYLE.search(name):
                setting = setting._replace(quote=True)
            fills = style.iterfind(f"{self.w}tblStylePr//{self.w}shd")  # such as a dark top row
            if any(markup.is_dark(hex_colour(self.value(fill, "fill"))) for fill in fills):
                setting = setting._replace(look=setting.look._replace(background=None))
            for properties in ("pPr", "rPr", "tcPr"):
                setting = self.formatted(setting, style, properties)
            self.settings[key] = setting
        return self.settings.get(key, setting)

    def formatted(self, setting: _Setting, owner: Element, properties: str) -> _Setting:
        for item in next(owner.iterchildren(self.w + properties), ()):
            name, value = local_name(item), self.value(item)
            if name in ("pStyle", "rStyle", "tblStyle"):
                setting = self.styled(setting, value)
            elif name == "numPr":
                setting = setting._replace(listed=True)
            elif name == "ind":
                indent = _number(self.value(item, "left") or self.value(item, "start"))
                first_line = -_number(self.value(item, "hanging"))
                setting = setting._replace(indent=int(indent), first_line=int(first_line))
            elif (look := self.look(setting.look, name, item)) is not setting.look:
                setting = setting._replace(look=look)
        return setting

    def look(self, look: Look, name: str, item: Element) -> Look:
        value = self.value(item)
        if name == "color":
            return look._replace(colour=hex_colour(value))
        if name == "sz" and value.isdigit():
            return look._replace(points=int(value) / 2)
        if name == "w" and value.isdigit():
            return markup.scaled(look, int(value))
        if name == "textFill" and item.find("{*}noFill") is not None:
            return look._replace(points=0)
        if name == "vanish":
            return look._replace(switched_off=value not in ("0", "false", "off"))
        if name == "vertAlign":
            return look._replace(raised=value == "superscript")
        if name == "highlight" and value != "none":
            return look._replace(background=_HIGHLIGHTS.get(value))
        if name == "shd":
            fill = hex_colour(self.value(item, "color" if value == "solid" else "fill"))
            return look._replace(background=fill or look.background)
        return look


def _has_dark_fill(drawing: Element) -> bool:
    """Whether a shape names any fill but white. Shapes with none take their theme's."""
    named = [
        value
        for element in drawing.iter("{*}shape", "{*}rect", "{*}roundrect", "{*}spPr")
        for value in (
            element.get("fillcolor"),
            *(c.get("val") for c in element.iterfind("{*}solidFill/*")),
        )
        if value
    ]
    themed = drawing.find(".//{*}fillRef") is not None
    return any(v.strip("#").lower() not in ("ffffff", "white", "bg1", "lt1") for v in named) or (
        themed and not named
    )


def _number(value: str) -> float:
    """In twentieths of a point. The strict form writes `36pt`."""
    found = re.match(r"-?\d+(\.\d+)?", value)
    return float(found[0]) * (20 if value.endswith("pt") else 1) if found else 0
