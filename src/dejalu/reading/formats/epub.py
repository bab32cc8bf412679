"""E-books: web pages in a ZIP, in the order of its spine."""

import re

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading.formats import html, markup
from dejalu.reading.formats.package import Package, resolve

_ENCRYPTION = "META-INF/encryption.xml"
# In XHTML `<title/>` is empty. An HTML parser would put the rest of the page inside it.
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)(\w+)([^<>]*)/>")


def read(data: bytes) -> Content:
    package = Package(data)
    container = package.xml("META-INF/container.xml")
    index = next(container.iter("{*}rootfile")).get("full-path", "")
    book = package.xml(index)
    files = {item.get("id"): resolve(index, item.get("href", "")) for item in book.iter("{*}item")}
    chapters = dict.fromkeys(files[item.get("idref")] for item in book.iter("{*}itemref"))
    if _ENCRYPTION in package:  # which may list only fonts
        locked = package.xml(_ENCRYPTION).iter("{*}CipherReference")
        if any(resolve("", item.get("URI", "")) in chapters for item in locked):
            raise UnreadableError("the book is locked by DRM; use a copy without it")
    pages = (_EMPTY_ELEMENT.sub(r"<\1\2></\1>", html.decode(package.read(c))) for c in chapters)
    return markup.assemble(markup.BREAK.join(map(html.marked, pages)))
