"""Finds copies in noisy text letter by letter, and joins them with what whole words found."""

from collections.abc import Sequence

import numpy as np

from dejalu.arrays.boxes import (
    cluster,
    covered,
    flipped,
    in_order,
    lengths,
    meet,
    merge,
    positions_in,
    source_lengths,
    where,
    without_overlaps,
)
from dejalu.arrays.frames import SIDES
from dejalu.arrays.kernels import Mask, Table, joined
from dejalu.text.passages import EDITED, SUMMARISED, VERBATIM, as_boxes, as_passages, touch_noise
from dejalu.text.shapes import spell
from dejalu.text.words import FULL_MASS, Words, code_points
from dejalu.wording.candidates import MARGIN, SOURCE_MARGIN, with_margins
from dejalu.wording.passages import CERTAIN_RUN
from dejalu.wording.seeds import find_seeds
from dejalu.wording.traces import BURST, find_traces

_CERTAIN_LETTERS = 135  # as many as CERTAIN_RUN words have
_LEAST_SCORE = 100
_LEAST_VARIED = 1 / 3  # the rows of any two tables of one form agree in most letters
_FORM_USES = 3  # of a word in one summary
_LEAST_FRESH = 0.25  # of its shared pairs of words, those with no word that is used so often
_GAP = 12  # words; a line that was lost or a running head
_ROOM = 40  # words that a region must have beyond a copy
_NEARLY_ALL = 0.9
_CHANCE_WORDS = 3  # beyond an exact copy's ends that may look alike
_LOOSE_ENDS = 20  # words by which a passage of whole words may overshoot in noise


def with_misread_copies(
    texts: Sequence[str], words: Words, regions: Table, passages: Table
) -> Table:
    """Add to the passages of some regions the copies in those regions that have noise."""
    passages = where(passages, ~_share_only_a_form(words, passages))
    regions = where(regions, touch_noise(words, regions))
    regions = where(regions, _promising(texts, words, regions))
    if not len(regions):
        return passages
    copies = _whole_copies(_pieces(texts, words, regions))
    # Whole words can do no better than an exact copy that they have found whole.
    exact = where(passages, passages["kind"] == VERBATIM)
    copies = where(copies, lengths(copies) - covered(copies, exact) > _CHANCE_WORDS)

    verbatim = where(copies, copies["kind"] == VERBATIM)
    outside = lengths(passages) - covered(passages, verbatim)
    replaced = (outside <= _LOOSE_ENDS) & (2 * outside < lengths(passages))
    replaced &= passages["kind"] == EDITED
    copied = covered(passages, copies) >= _NEARLY_ALL * lengths(passages)
    replaced |= copied & (passages["kind"] >= SUMMARISED)
    passages = where(passages, ~replaced)

    joining = meet(passages, copies) & (passages["kind"] < SUMMARISED)
    wholes = _with_kinds(in_order(copies, where(passages, joining)), -1)
    passages = joined(wholes, where(passages, ~joining))
    touched = np.isin(passages["pair"], copies["pair"])
    apart = without_overlaps(where(passages, touched), lengths(where(passages, touched)) * 1.0)
    return in_order(apart, where(passages, ~touched))


def _share_only_a_form(words: Words, passages: Table) -> Mask:
    """Misreading hides from the classifier that two lists repeat the same few words throughout."""
    false = (passages["kind"] == SUMMARISED) & touch_noise(words, passages)
    if false.any():
        boxes = as_boxes(where(passages, false))
        boxes["pair"] = np.arange(len(boxes))
        numbers, positions = positions_in(boxes)
        stems, seeds = words.table["stem"], find_seeds(words.table, boxes)
        used, uses = np.unique(numbers << 32 | stems[positions], return_counts=True)
        ends = seeds["pair"] << 32 | stems[np.stack([seeds["start"], seeds["end"] - 1])]
        fresh = (uses[used.searchsorted(ends)] < _FORM_USES).all(axis=0)
        varied, every = (np.bincount(seeds["pair"], w, len(boxes)) for w in (fresh, None))
        false[false] = varied < _LEAST_FRESH * every
    return np.asarray(false)


def _promising(texts: Sequence[str], words: Words, regions: Table) -> Mask:
    """Most regions are wide margins around chance hits. A copy leaves a trace at its hits."""
    cores = regions.copy()
    for (start, end), margin in zip(SIDES, (MARGIN, SOURCE_MARGIN), strict=True):
        owners, spare = words.owners(regions[start]), margin - _ROOM
        # A margin that the text's edge has cut short may be of any width.
        cores[start] += spare * (regions[start] > words.bounds[owners])
        cores[end] -= spare * (regions[end] < words.bounds[owners + 1])
    sizes, core_sizes = (np.stack([lengths(b), source_lengths(b)]) for b in (regions, cores))
    tried = (core_sizes.min(axis=0) > 0) & (4 * core_sizes.sum(axis=0) < 3 * sizes.sum(axis=0))
    promising = ~tried
    if tried.any():
        promising[np.flatnonzero(tried)[_traced(texts, words, where(cores, tried))["pair"]]] = True
    return np.asarray(promising)


