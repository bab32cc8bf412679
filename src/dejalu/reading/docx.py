"""Word documents."""

import io
import posixpath
import zipfile
from collections.abc import Iterator

from lxml import etree

from dejalu.document import Content
from dejalu.errors import UnreadableError

_LEFT_OUT = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(data: bytes) -> Content:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            body = _related(package, "", "officeDocument")[0]
            parts = [body, *_related(package, body, "footnotes", "endnotes")]
            roots = [etree.fromstring(package.read(part)) for part in parts]
    except (zipfile.BadZipFile, KeyError, IndexError, etree.XMLSyntaxError) as error:
        raise UnreadableError("it is damaged, or is not a Word document") from error
    return Content("".join(piece for root in roots for piece in _pieces(root)).strip())


def _related(package: zipfile.ZipFile, part: str, *kinds: str) -> list[str]:
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in package.namelist():
        return []
    return [
        posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        for link in etree.fromstring(package.read(listing))
        if link.get("Type", "").rpartition("/")[2] in kinds
    ]


def _pieces(parent: etree._Element) -> Iterator[str]:
    for element in parent.iterchildren(etree.Element):
        name = element.tag.rpartition("}")[2]
        if name == "t":
            yield element.text or ""
        elif name not in _LEFT_OUT:
            yield _CHARACTERS.get(name, "")
            yield from _pieces(element)
            if name == "p":
                yield "\n\n"
