"""OpenDocument text."""

from typing import NamedTuple

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading.formats import css, markup
from dejalu.reading.formats.markup import BREAK, Look, hex_colour
from dejalu.reading.formats.package import Element, Package, local_name

_LEFT_OUT = {
    *("tracked-changes", "annotation", "note-citation", "number", "ruby-text"),
    *("title", "desc", "binary-data", "forms", "table-of-content-source"),
}
_CHARACTERS = {"tab": "\t", "line-break": "\n", "s": " "}
_SHAPES = ("frame", "custom-shape", "rect", "ellipse")
_MANIFEST = "META-INF/manifest.xml"


class _Setting(NamedTuple):
    """The formatting in force."""

    look: Look = Look()
    indent: float = 0
    first_line: float = 0
    quote: bool = False


def read(data: bytes) -> Content:
    package = Package(data)
    if _MANIFEST in package and b"encryption-data" in package.read(_MANIFEST):
        raise UnreadableError("it is locked; save a copy without the password")
    content = package.xml("content.xml")
    sheets = [package.xml("styles.xml"), content] if "styles.xml" in package else [content]
    styles = {
        _attributes(style).get("name", ""): style
        for sheet in sheets
        for style in sheet.iterfind("*/{*}style")
    }
    body = next(content.iter("{*}body"))
    page = _Setting()
    for sheet in sheets:
        for properties in sheet.iter("{*}page-layout-properties", "{*}drawing-page-properties"):
            page = _Setting(_formatted(page, _attributes(properties)).look)
    fills = (
        _formatted(_Setting(), _attributes(e)).look.background
        for e in content.iter("{*}graphic-properties")
    )
    decorated = any(fill != markup.WHITE for fill in fills) or body.find(".//{*}image") is not None
    return markup.assemble(_Reader(styles, decorated).children(body, page))


def _attributes(element: Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


class _Reader:
    def __init__(self, styles: dict[str, Element], decorated: bool) -> None:
        self.styles = styles
        self.decorated = decorated  # with shapes or pictures that a text box may float over
        self.settings: dict[tuple[_Setting, str], _Setting] = {}

    def children(self, parent: Element, setting: _Setting) -> str:
        pieces = [markup.styled(parent.text or "", setting.look)]
        for child in parent:
            pieces += self.element(child, setting), markup.styled(child.tail or "", setting.look)
        return "".join(pieces)

    def element(self, element: Element, setting: _Setting) -> str:
        name, attributes = local_name(element), _attributes(element)
        if name in _LEFT_OUT and (name != "title" or "svg" in str(element.tag)):
            return ""
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "note":
            return markup.NOTE + self.children(element, _Setting()) + markup.END_ASIDE
        setting = self.styled(setting, attributes.get("style-name", ""))
        if name == "hidden-text" or attributes.get("display") == "none":
            setting = setting._replace(look=setting.look._replace(switched_off=True))
        if name in _SHAPES and any(local_name(e) == "p" for e in element.iterancestors()):
            look = setting.look._replace(background=None) if self.decorated else setting.look
            return markup.BOX + self.children(element, _Setting(look)) + markup.END_ASIDE
        if name not in ("p", "h"):
            return self.children(element, setting)
        text = self.children(element, setting)
        listed = next(element.iterancestors("{*}list-item"), None) is not None
        set_in = markup.is_set_in(setting.indent, setting.first_line)
        return markup.block(text, setting.quote, set_in and not listed) + BREAK

    def styled(self, setting: _Setting, name: str) -> _Setting:
        key = setting, name
        if key not in self.settings and (style := self.styles.get(name)) is not None:
            self.settings[key] = setting  # so that a style that is based on itself ends
            attributes = _attributes(style)
            setting = self.styled(setting, attributes.get("parent-style-name", ""))
            if attributes.get("family") == "paragraph" and "quot" in name.lower():
                setting = setting._replace(quote=True)
            for properties in style:
                setting = _formatted(setting, _attributes(properties))
            self.settings[key] = setting
        return self.settings.get(key, setting)


def _formatted(setting: _Setting, properties: dict[str, str]) -> _Setting:
    names = ("color", "background-color", "font-size", "display")
    look = css.apply(setting.look, {name: properties[name] for name in names if name in properties})
    if properties.get("use-window-font-color") == "true":
        look = look._replace(colour=None)
    if properties.get("fill", "none") != "none":
        look = look._replace(background=hex_colour(properties.get("fill-color")))
    look = markup.scaled(look, float(properties.get("text-scale", "100").rstrip("%")))
    if position := properties.get("text-position"):
        look = look._replace(raised=not position.startswith(("0", "-", "sub")))
    indent, first_line = (css.points(properties.get(n, "")) for n in ("margin-left", "text-indent"))
    return setting._replace(
        look=look,
        indent=setting.indent if indent is None else indent,
        first_line=setting.first_line if first_line is None else first_line,
    )
