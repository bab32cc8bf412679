"""`dejalu.Library`: adding, removing, listing and verifying."""

import json
import logging
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from os import fspath
from pathlib import Path
from typing import Self

from dejalu.arrays.parallel import batches
from dejalu.document import Document, Skipped
from dejalu.errors import DejaluError, UnknownDocumentError
from dejalu.library import identity, rows
from dejalu.library.database import Database, rewrite
from dejalu.library.indexes import Indexer, meaning_indexer, wording_indexer
from dejalu.library.rows import Entry
from dejalu.library.segments import BATCH_BYTES, Segments
from dejalu.pipeline.coverage import sorted_out
from dejalu.pipeline.estimates import announce_storing
from dejalu.preparation.preparing import as_seen, can_be_matched, in_turn, prepare_each
from dejalu.progress import Progress, silent
from dejalu.reading.inputs import Inputs, stream_inputs
from dejalu.reading.items import as_id
from dejalu.reading.listing import Location
from dejalu.result import Findings, counted
from dejalu.settings import DEFAULT_MODEL
from dejalu.text.words import split_words

_BATCH_DOCUMENTS = 10_000
_BATCH_SECONDS = 10  # of reading; an interruption loses no more
_BATCHES_BETWEEN_MERGES = 32
_SAMPLE_SECONDS = 2
_OPENING = 500  # characters

_log = logging.getLogger(__name__)


@dataclass
class Changes:
    """What `Library.add` did. The first four are lists of ids in the library."""

    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)  # by a newer version
    updated: list[str] = field(default_factory=list)  # in their details, such as author or date
    unchanged: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    partly_read: list[Skipped] = field(default_factory=list)
    stubs: int = 0  # documents in dumps that are too short to hold a match, and were not stored


@dataclass
class Verification:
    documents: int
    damaged: list[str]  # the ids of documents that are not as they were stored
    repairs: list[str]  # what was done to the index, in words


class Library:
    """Documents to check new work against, in a folder. The first `add` creates it.

    Threads and processes may use one library at once. A second writer waits for the first.

    `by_name` is for files with no lasting path, such as uploads. In a check of several, one with no
    author then takes a stored document with the same name and content for its own copy.
    """

    def __init__(self, folder: Location, by_name: bool = False) -> None:
        self.by_name = by_name
        self.database = Database(Path(folder).absolute())
        self.segments = Segments(self.database)

    def __repr__(self) -> str:
        return f"Library({fspath(self.database.folder)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the index files. The library can still be used."""
        self.segments.close()

    def add(
        self,
        documents: Inputs | Findings,
        *,
        collection: str = "",
        metadata: Location | None = None,
        fast: bool = False,
        model: Location = DEFAULT_MODEL,
        progress: Progress = silent,
    ) -> Changes:
        """Store and index documents. If it is interrupted, the same call does the rest.

        Args:
            documents: A file, folder, archive or dump, several of them, a mapping from names to
                texts, or the result of a check, for its submissions.
            collection: A name for this set, such as a course and a year.
            metadata: A CSV file that gives documents an author, date, title, URL or series.
            fast: Index wording only. The first full check then indexes meaning.
            model: The sentence encoder: a name on Hugging Face, or a local folder.
            progress: Called with a stage's name, the items done and the items in all.
        """
        files: Iterable[Document | Skipped]
        if isinstance(documents, Findings):
            files = _submissions_of(documents)
        else:
            files = _announced(stream_inputs(documents, "library", metadata, progress), fast)
        indexers = [wording_indexer(), *_meaning(None if fast else fspath(model), progress)]
        changes = Changes()
        self.database.create_if_missing()
        with self.database.sole_writer(), closing(_in_batches(files)) as stream:
            for done, batch in enumerate(stream, 1):
                self._store(batch, as_id(collection), changes)
                self.segments.catch_up(indexers[0])
                if done % _BATCHES_BETWEEN_MERGES == 0:
                    self._tidy()
            # Meaning is slow, so every document is safe and can be searched before it starts.
            for indexer in indexers:
                self.segments.catch_up(indexer, progress)
            self._tidy()
        return changes

    def _store(self, batch: list[Document | Skipped], collection: str, changes: Changes) -> None:
        documents = [
            replace(file, role="library", collection=collection, details=file.details.storable())
            for file in batch
            if isinstance(file, Document)
        ]
        documents, too_short = _long_enough(documents)
        unused, broken_off, stubs = sorted_out(
            [*(file for file in batch if isinstance(file, Skipped)), *too_short]
        )
        changes.skipped += unused
        changes.partly_read += broken_off
        changes.stubs += stubs
        with self.database.writing(documents=True) as connection:
            outcomes = [identity.store(connection, document) for document in documents]
        for document, (change, id) in zip(documents, outcomes, strict=True):
            getattr(changes, change).append(id)
            if change == "replaced":  # at once, since a later run could not know
                _log.info(f"Replaced the earlier version of {id}.")
            if unread := document.content.unread:
                changes.partly_read += [Skipped(id, "library", unread, document.details.author)]

    def remove(self, ids: str | Iterable[str], wait: bool = True) -> list[Entry]:
        """Erase documents from every file of the library. If one id is unknown, none is erased.

        Without `wait`, it is an error if another writer is at work.
        """
        wanted = list(map(as_id, [ids] if isinstance(ids, str) else ids))
        self.database.require()
        with self.database.sole_writer(wait):
            self.segments.purge()  # an interrupted removal is finished first, and frees space
            with self.database.writing(documents=True) as connection:
                gone = rows.entries(connection, f"id {rows.AMONG}", json.dumps(wanted))
                if unknown := sorted(set(wanted) - {entry.id for entry in gone}):
                    names = ", ".join(unknown[:10])
                    raise UnknownDocumentError(
                        f"the library has no document {names}; nothing was removed"
                    )
                rows.delete(connection, gone)
                rewrite(connection, "documents")
            self._tidy()
        return gone

    def _tidy(self) -> None:
        self.segments.purge()
        self.segments.compact()
        with suppress(DejaluError), self.database.writing() as connection:  # it needs free space
            rows.reclaim_space(connection, self.database.path.stat().st_size)

    def verify(self, progress: Progress = silent) -> Verification:
        """Read every file through, and repair the index. Damage to the database is an error."""
        self.database.require()
        with self.database.sole_writer():
            self.database.require_sound()
            with self.database.reading() as connection:
                entries = rows.entries(connection)
                damaged: list[str] = []
                for batch in batches([entry.size for entry in entries], BATCH_BYTES):
                    found = rows.packed(connection, [entry.number for entry in entries[batch]])
                    damaged += (entry.id for entry, content in found if content is None)
                    progress("Verifying", batch.stop, len(entries))
            repairs = [
                f"Dropped the missing, damaged or outdated index file {segment.file}."
                + " The next full check replaces it." * (segment.kind == "meaning")
                for segment in self.segments.drop_damaged()
            ]
            if not damaged and (indexed := self.segments.catch_up(wording_indexer(), progress)):
                repairs.append(f"Indexed the wording of {counted(indexed, 'document')}.")
            self._tidy()
        return Verification(len(entries), damaged, repairs)

    def text(self, id: str) -> str:
        """The text that a stored document's offsets refer to."""
        with self.database.reading() as connection:
            for entry in rows.entries(connection, "id = ?", as_id(id)):
                return rows.documents(connection, [entry.number])[entry.number].content.text
        raise UnknownDocumentError(f"the library has no document {id}")

    def count(self) -> int:
        with self.database.reading() as connection:
            return rows.count(connection)

    def search(self, text: str, offset: int = 0, limit: int = 50) -> tuple[int, list[Entry]]:
        """How many documents have this in their id, title, author or collection, and some."""
        fields = "id || ' ' || collection || ' ' || coalesce(author, '')"
        fields += " || ' ' || coalesce(title, '')"
        condition = f"instr(folded({fields}), ?)" if text else "? = ''"
        sought = as_id(text).casefold()
        with self.database.reading() as connection:
            connection.create_function("folded", 1, str.casefold, deterministic=True)
            page = rows.entries(
                connection, f"{condition} ORDER BY id LIMIT ? OFFSET ?", sought, limit, offset
            )
            return rows.count(connection, condition, sought), page

    # Last, because its name hides the built-in from the annotations below it.
    def list(self, collection: str | None = None) -> list[Entry]:
        """The documents, or those of one collection, in order of id."""
        name = collection and as_id(collection)
        with self.database.reading() as connection:
            return rows.entries(
                connection, "collection = coalesce(?, collection) ORDER BY id", name
            )


