"""The search by wording. Each range of fingerprints meets in one place, which answers the shards.

A shard sends and asks for a fingerprint once however often it has it, and sends no more places
than crowding can use. So a passage that is everywhere costs no more than a rare one.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from dejalu.arrays.boxes import NO_BOXES
from dejalu.arrays.frames import FIRST_SIDE
from dejalu.arrays.kernels import Ints, Mask, Table, collect, joined, kernel
from dejalu.arrays.parallel import batches
from dejalu.cluster.engine import Inbox, Outbox
from dejalu.cluster.run import Run
from dejalu.cluster.shards import Plan, Shard
from dejalu.cluster.trials import with_trials
from dejalu.pipeline.comparing import crowding_for
from dejalu.preparation.preparing import words_of
from dejalu.text.words import Words
from dejalu.wording.candidates import Crowding, find_hits, in_batches
from dejalu.wording.circles import are_found, class_leads, once_applied, telling
from dejalu.wording.fingerprints import PRINT, Scheme
from dejalu.wording.index import POSITION_MASK, build_index, index_of
from dejalu.wording.schemes import SCHEMES

_ROW = np.dtype(np.int64)
_BATCH_WORDS = 100_000
_LAST_FINGERPRINT = (1 << 63) - 1


class _Offer(NamedTuple):
    """What one shard has in one range of one scheme."""

    postings: Table
    sought: Ints  # shortened, in order; twice if the shard seeks it more than once


class _Answer(NamedTuple):
    """Postings in order of fingerprint, with each fingerprint once."""

    fingerprints: Ints
    changes: NDArray[np.uint8]  # a bit for each posting
    positions: Ints

    @classmethod
    def of(cls, postings: Table) -> "_Answer":
        changes = np.diff(postings["fingerprint"], prepend=-1) > 0
        fingerprints = postings["fingerprint"][changes]
        return cls(fingerprints, np.packbits(changes), postings["position"].copy())

    def postings(self, plan: Plan) -> Table:
        postings = np.empty(len(self.positions), _posting(plan))
        changes = np.unpackbits(self.changes, count=len(postings))
        postings["fingerprint"] = self.fingerprints[changes.cumsum(dtype=np.int64) - 1]
        postings["position"] = self.positions
        return postings


def find_leads(run: Run, in_class: bool) -> list[Future]:
    """The clusters of each shard's submissions: in the sources, or with `in_class` in each other.

    They come as `with_trials` gives them.
    """
    offers = run.exchange(partial(_offer, in_class, len(run.shards)), run.shards)
    answers = run.each("Matching fingerprints", partial(_answer, in_class), offers)
    return run.each("Searching", partial(_clusters, in_class), run.shards, run.deliver(answers))


def _offer(in_class: bool, ranges: int, plan: Plan, shard: Shard) -> Outbox:
    words, frame = words_of(shard.unpacked()), plan.frame(shard)
    submissions = range(shard.numbers.searchsorted(plan.submissions))
    others = submissions if in_class else range(len(submissions), len(shard.numbers))
    edges = np.arange(1, ranges) * _width(ranges)
    offers = []
    for scheme in SCHEMES:
        index = build_index(words, others, scheme)
        postings = np.empty(len(index.postings), _posting(plan))
        postings["fingerprint"] = index.fingerprints()
        postings["position"] = frame.outer_positions(index.postings & POSITION_MASK)
        postings = postings.take(_uncrowded(plan, postings, in_class, telling))
        sought = _sought(scheme, words, submissions)
        parts = (
            np.split(postings, postings["fingerprint"].searchsorted(edges)),
            np.split(_shortened(sought, ranges), sought.searchsorted(edges)),
        )
        offers.append(list(map(_Offer, *parts)))
    return dict(enumerate(zip(*offers, strict=True)))


def _sought(scheme: Scheme, words: Words, texts: range) -> Ints:
    parts = batches(np.diff(words.bounds[: texts.stop + 1]), _BATCH_WORDS)
    sought: Ints = np.concatenate(
        [scheme.probes(words, texts[part])["fingerprint"].copy() for part in parts]
    )
    sought.sort()
    kept = np.ones(len(sought), bool)
    kept[2:] = sought[2:] != sought[:-2]
    return sought[kept]


def _posting(plan: Plan) -> np.dtype[np.void]:
    """Postings are most of what is sent, so a position takes no more room than it needs."""
    position = np.uint32 if plan.bounds[-1] <= POSITION_MASK else np.int64
    return np.dtype([("fingerprint", np.int64), ("position", position)])


def _width(ranges: int) -> int:
    return _LAST_FINGERPRINT // ranges + 1


def _shortened(fingerprints: Ints, ranges: int) -> Ints:
    """Within its range, 32 bits tell a fingerprint from nearly all others. An answer too many does
    no harm, since it has its whole fingerprint."""
    width = _width(ranges)
    return (fingerprints % width >> width.bit_length() - 32).astype(np.uint32)


def _uncrowded(
    plan: Plan, postings: Table, in_class: bool, rule: Callable[[Ints, Ints, Crowding], Mask]
) -> Ints:
    """The rows of the postings that a rule of crowding keeps, in order of fingerprint."""
    order = np.argsort(postings["fingerprint"])
    prints, crowding = postings["fingerprint"][order], crowding_for(in_class)
    later = prints[crowding.limit :]
    crowded = np.unique(later[later == prints[: len(later)]])
    if not len(crowded):
        return order
    starts, ends = (prints.searchsorted(crowded, side) for side in ("left", "right"))
    which = np.repeat(np.arange(len(crowded)), ends - starts)
    rows = np.arange(len(which)) + (ends - np.cumsum(ends - starts))[which]
    texts = plan.owners(postings["position"][order[rows]])
    holders, holder_at = np.unique(which << 32 | texts, return_inverse=True)
    circles = plan.circles_for(in_class)[holders & 0xFFFFFFFF]
    return np.delete(order, rows[~rule(holders >> 32, circles, crowding)[holder_at]])


def _answer(in_class: bool, plan: Plan, inbox: Inbox) -> Outbox:
    """For each shard that asked, the postings of each scheme that it seeks."""
    answers: dict[int, list[_Answer]] = {sender: [] for sender in inbox}
    for offers in zip(*inbox.values(), strict=True):
        postings = joined(*(offer.postings for offer in offers))
        senders = np.repeat(list(inbox), [len(offer.postings) for offer in offers])
        order = _uncrowded(plan, postings, in_class, are_found)
        postings, senders = postings.take(order), senders[order]
        prints = _shortened(postings["fingerprint"], len(inbox))
        for sender, (_, sought) in zip(inbox, offers, strict=True):
            seeker = sender if in_class else -1
            rows = collect(_ROW, len(sought), _find_sought, sought, prints, senders, seeker)
            answers[sender].append(_Answer.of(postings.take(rows)))
    return answers


@kernel
def _find_sought(sought: Ints, prints: Ints, senders: Ints, seeker: int, rows: Ints) -> int:
    """The rows of `prints` that are sought. What `seeker` seeks only once, it has only in the place
    that seeks it, so it is not told of that."""
    count = row = at = 0
    while row < len(sought):
        wanted, step = sought[row], 1
        again = row + 1 < len(sought) and sought[row + 1] == wanted
        while row < len(sought) and sought[row] == wanted:
            row += 1
        while step:  # in strides that grow and then shrink, since both are in order
            if at + step <= len(prints) and prints[at + step - 1] < wanted:
                at, step = at + step, 2 * step
            else:
                step //= 2
        while at < len(prints) and prints[at] == wanted:
            if again or senders[at] != seeker:
                if count < len(rows):
                    rows[count] = at
                count += 1
            at += 1
    return count


def _clusters(in_class: bool, plan: Plan, shard: Shard, inbox: Inbox) -> tuple[Table, Table, Ints]:
    own = plan.of_side(shard, submissions=True)
    words, found = words_of(own.unpacked()), [NO_BOXES]
    for scheme, answers in zip(SCHEMES, zip(*inbox.values(), strict=True), strict=True):
        if len(postings := joined(*(answer.postings(plan) for answer in answers))):
            found.append(_search(in_class, plan, own.numbers, words, scheme, postings))
    frame = plan.frame(own)
    return with_trials(
        plan, frame, words, plan.allowed(frame.outward(joined(*found), [FIRST_SIDE]))
    )


def _search(
    in_class: bool, plan: Plan, numbers: Ints, words: Words, scheme: Scheme, postings: Table
) -> Table:
    """The answers make an index in which each has one position. The sources' side of the clusters
    is in the run's positions."""
    postings = postings.take(np.argsort(postings["position"]))
    prints = np.zeros(len(postings), PRINT)
    prints["fingerprint"], prints["start"] = postings["fingerprint"], np.arange(len(postings))
    texts, firsts = np.unique(plan.owners(postings["position"]), return_index=True)
    circles = plan.circles_for(in_class)
    index = index_of(prints, np.append(firsts, len(prints)))
    crowding = once_applied(crowding_for(in_class))
    barred = np.where(np.isin(numbers, texts), texts.searchsorted(numbers), -1)
    origins = plan.bounds[texts]
    offsets = postings["position"] - np.repeat(origins, np.diff(index.bounds))

    def search(some: range) -> Table:
        hits = find_hits(scheme.probes(words, some), words.bounds, index, crowding, barred)
        hits["source_start"] = offsets[hits["source_start"]]
        hits["source_end"] = hits["source_start"] + 1
        clusters = scheme.clusters(hits)
        others = clusters["pair"] % len(index.bounds)
        clusters["source_start"] += origins[others]
        clusters["source_end"] += origins[others]
        if not in_class:
            return clusters
        apart = circles[numbers[words.owners(clusters["start"])]] != circles[texts[others]]
        return class_leads(words, clusters, texts[others], apart)

    return in_batches(search, words, range(len(numbers)), index)
