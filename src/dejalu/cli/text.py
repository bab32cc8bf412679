"""`dejalu text`."""

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import dejalu
from dejalu.errors import DejaluError

if TYPE_CHECKING:
    from dejalu.document import Document, Skipped


def text(file: Path, /, *, id: str | None = None) -> None:
    """Print the text that offsets refer to.

    Args:
        file: The document to read.
        id: Which document, if the file is a folder, an archive, a dump or a library.
    """
    from dejalu.reading.results import LIBRARY_FILE
    from dejalu.report.terminal import harmless

    content = _stored(file, id) if (file / LIBRARY_FILE).exists() else _read(file, id)
    if sys.stdout.isatty():
        content = harmless(content).removesuffix("\n") + "\n"
    sys.stdout.buffer.write(content.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()


def _stored(folder: Path, id: str | None) -> str:
    if id is None:
        raise DejaluError(f"{folder} is a library; choose a document with --id")
    return dejalu.Library(folder).text(id)


def _chosen(file: Path, id: str | None) -> "list[Document | Skipped]":
    from dejalu.reading.archives import Opener
    from dejalu.reading.details import Metadata
    from dejalu.reading.inputs import listed_files, read_inputs, stream_inputs
    from dejalu.reading.items import finished, ids_of, read_items

    opener = Opener()
    listed = [one for _, one in listed_files({"submission": file}, None, opener)]
    dumps = [bool(one.dump) for one in listed]
    if id and not any(dumps):  # the names settle the ids, so no other file need be parsed
        ids = ids_of([(one.parts, one.depth) for one in listed])
        items = read_items([listed[ids.index(id)]], opener) if id in ids else ()
        return [finished(item, id, "submission", Metadata(None)) for _, item, _ in items]
    if file.is_file() and dumps == [True]:  # it may be far larger than memory
        streamed = (one for one, _ in stream_inputs(file, "submission") if id in (None, one.id))
        return list(islice(streamed, 1 if id else 2))
    documents, skipped = read_inputs({"submission": file})
    found: list[Document | Skipped] = [*documents, *skipped]
    return [one for one in found if id in (None, one.id)]


def _read(file: Path, id: str | None) -> str:
    from dejalu.document import Document, Skipped

    match _chosen(file, id):
        case [Document() as document]:
            content = document.content.text
        case [Skipped() as failure]:
            raise DejaluError(f"{failure.id}: {failure.reason}")
        case []:
            raise DejaluError(f"{file} holds no document{f' with the id {id}' if id else ''}")
        case _:
            raise DejaluError(f"{file} holds several documents; choose one with --id")
    if not content:
        raise DejaluError(f"{document.id}: it holds no text")
    if document.content.unread:
        print(f"dejalu: {document.content.unread}", file=sys.stderr)
    return content
