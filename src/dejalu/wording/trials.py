"""A pair of texts with only faint leads must match in a short excerpt, as well as whole.

Nearly all such pairs are chance. This rule lets a cluster rule them out without moving their texts.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from dejalu.arrays.boxes import lengths, where
from dejalu.arrays.frames import SOURCE_SIDE, Frame, owners, pair_keys
from dejalu.arrays.kernels import Ints, Mask, Table
from dejalu.arrays.parallel import batches, run_batches
from dejalu.text.noise import Noise
from dejalu.text.words import Words, split_words
from dejalu.wording.alignment import align_all
from dejalu.wording.candidates import regions_around
from dejalu.wording.leads import CLEAR_HITS
from dejalu.wording.model import Model

_MARGIN = 100  # words of an excerpt on each side of its hits
_BATCH_WORDS = 400_000

Fetch = Callable[[Ints], tuple[Sequence[str], Words]]


def trial_regions(words: Words, clusters: Table) -> Table:
    """Of the pairs that have no clear lead. They are numbered as by `regions_around`, and weigh 1
    where their first side has noise: an excerpt is too short to show that by itself."""
    regions = regions_around(words, clusters, _MARGIN)
    clear = regions["pair"][regions["weight"] >= CLEAR_HITS]
    regions["weight"] = words.noise.count_in(regions["start"], regions["end"]) > 0
    return where(regions, ~np.isin(regions["pair"], clear))


def excerpt_places(words: Words, regions: Table) -> Ints:
    """For the first side of each region, a row: its text, and its span there."""
    first, last = regions["start"], regions["end"] - 1
    return np.column_stack(
        [words.owners(first), words.table["start"][first], words.table["end"][last]]
    )


def excerpts_at(texts: Sequence[str], places: Ints) -> list[str]:
    return [texts[text][start:end] for text, start, end in places.tolist()]


def failures(
    excerpts: Sequence[str], regions: Table, bounds: Ints, fetch: Fetch, model: Model
) -> Ints:
    """The `pair_keys` of the pairs in which no excerpt holds up. The regions lie in texts with
    these `bounds`, of which `fetch` is asked for a few sources at a time."""
    if not len(regions):
        return np.empty(0, np.int64)
    order = np.argsort(regions["source_start"])
    sources = owners(bounds, regions["source_start"][order])
    firsts = np.diff(sources, prepend=-1) > 0
    costs = lengths(regions)[order] + firsts * (bounds[sources + 1] - bounds[sources])

    def try_out(batch: slice) -> Mask:
        rows, frame = order[batch], Frame(bounds, np.unique(sources[batch]))
        here = frame.inward(regions.take(rows), [SOURCE_SIDE])
        return hold_up([excerpts[row] for row in rows], *fetch(frame.numbers), here, model)

    held = run_batches(try_out, batches(costs, _BATCH_WORDS), "")
    pairs = pair_keys(bounds, regions)[order]
    return np.setdiff1d(pairs, pairs[np.concatenate(held)])


def hold_up(
    excerpts: Sequence[str], sources: Sequence[str], words: Words, regions: Table, model: Model
) -> Mask:
    """Whether each excerpt has a passage from the source side of its region, in these `words`."""
    own = split_words(excerpts)
    noisy = np.flatnonzero(np.repeat(regions["weight"] > 0, np.diff(own.bounds)))
    own = replace(own, noise=Noise(noisy, np.zeros_like(noisy)))  # only a search reads the heads
    words, trials = words.followed_by(own), regions.copy()
    trials["pair"] = np.arange(len(trials))
    trials["start"], trials["end"] = (
        words.bounds[len(sources) : -1],
        words.bounds[len(sources) + 1 :],
    )
    found = align_all([*sources, *excerpts], words, trials[trials["start"] < trials["end"]], model)
    return np.isin(trials["pair"], found["pair"])
