"""Looks texts up in an index, and marks the regions that are worth aligning."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import BOX, NO_BOXES, cluster, in_order
from dejalu.arrays.frames import SIDES
from dejalu.arrays.kernels import Ints, Row, Table, collect, joined, kernel
from dejalu.arrays.parallel import batches, run_batches
from dejalu.progress import Progress, silent
from dejalu.text.passages import number_pairs
from dejalu.text.words import Words
from dejalu.wording.fingerprints import HUNCH, Scheme
from dejalu.wording.index import POSITION_BITS, POSITION_MASK, Index, bucket_of, text_at

MARGIN = 120
SOURCE_MARGIN = 400
_HUNCH_MARGIN = 60
_BATCH_WORDS = 100_000
_GLANCE = 4  # postings at the start of a bucket
_USUAL_HITS = 3  # for each probe; memory that they do not fill is never touched
# These keep the texts of a batch few enough for their pairs to be numbered.
_LEAST_COST, _PAIR_BITS = 500, 30


class Crowding(NamedTuple):
    """A fingerprint that is in more than `limit` texts is found in the first `kept` of them.

    It is never dropped: a passage that everyone copied must still be found.
    """

    limit: int
    kept: int


SOURCE_CROWDING = Crowding(limit=100, kept=100)


def find_clusters(
    words: Words,
    texts: range,
    scheme: Scheme,
    index: Index,
    crowding: Crowding,
    progress: Progress = silent,
    choose: Callable[[Table], Table] | None = None,
) -> Table:
    """Boxes around hits that lie close together, weighed by their number. Their source side is in
    the index's positions. In an index of these same words, no text is set against itself.

    `choose` is given all the boxes of a few texts at a time.
    """
    if not len(index.postings):
        return NO_BOXES
    barred = np.arange(len(words.bounds)) if index.bounds is words.bounds else None

    def search(some: range) -> Table:
        probes = scheme.probes(words, some)
        clusters = scheme.clusters(find_hits(probes, words.bounds, index, crowding, barred))
        return choose(clusters) if choose else clusters

    return in_batches(search, words, texts, index, progress)


def in_batches(
    search: Callable[[range], Table],
    words: Words,
    texts: range,
    index: Index,
    progress: Progress = silent,
) -> Table:
    """Search for the texts a few at a time, on all cores."""
    least = max(_LEAST_COST, _BATCH_WORDS * len(index.bounds) >> _PAIR_BITS)
    costs = np.maximum(np.diff(words.bounds[texts.start : texts.stop + 1]), least)
    parts = batches(costs, _BATCH_WORDS)
    return joined(*run_batches(lambda part: search(texts[part]), parts, "Searching", progress))


def find_hits(
    probes: Table, bounds: Ints, index: Index, crowding: Crowding, barred: Ints | None = None
) -> Table:
    """A box for each place of each probe. `bounds` are those of the probes' texts, of which text
    `t` gets no hits in the index's text `barred[t]`.

    A hit's pair, modulo the length of the index's bounds, is its text there.
    """
    if barred is None:
        barred = np.full(len(bounds), -1)
    firsts = np.empty(len(probes), np.int64)
    arguments = probes, bounds, barred, index, crowding, firsts
    return collect(BOX, _USUAL_HITS * len(probes), _find_hits, *arguments)


def regions_around(words: Words, clusters: Table, margin: int = MARGIN) -> Table:
    """Regions in order, with pairs numbered from 0."""
    regions = clusters.copy()
    regions["pair"] = number_pairs(words, regions)[0]
    hunch = regions["weight"] == HUNCH
    margins = (np.where(hunch, _HUNCH_MARGIN, usual) for usual in (margin, SOURCE_MARGIN))
    return cluster(in_order(with_margins(words, regions, *margins)), 0, 0)


def with_margins(
    words: Words, boxes: Table, margin: Ints | int, source_margin: Ints | int
) -> Table:
    """As far as their texts go."""
    wide = boxes.copy()
    for (start, end), reach in zip(SIDES, (margin, source_margin), strict=True):
        texts = words.owners(boxes[start])
        wide[start] = np.maximum(boxes[start] - reach, words.bounds[texts])
        wide[end] = np.minimum(boxes[end] + reach, words.bounds[texts + 1])
    return wide


@kernel
def _first_posting(index: Index, key: int, low: int) -> int:
    # Held within the array, since a stored index may be damaged.
    high = min(int(np.int64(index.buckets[bucket_of(index.buckets, key) + 1])), len(index.postings))
    while low < high:
        middle = (low + high) // 2
        if index.postings[middle] >> POSITION_BITS < key:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _look_up(
    probe: Row, bucket: int, index: Index, crowding: Crowding, barred: int, pairs: int,
    hits: Table, count: int,
) -> int:  # fmt: skip
    key, check = probe.fingerprint >> POSITION_BITS, probe.fingerprint & POSITION_MASK
    text, texts, after_kept = -1, 0, count
    for at in range(_first_posting(index, key, bucket), len(index.postings)):
        if index.postings[at] >> POSITION_BITS != key:
            break
        if len(index.checks) and index.checks[at] != check:
            continue
        position = index.postings[at] & POSITION_MASK
        if text < 0 or position >= index.bounds[text + 1]:
            text, texts = text_at(index.bounds, position), texts + 1
            if texts > crowding.limit:
                return after_kept
        if text != barred:
            if count < len(hits):
                hit = hits[count]
                hit.pair = pairs + text
                hit.start, hit.end = probe.start, probe.end
                hit.source_start, hit.source_end = position, position + 1
                hit.weight = 1
            count += 1
        if texts <= crowding.kept:
            after_kept = count
    return count


@kernel
def _find_hits(
    probes: Table, bounds: Ints, barred: Ints, index: Index, crowding: Crowding,
    firsts: Ints, hits: Table,
) -> int:  # fmt: skip
    if not len(probes) or not len(index.postings):
        return 0
    # Alone in their loops, these reads wait for memory together, and most probes need no more.
    for row in range(len(probes)):
        key = probes[row].fingerprint >> POSITION_BITS
        firsts[row] = max(index.buckets[bucket_of(index.buckets, key)], 0)
    last = len(index.postings) - 1
    for row in range(len(probes)):
        key, at = probes[row].fingerprint >> POSITION_BITS, firsts[row]
        near = False
        for step in range(_GLANCE):
            near |= index.postings[min(at + step, last)] >> POSITION_BITS == key
        near |= index.postings[min(at + _GLANCE - 1, last)] >> POSITION_BITS < key
        firsts[row] = at if near else -1

    count = 0
    text = first_text = text_at(bounds, int(np.int64(probes[0].start)))
    for row in range(len(probes)):
        if firsts[row] >= 0:
            while probes[row].start >= bounds[text + 1]:
                text += 1
            pairs = (text - first_text) * len(index.bounds)
            count = _look_up(
                probes[row], firsts[row], index, crowding, barred[text], pairs, hits, count
            )
    return count