def _long_enough(documents: list[Document]) -> tuple[list[Document], list[Skipped]]:
    """Those that can hold a match, in order of id, and the rest. An opening nearly always shows
    that, so few texts are split into words before they are indexed."""
    documents = sorted(documents, key=in_turn)
    openings = [as_seen(document).text[:_OPENING].rpartition(" ")[0] for document in documents]
    sure = can_be_matched(split_words(openings))
    *_, too_short = prepare_each({n: d for n, d in enumerate(documents) if not sure[n]}, [])
    return [d for n, d in enumerate(documents) if n not in too_short], list(too_short.values())


def _meaning(model: str | None, progress: Progress) -> list[Indexer]:
    if model is None:
        return []
    from dejalu.meaning.store import load_model

    return [meaning_indexer(load_model(model, progress))]


def _announced(
    files: Iterator[tuple[Document | Skipped, float]], fast: bool
) -> Iterator[Document | Skipped]:
    """Reads the first of them at once, to say what storing them all will take."""
    sample: list[Document | Skipped] = []
    size, start = 0, None
    for file, share in files:
        sample.append(file)
        size += len(file.content.text) if isinstance(file, Document) else 0
        start = start or time.monotonic()  # the first also waits for its reader to load
        spent = time.monotonic() - start
        if share and (
            size >= BATCH_BYTES or len(sample) >= _BATCH_DOCUMENTS or spent > _SAMPLE_SECONDS
        ):
            announce_storing(
                round(size / share), round(len(sample) / share), spent / share, not fast
            )
            break
    return chain(iter(sample), (file for file, _ in files))


def _submissions_of(findings: Findings) -> list[Document | Skipped]:
    if findings.anonymous:
        raise DejaluError("an anonymised result cannot be stored; add the result itself")
    files: list[Document | Skipped] = [*findings.inputs.values(), *findings.skipped]
    return [file for file in files if file.role == "submission"]


def _in_batches(
    files: Iterable[Document | Skipped],
) -> Generator[list[Document | Skipped], None, None]:
    batch: list[Document | Skipped] = []
    size, start = 0, time.monotonic()
    for file in files:
        batch.append(file)
        size += len(file.content.text) if isinstance(file, Document) else 0
        overdue = time.monotonic() > start + _BATCH_SECONDS
        if size >= BATCH_BYTES or len(batch) == _BATCH_DOCUMENTS or overdue:
            yield batch
            batch, size, start = [], 0, time.monotonic()
    if batch:
        yield batch
