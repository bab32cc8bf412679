"""A document that is a ZIP of XML files."""

import io
import posixpath
from urllib.parse import unquote

from lxml import etree

from dejalu.errors import UnreadableError
from dejalu.reading import limits, zips

Element = etree._Element

_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zips.open_zip(io.BytesIO(data))
        self._entries = {entry.filename.lower(): entry for entry in self._archive.infolist()}
        self._packed, self._unpacked = len(data), 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        if name not in self:
            raise UnreadableError("it is damaged, or is not the kind of file that its name says")
        entry = self._entries[name.lower()]
        self._unpacked += entry.file_size
        zips.require_honest_packing(self._unpacked, self._packed)
        with zips.open_entry(self._archive, entry, limits.TEXT_BYTES) as stream:
            return stream.read(entry.file_size)

    def xml(self, name: str) -> Element:
        return etree.fromstring(self.read(name), _PARSER)


def resolve(part: str, link: str) -> str:
    """The name of the part that a link in another part points to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