def _whole_copies(pieces: Table) -> Table:
    """A piece that proves nothing alone may still carry on one that does, into new words."""
    sure = where(pieces, pieces["weight"] > 0)
    repeats = 2 * covered(flipped(pieces), in_order(flipped(sure))) > source_lengths(pieces)
    copies = _with_kinds(where(pieces, (pieces["weight"] > 0) | ~repeats), _GAP)
    copies = where(copies, copies["weight"] > 0)
    return without_overlaps(copies, lengths(copies) * 1.0)


def _with_kinds(parts: Table, gap: int) -> Table:
    wholes = in_order(merge(as_boxes(parts), gap, gap))
    exact = covered(wholes, where(parts, parts["kind"] == VERBATIM))
    even = np.minimum(exact, source_lengths(wholes)) >= _NEARLY_ALL * lengths(wholes)
    return as_passages(wholes, np.where(even, VERBATIM, EDITED))


def _pieces(texts: Sequence[str], words: Words, regions: Table) -> Table:
    """In order. Noise leaves few hits, so a copy may go on beyond its region, which then grows."""
    found = []
    while len(regions):
        pieces = _traced(texts, words, regions)
        wanted, held = with_margins(words, pieces, _ROOM, _ROOM), regions[pieces["pair"]]
        cut = np.zeros(len(pieces), bool)
        for start, end in SIDES:
            cut |= (wanted[start] < held[start]) | (wanted[end] > held[end])
        pieces["pair"] = held["pair"]
        growing = pieces["pair"][cut]
        found.append(where(pieces, ~np.isin(pieces["pair"], growing)))
        pieces = where(pieces, cut)
        reach = 2 * _ROOM + lengths(pieces)
        wider = as_boxes(with_margins(words, pieces, reach, reach))
        regions = cluster(in_order(where(regions, np.isin(regions["pair"], growing)), wider), 0, 0)
    return in_order(*found)


def _traced(texts: Sequence[str], words: Words, regions: Table) -> Table:
    """Passages whose `pair` is their region's number, of weight 1 if they are surely copies."""
    spans = joined(regions, flipped(regions))
    numbers, positions = positions_in(spans)
    rows = words.table.take(positions)
    edges = np.append(0, np.cumsum(lengths(spans)))
    lows, highs = rows["start"][edges[:-1]], rows["end"][edges[1:] - 1]
    places = (column.tolist() for column in (words.owners(spans["start"]), lows, highs))
    points = code_points([texts[text][low:high] for text, low, high in zip(*places, strict=True)])
    shifts = (np.cumsum(highs - lows, dtype=np.int64) - highs)[numbers]
    shapes, bounds = spell(points, rows["start"] + shifts, rows["end"] + shifts)

    in_letters = regions.copy()
    in_letters["start"], in_letters["source_start"] = np.split(bounds[edges[:-1]], 2)
    in_letters["end"], in_letters["source_end"] = np.split(bounds[edges[1:]], 2)
    traces = find_traces(shapes, in_letters)

    # A word belongs to the trace that holds its middle.
    pieces, middles = as_boxes(traces), bounds[:-1] + bounds[1:]
    masses = np.append(0, np.cumsum(rows["mass"], dtype=np.int64))
    sure = traces["varied"] >= _LEAST_VARIED
    for start, end in SIDES:
        first, last = (middles.searchsorted(2 * traces[edge]) for edge in (start, end))
        pieces[start] = positions.take(first, mode="clip")
        pieces[end] = pieces[start] + last - first
        sure &= masses[last] - masses[first] >= CERTAIN_RUN * FULL_MASS
        sure &= traces[end] - traces[start] >= _CERTAIN_LETTERS
    misread = _only_misread(traces)
    pieces["weight"] = sure & (
        traces["weight"] >= np.where(misread, _LEAST_SCORE, 2 * _CERTAIN_LETTERS)
    )
    pieces = as_passages(pieces, np.where(misread, VERBATIM, EDITED))
    return where(pieces, np.minimum(lengths(pieces), source_lengths(pieces)) > 0)


def _only_misread(traces: Table) -> Mask:
    """OCR scatters its errors, and an editor's come a word at a time."""
    letters = np.maximum(lengths(traces), source_lengths(traces))
    close_behind = 1 - (1 - traces["errors"] / letters) ** 2
    by_chance = traces["errors"] * close_behind**BURST
    return np.asarray(traces["in_bursts"] <= 1.5 * by_chance + 0.012 * letters)
