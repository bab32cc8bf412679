"""From what the user named to documents, each with a role, an id and its details."""

import logging
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from dejalu.document import Content, Details, Document, Role, Skipped
from dejalu.progress import Progress, silent
from dejalu.reading.archives import Opener
from dejalu.reading.details import Metadata, from_export
from dejalu.reading.listing import File, Location, list_files
from dejalu.reading.loading import Loaded, load

Inputs = Location | Iterable[Location] | Mapping[str, str]

_UNDECODED = re.compile("[\ud800-\udfff]")

_log = logging.getLogger(__name__)


class _Item(NamedTuple):
    """A document, or a failure, that has yet to get its id."""

    parts: tuple[str, ...]
    depth: int
    origin: Hashable
    content: Content | str
    details: Details


def read_inputs(
    inputs: Mapping[Role, Inputs], metadata: Location | None = None, progress: Progress = silent
) -> tuple[list[Document], list[Skipped]]:
    table = Metadata(Path(metadata) if metadata else None)
    opener = Opener()
    items: dict[Role, list[_Item]] = {role: [] for role in inputs}
    listed: dict[Role, dict[Hashable, File]] = {}
    for role, named in inputs.items():
        if isinstance(named, Mapping):
            items[role] = [
                _Item((id,), 1, object(), Content(text), Details()) for id, text in named.items()
            ]
        else:
            listed[role] = list_files(
                [named] if isinstance(named, str | os.PathLike) else named, opener
            )
    _settle_roles(listed, list_files([metadata] if metadata else [], opener))

    files = sorted(((r, f) for r in listed for f in listed[r].values()), key=lambda x: x[1].parts)
    with closing(load([file for _, file in files], opener)) as loaded:
        for done, ((role, file), content) in enumerate(zip(files, loaded, strict=True), 1):
            items[role] += _items(file, content)
            progress("Reading", done, len(files))

    documents, skipped = [], []
    for role, found in items.items():
        for id, item in zip(_ids(found), found, strict=True):
            details = table.apply(item.details, id, item.parts, item.depth)
            if isinstance(item.content, str):
                skipped.append(Skipped(id, role, item.content, details.author))
            else:
                documents.append(
                    Document(id, role, item.content, item.origin, details, _id(item.parts))
                )
    table.report_unused()
    return documents, skipped


def _items(file: File, loaded: Loaded) -> list[_Item]:
    details = from_export(
        file.parts[-file.depth - 2 :] if file.depth < 2 else file.parts[-file.depth - 1 :]
    )
    if not isinstance(loaded, list):
        return [_Item(file.parts, file.depth, file.origin, loaded, details)]
    return [
        _Item(
            (*file.parts, record.id or f"line {record.line}"),
            1 if record.id else 2,
            (file.origin, record.line),
            record.content,
            record.details,
        )
        for record in loaded
    ]


def _settle_roles(listed: Mapping[Role, dict[Hashable, File]], tables: Iterable[Hashable]) -> None:
    """A file in two roles takes the one that names it more closely, as in `. --against sources`.

    A submission that is named as closely as a source is both.
    """
    submissions, sources = listed.get("submission", {}), listed.get("source", {})
    before = len(submissions.keys() - set(tables))
    for origin in (*tables, *listed.get("template", ())):
        submissions.pop(origin, None)
        sources.pop(origin, None)
    for origin in listed.get("own", {}).keys() & sources.keys():
        del sources[origin]
    for others in (sources, listed.get("own", {})):
        for origin in submissions.keys() & others.keys():
            if submissions[origin].depth < others[origin].depth:
                del others[origin]
            elif submissions[origin].depth > others[origin].depth:
                del submissions[origin]
    if moved := before - len(submissions):
        _log.info(f"{moved} of the files among the submissions were named in another role.")


def _ids(items: Sequence[_Item]) -> list[str]:
    """Name each item by its path below what was named. Names that clash gain parent folders."""
    depths = [max(item.depth, 1) for item in items]
    ids = [_id(item.parts[-depth:]) for item, depth in zip(items, depths, strict=True)]
    whole = [_id(item.parts) for item in items] if len(set(ids)) < len(ids) else []
    copies: Counter[str] = Counter()
    for number, path in enumerate(whole):
        # No folder tells apart two entries of one name in a ZIP, or two ways to store an accent.
        copies[path] += 1
        whole[number] = f" ({copies[path]})" * (copies[path] > 1)
        ids[number] += whole[number]
    while len(uses := Counter(ids)) < len(ids):
        for number, item in enumerate(items):
            if uses[ids[number]] > 1:
                depths[number] += 1
                ids[number] = _id(item.parts[-depths[number] :]) + whole[number]
                if depths[number] > len(item.parts):
                    ids[number] += f" #{number}"
    return ids


def _id(parts: Sequence[str]) -> str:
    return unicodedata.normalize("NFC", _UNDECODED.sub("\ufffd", "/".join(parts)))
