"""Web pages."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate

from bs4.dammit import UnicodeDammit
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading import limits
from dejalu.reading.formats import css, markup
from dejalu.reading.formats.markup import BREAK, Look

_LEFT_OUT = (
    "head, script, style, template, noscript, nav, svg, del, rt, select, annotation, "
    "div[title=header], div[title=footer], [role=doc-pagebreak], [role=doc-backlink]"
)
_BLOCKS = frozenset(
    (
        "address article aside blockquote caption center dd details div dl dt figcaption figure "
        "footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul"
    ).split()
)
_OLD_ATTRIBUTES = {"color": "color", "bgcolor": "background-color", "text": "color"}
_NESTING_TAG = re.compile(r"<(/?)(?:div|span|section|blockquote|table|[uo]l)\b", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_declarations = lru_cache(maxsize=1024)(css.declarations)


def read(data: bytes) -> Content:
    return markup.assemble(marked(decode(data)))


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup or ""


def marked(source: str) -> str:
    # The parser's time grows with the square of the depth.
    depths = accumulate(-1 if closing else 1 for closing in _NESTING_TAG.findall(source))
    if max(depths, default=0) > limits.MARKUP_DEPTH:
        raise UnreadableError(f"its markup is nested past the limit of {limits.MARKUP_DEPTH:,}")
    page = LexborHTMLParser(source)
    styles: dict[int, css.Declarations] = defaultdict(dict)
    sheet = "".join(style.text() for style in page.css("style"))
    # Classes and ids outrank bare tags. That is enough of the cascade for what is asked here.
    for selector, declarations in sorted(
        css.rules(sheet), key=lambda r: ("#" in r[0], "." in r[0])
    ):
        with suppress(SelectolaxError):  # a selector that it does not know
            for node in page.css(selector):
                styles[node.mem_id] |= declarations
    left_out = {node.mem_id for node in page.css(_LEFT_OUT)}

    def render(node: LexborNode, look: Look, preformatted: bool) -> str:
        if node.is_text_node:
            text = markup.clean(node.text_content or "")
            return markup.styled(text if preformatted else _SPACE.sub(" ", text), look)
        if not node.is_element_node or node.mem_id in left_out:
            return ""
        tag, attributes = node.tag, node.attributes
        if tag == "br":
            return "\n"
        style = {
            new: value for old, new in _OLD_ATTRIBUTES.items() if (value := attributes.get(old))
        }
        style |= styles.get(node.mem_id, {}) | _declarations(attributes.get("style") or "")
        if "background" in attributes:
            style["background-image"] = "url()"
        if "hidden" in attributes:
            style["display"] = "none"
        look = css.apply(look._replace(raised=True) if tag == "sup" else look, style)
        children = node.iter(include_text=True)
        text = "".join([render(child, look, preformatted or tag == "pre") for child in children])
        if tag == "aside" and "note" in (attributes.get("epub:type") or ""):
            return markup.NOTE + text + markup.END_ASIDE
        if tag == "q":
            return f"“{text}”"
        text = markup.block(text, tag == "blockquote", tag == "p" and _is_indented(style))
        return BREAK + text + BREAK if tag in _BLOCKS else text

    return re.sub("  +", " ", render(page.root, Look(), False)) if page.root else ""


def _is_indented(style: css.Declarations) -> bool:
    left = sum(css.points(style.get(side, "")) or 0 for side in ("margin-left", "padding-left"))
    return markup.is_set_in(left, css.points(style.get("text-indent", "")) or 0)
