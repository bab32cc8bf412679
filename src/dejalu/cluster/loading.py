"""Has the workers read the input and deal it out. The client sees ids and details, but no text."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from distributed import Future

from dejalu.arrays.kernels import Ints
from dejalu.checking import require_usable
from dejalu.cluster.engine import Engine, Inbox, Outbox
from dejalu.cluster.pieces import Part, Piece, Read, content_of, cut, read_piece, without_text
from dejalu.cluster.shards import Shard, pack, unpack
from dejalu.document import Content, Document, Role, Skipped
from dejalu.preparation.preparing import in_turn, prepare_each
from dejalu.reading.archives import Opener
from dejalu.reading.details import Metadata
from dejalu.reading.dumps import jsonl
from dejalu.reading.inputs import with_ids
from dejalu.reading.items import Item, item_of
from dejalu.reading.listing import File
from dejalu.reading.loading import why_it_ends
from dejalu.reading.records import Break, Record

SHARD_BYTES = 16_000_000  # of UTF-8, since in some scripts each character is a word
_FEWEST_SHARDS = 6
_NAMED_AT_ONCE = 1000

Place = tuple[int, int]  # the number of a piece, and of a part in it
_Prepared = tuple[Ints, list[bytes], Ints, dict[int, Skipped]]


class _Summary(NamedTuple):
    read: Read
    size: int
    checksum: int


class Loaded(NamedTuple):
    """The documents are in the order of their numbers, and have no text."""

    documents: list[Document]
    word_counts: Ints
    shard_of: Ints
    shards: list[Future]
    templates: list[Document]
    skipped: list[Skipped]
    checksums: list[int]  # of the texts, piece by piece


def load_shards(
    engine: Engine,
    named: Mapping[Role, Sequence[Item]],
    files: Sequence[tuple[Role, File]],
    table: Metadata,
    shard_bytes: int,
) -> Loaded:
    pieces = cut([file for _, file in files], Opener())
    read = engine.each("Reading", _read, engine.put(pieces))
    kept = {number for number, (role, _) in enumerate(files) if role == "template"}
    summaries = engine.gather("Listing", partial(_summary, kept), read)
    size = sum(summary.size for summary in summaries)

    items: dict[Role, list[Item]] = {role: list(texts) for role, texts in named.items()}
    places: dict[Role, list[Place | None]] = {role: [] for role in named}
    for role, texts in named.items():
        for at in range(0, len(texts), _NAMED_AT_ONCE):
            some = texts[at : at + _NAMED_AT_ONCE]
            places[role] += ((len(read), number) for number in range(len(some)))
            read += engine.put([pack(Read([(0, text.content) for text in some]))])
            size += sum(len(_encoded(t.content)) for t in some if isinstance(t.content, Content))
    for number, part, place in sorted(_parts(pieces, summaries), key=lambda found: found[0]):
        role, file = files[number]
        items[role].append(item_of(file, part))
        places[role].append(place)
    every = with_ids(items, table)
    table.report_unused()
    require_usable(every)

    every_place = (place for role in items for place in places[role])
    placed = [(f, p) for f, p in zip(every, every_place, strict=True) if isinstance(f, Document)]
    templates = [document for document, _ in placed if document.role == "template"]
    placed = sorted((p for p in placed if p[0].role != "template"), key=lambda p: in_turn(p[0]))
    count = max(size // shard_bytes + 1, _FEWEST_SHARDS)
    # By hash, since the first ids are those that every common phrase leads to.
    shard_of = np.array([zlib.crc32(document.id.encode()) % count for document, _ in placed], int)
    orders: list[list[tuple[int, int, int, Document]]] = [[] for _ in read]
    for turn, ((document, place), shard) in enumerate(zip(placed, shard_of.tolist(), strict=True)):
        assert place is not None
        hollow = replace(document, content=Content(""))
        orders[place[0]].append((place[1], turn, shard, hollow))

    inboxes = engine.exchange(count, _deal, read, engine.put(orders))
    prepared = engine.each("Finding words", _prepare, inboxes, engine.put([templates]) * count)
    del read, inboxes  # so that the workers hold the text only once
    counted = engine.gather("Counting", _without_texts, prepared)
    require_usable([*every, *(too_short := [f for *_, some in counted for f in some.values()])])
    words = np.full(len(placed), -1)
    for turns, _, counts, _ in counted:
        words[turns] = counts
    usable = np.flatnonzero(words >= 0)
    numbers = engine.put([usable.searchsorted(turns) for turns, *_ in counted])
    return Loaded(
        [placed[turn][0] for turn in usable],
        words[usable],
        shard_of[usable],
        engine.each("Numbering", _as_shard, numbers, prepared),
        templates,
        [*(file for file in every if isinstance(file, Skipped)), *too_short],
        [summary.checksum for summary in summaries],
    )


def _read(piece: Piece) -> bytes:
    return pack(read_piece(piece))


def _summary(kept: set[int], packed: bytes) -> _Summary:
    """The parts without their text, but for those of the `kept` files."""
    read: Read = unpack(packed)
    size = checksum = 0
    for content in filter(None, (content_of(part) for _, part in read.parts)):
        encoded = _encoded(content)
        size, checksum = size + len(encoded), zlib.crc32(encoded, checksum)
    parts = [(n, part if n in kept else without_text(part)) for n, part in read.parts]
    return _Summary(read._replace(parts=parts), size, checksum)


def _encoded(content: Content) -> bytes:
    return content.text.encode(errors="surrogatepass")


def _parts(
    pieces: Sequence[Piece], summaries: Sequence[_Summary]
) -> Iterator[tuple[int, Part, Place | None]]:
    """Each part as reading its whole file would give it, after the number of that file."""
    spans = defaultdict(list)
    for at, (piece, (read, *_)) in enumerate(zip(pieces, summaries, strict=True)):
        if piece.span is None:
            yield from ((file, part, (at, n)) for n, (file, part) in enumerate(read.parts))
        else:
            spans[next(iter(piece.files.items()))].append((at, read))
    for (number, file), reads in spans.items():
        lines, last, failure = 0, None, None
        for at, read in reads:
            for n, (_, record) in enumerate(read.parts):
                assert isinstance(record, Record)
                last = record._replace(line=lines + record.line)
                if isinstance(last.content, Break):  # which counted the lines of its span alone
                    last = jsonl.cut_short(last.line)
                yield number, last, (at, n)
            lines += read.lines
            if failure := read.failure:
                break
        if reason := why_it_ends(file, last.line if last else 0, failure):
            yield number, reason, None


def _deal(packed: bytes, orders: Sequence[tuple[int, int, int, Document]]) -> Outbox:
    read: Read = unpack(packed)
    outbox: dict[int, dict[int, Document]] = defaultdict(dict)
    for part, turn, shard, document in orders:
        content = content_of(read.parts[part][1])
        assert content is not None
        outbox[shard][turn] = replace(document, content=content)
    return outbox


def _prepare(inbox: Inbox, templates: Sequence[Document]) -> _Prepared:
    documents = {turn: d for message in inbox.values() for turn, d in message.items()}
    turns, texts, words, too_short = prepare_each(documents, templates)
    return turns, list(map(pack, texts)), np.diff(words.bounds), too_short


def _without_texts(prepared: _Prepared) -> _Prepared:
    turns, _, counts, too_short = prepared
    return turns, [], counts, too_short


def _as_shard(numbers: Ints, prepared: _Prepared) -> Shard:
    return Shard(numbers, prepared[1])
