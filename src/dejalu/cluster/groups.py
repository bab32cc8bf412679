"""Finds what much of a class shares. One task follows matches from text to text, so it is given
all the passages between submissions, but no text and no word outside them."""

from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import NO_BOXES, deep_spans, flipped, positions_in
from dejalu.arrays.frames import owners
from dejalu.arrays.kernels import Ints, Table, joined
from dejalu.checking import long_enough
from dejalu.cluster.engine import Column, Inbox, Outbox
from dejalu.cluster.run import Run
from dejalu.cluster.shards import Plan, Shard, dealt, received
from dejalu.pipeline.collusion import Membership, settle
from dejalu.preparation.preparing import words_of
from dejalu.text.passages import NO_PASSAGES, as_boxes
from dejalu.text.words import Words

MEMBER = np.dtype([(name, float if name == "confidence" else int) for name in Membership._fields])
_STEM = np.dtype([("stem", np.uint32)])
_EDGES = "start", "end", "source_start", "source_end"


class _Shared(NamedTuple):
    """What one shard knows."""

    passages: Table  # that it is the home of
    spans: Table  # of its own texts, that lie in any such passage
    stems: Ints  # of their words
    from_sources: Table


def find_groups(run: Run, in_class: Column, in_sources: Column) -> Column:
    """For each shard, an inbox with the passages of its submissions and the groups' members."""
    spans = run.exchange(_spans, in_class)
    shared = run.each("Collecting shared text", _shared, run.shards, in_class, in_sources, spans)
    settled = run.each("Finding groups", _settled, *([one] for one in shared))
    return run.engine.each("Sending groups", dict, run.exchange(_to_owners, settled))


def _spans(plan: Plan, found: tuple[Table, ...]) -> Outbox:
    boxes = as_boxes(long_enough(found[0], plan.settings))
    return plan.to_owners(deep_spans(joined(boxes, flipped(boxes)), 1))


def _shared(
    plan: Plan,
    shard: Shard,
    in_class: tuple[Table, ...],
    in_sources: tuple[Table, ...],
    inbox: Inbox,
) -> _Shared:
    spans = deep_spans(received(inbox, NO_BOXES), 1)
    some = shard.only(plan.texts_in(spans))
    positions = positions_in(plan.frame(some).inward(spans))[1]
    stems = words_of(some.unpacked()).table["stem"][positions]
    passages, from_sources = (long_enough(f[0], plan.settings) for f in (in_class, in_sources))
    return _Shared(passages, spans, stems, deep_spans(plan.around(from_sources, some.numbers), 1))


def _settled(plan: Plan, *shards: _Shared) -> tuple[Table, Table]:
    passages, spans, from_sources = (
        joined(*(getattr(shard, name) for shard in shards))
        for name in ("passages", "spans", "from_sources")
    )
    if not len(passages):
        return NO_PASSAGES, np.empty(0, MEMBER)
    close = _Closer(spans)
    table = np.zeros(close.size + 1, _STEM)
    for shard in shards:
        table["stem"][positions_in(close.boxes(shard.spans))[1]] = shard.stems
    words = Words(table, close.inward(plan.bounds))
    shared, memberships = settle(
        words, close.boxes(passages), close.boxes(from_sources), plan.circles
    )
    members = np.array(memberships, MEMBER)
    for rows, edges in ((shared, _EDGES), (members, _EDGES[:2])):
        for edge in edges:
            rows[edge] = close.outward(rows[edge])
    return shared, members


class _Closer:
    """Positions in which only one word is left between any two spans that do not touch."""

    def __init__(self, spans: Table) -> None:
        starts, ends = np.sort(spans["start"]), np.sort(spans["end"])
        apart = starts[1:] > ends[:-1]
        self._starts = starts[np.append(True, apart)]
        self._lengths = ends[np.append(apart, True)] - self._starts
        self._origins = np.cumsum(self._lengths + 1) - self._lengths - 1
        self.size = int(self._lengths.sum()) + len(self._lengths)

    def inward(self, positions: Ints) -> Ints:
        runs = owners(self._starts, positions).clip(0)
        within = (positions - self._starts[runs]).clip(0, self._lengths[runs])
        return np.asarray(self._origins[runs] + within)

    def outward(self, positions: Ints) -> Ints:
        runs = owners(self._origins, positions)
        return np.asarray(self._starts[runs] + positions - self._origins[runs])

    def boxes(self, boxes: Table) -> Table:
        moved = boxes.copy()
        for edge in _EDGES:
            moved[edge] = self.inward(boxes[edge])
        return moved


def _to_owners(plan: Plan, settled: tuple[Table, Table]) -> Outbox:
    """A shard also gets the first member of each of its groups, whose copy is the group's text."""
    shared, members = settled
    passages, firsts = plan.to_owners(shared), members["group"].searchsorted(members["group"])
    rows = dealt(np.arange(len(members)), plan.shard_of[members["text"]])
    return {
        shard: (
            passages.get(shard, NO_PASSAGES),
            members.take(np.union1d(own := rows.get(shard, firsts[:0]), firsts[own])),
        )
        for shard in passages.keys() | rows.keys()
    }
