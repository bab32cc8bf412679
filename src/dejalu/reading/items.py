"""Documents before they have ids: what the files hold, and how each is named."""

import re
import unicodedata
from collections import Counter
from collections.abc import Generator, Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from dejalu.document import Content, Described, Details, Document, Remainder, Role, Skipped
from dejalu.reading.archives import Opener
from dejalu.reading.details import Metadata, from_export
from dejalu.reading.listing import File
from dejalu.reading.loading import load
from dejalu.reading.records import Break, Record

LEAST_COST = 500  # of holding a document, however short, as so many characters
_UNDECODED = re.compile("[\0\ud800-\udfff]")


class Item(NamedTuple):
    """A document, or a failure, that has yet to get its id."""

    parts: tuple[str, ...]
    depth: int
    origin: Hashable
    content: Content | str
    details: Details
    in_dump: bool = False

    @property
    def size(self) -> int:
        return 0 if isinstance(self.content, str) else len(self.content.text)


def read_items(
    files: Sequence[File], opener: Opener, skip: int = 0
) -> Generator[tuple[int, Item, float], None, None]:
    """What the files hold, less the first `skip` records of the first. Each comes after the number
    of its file, and before the share of that file that has been read."""
    with closing(load(files, opener, skip)) as loaded:
        for number, (file, content) in enumerate(zip(files, loaded, strict=True)):
            for part in content if isinstance(content, Iterator) else [content]:
                yield number, item_of(file, part), part.done if isinstance(part, Record) else 1


def item_of(file: File, read: Content | Described | Record | str) -> Item:
    if isinstance(read, Record) and not read.path:
        if isinstance(read.content, Break):
            return item_of(file, read.content)
        parts, place = (*file.parts, read.id or f"line {read.line}"), (file.origin, read.line)
        return Item(parts, 1 if read.id else 2, place, read.content, read.details, True)
    parts, depth, origin, details = file.parts, file.depth, file.origin, Details()
    if isinstance(read, Record):  # a file in a tar archive
        parts, depth, origin = (*parts, *read.path), depth + len(read.path), (origin, read.line)
        details, read = read.details, read.content
    elif isinstance(read, Described):
        read, details = read
    if (student := from_export(parts[-depth - 2 :] if depth < 2 else parts[-depth - 1 :])).author:
        details = replace(details, author=student.author, account=student.account)
    return Item(parts, depth, origin, read, details, bool(file.dump))


def finished(item: Item, id: str, role: Role, table: Metadata) -> Document | Skipped:
    details = table.apply(item.details, id, item.parts, item.depth)
    if isinstance(item.content, str):
        kind = Remainder if isinstance(item.content, Break) else Skipped
        return kind(id, role, str(item.content), details.author)
    path = joined_id(item.parts)
    return Document(id, role, item.content, item.origin, details, path, in_dump=item.in_dump)


def ids_of(items: Sequence[tuple[Sequence[str], int]]) -> list[str]:
    """Name paths, each with its depth, by the part below what was named.

    Names that clash gain parent folders.
    """
    paths, depths = [parts for parts, _ in items], [max(depth, 1) for _, depth in items]
    ids = [joined_id(parts[-depth:]) for parts, depth in zip(paths, depths, strict=True)]
    whole = list(map(joined_id, paths)) if len(set(ids)) < len(ids) else []
    copies: Counter[str] = Counter()
    for number, path in enumerate(whole):
        # No folder tells apart two entries of one name in a ZIP, or two ways to store an accent.
        copies[path] += 1
        whole[number] = f" ({copies[path]})" * (copies[path] > 1)
        ids[number] += whole[number]
    while len(uses := Counter(ids)) < len(ids):
        for number, parts in enumerate(paths):
            if uses[ids[number]] > 1:
                depths[number] += 1
                rooted = parts[0].rstrip("/\\"), *parts[1:]  # a root ends in a separator
                ids[number] = joined_id(rooted[-depths[number] :]) + whole[number]
                if depths[number] > len(parts):
                    ids[number] += f" #{number}"
    return ids


def joined_id(parts: Sequence[str]) -> str:
    return as_id("/".join(parts))


def as_id(name: str) -> str:
    if name.isascii() and "\0" not in name:
        return name
    return unicodedata.normalize("NFC", _UNDECODED.sub("\ufffd", name))
