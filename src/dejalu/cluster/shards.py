"""The documents of a run, dealt out to the workers, and what every worker knows of them all.

Documents have the numbers, and words the positions, that they would have on one machine.
"""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from sys import getsizeof
from typing import Any, NamedTuple

import numpy as np
from dask.sizeof import sizeof

from dejalu.arrays.boxes import where
from dejalu.arrays.frames import Frame, owners
from dejalu.arrays.kernels import Ints, Mask, Table, joined
from dejalu.cluster.engine import Inbox, Outbox
from dejalu.pipeline.comparing import Comparison
from dejalu.preparation.preparing import Prepared, words_of
from dejalu.progress import silent
from dejalu.reading.compression import ZSTD
from dejalu.settings import Settings
from dejalu.wording.model import shipped_model

_zstd = import_module(ZSTD)
_LEVEL = 1


class Shard(NamedTuple):
    """Dask keeps a shard and moves it about, and many tasks need only a few of its documents. So
    each is packed by itself."""

    numbers: Ints  # in order
    documents: list[bytes]

    def only(self, numbers: Ints) -> "Shard":
        """Those of these documents that it has."""
        places = np.flatnonzero(np.isin(self.numbers, numbers))
        return Shard(self.numbers[places], [self.documents[place] for place in places])

    def unpacked(self) -> list[Prepared]:
        return list(map(unpack, self.documents))


def pack(with_text: object) -> bytes:
    packed: bytes = _zstd.compress(pickle.dumps(with_text, pickle.HIGHEST_PROTOCOL), _LEVEL)
    return packed


def unpack(packed: bytes) -> Any:
    return pickle.loads(_zstd.decompress(packed))


def together(shards: Iterable[Shard]) -> Shard:
    documents = {
        number: document
        for shard in shards
        for number, document in zip(shard.numbers.tolist(), shard.documents, strict=True)
    }
    numbers = sorted(documents)
    return Shard(np.array(numbers, np.int64), [documents[number] for number in numbers])


@sizeof.register(Shard)  # type: ignore[untyped-decorator]
def _size(shard: Shard) -> int:
    """By which a worker decides what to move to its disk. Dask would go by a sample."""
    return sum(map(getsizeof, shard.documents))


@dataclass(frozen=True)
class Plan:
    """The arrays have an entry for each document."""

    settings: Settings
    submissions: int
    bounds: Ints
    shard_of: Ints
    series: Ints
    circles: Ints
    ignored: Mask
    barred: Mask  # a source that is a classmate's own file
    counterparts: Mask

    def owners(self, positions: Ints) -> Ints:
        return owners(self.bounds, positions)

    def texts_in(self, *tables: Table) -> Ints:
        edges = [table[edge] for table in tables for edge in ("start", "source_start")]
        return np.unique(self.owners(np.concatenate(edges)))

    def circles_for(self, in_class: bool) -> Ints:
        """Texts with one number here are not set against each other."""
        return self.circles if in_class else self.series

    def of_side(self, shard: Shard, submissions: bool) -> Shard:
        return shard.only(shard.numbers[(shard.numbers < self.submissions) == submissions])

    def frame(self, shard: Shard) -> Frame:
        return Frame(self.bounds, shard.numbers)

    def comparison(self, shard: Shard) -> Comparison:
        texts = shard.unpacked()
        return Comparison(texts, words_of(texts), self.settings, shipped_model(), None, silent)

    def to_owners(self, boxes: Table) -> Outbox:
        """Each box for the shard that has the text of its first side."""
        return dealt(boxes, self.shard_of[self.owners(boxes["start"])])

    def to_homes(self, boxes: Table, in_class: bool) -> Outbox:
        """Each box for the shard where its pair is judged: that of the submission, or of the later
        one. Everyone who has a common passage is led to the first few who have it."""
        later = np.maximum(boxes["start"], boxes["source_start"]) if in_class else boxes["start"]
        return dealt(boxes, self.shard_of[self.owners(later)])

    def allowed(self, boxes: Table) -> Table:
        return where(boxes, ~self.barred[self.owners(boxes["source_start"])])

    def around(self, spans: Table, numbers: Ints) -> Table:
        """The spans that lie in these texts."""
        return where(spans, np.isin(self.owners(spans["start"]), numbers))

    def between(self, boxes: Table, shard: int, in_class: bool) -> Table:
        """Of the boxes at a home, those whose other text is in this shard."""
        earlier = np.minimum(boxes["start"], boxes["source_start"])
        return where(
            boxes,
            self.shard_of[self.owners(earlier if in_class else boxes["source_start"])] == shard,
        )


def dealt(rows: Table, receivers: Ints) -> dict[int, Table]:
    """The rows for each receiver, in their order."""
    order = np.argsort(receivers, kind="stable")
    distinct, firsts = np.unique(receivers[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(rows.take(order), firsts[1:]), strict=False))


def received(inbox: Inbox, empty: Table) -> Table:
    return joined(empty, *inbox.values())
