"""A passage is a box of words that a stage accepts as reuse. Its weight is its confidence."""

from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import BOX, flipped, lengths, source_lengths
from dejalu.arrays.frames import pair_keys
from dejalu.arrays.kernels import Ints, Mask, Table
from dejalu.text.words import Words

PASSAGE = np.dtype([*BOX.descr, ("kind", np.int64)])
NO_PASSAGES = np.empty(0, PASSAGE)
VERBATIM, EDITED, REWORDED, TRANSLATED, SUMMARISED = range(5)
SUMMARISED_THERE = 5  # a summary, seen from the side that it sums up

_SHORTEST_SUMMARY = 30
_LEAST_RATIO = 2


class Found(NamedTuple):
    """Passages, and what the meaning stage knows of the sentences in those that are not exact."""

    passages: Table
    close: Table = NO_PASSAGES  # runs of sentences that keep the other side's wording
    pairs: Table = NO_PASSAGES  # sentences that answer to each other


def as_passages(boxes: Table, kinds: Ints | int) -> Table:
    passages = np.empty(len(boxes), PASSAGE)
    passages[list(BOX.names or ())] = boxes
    passages["kind"] = kinds
    return passages


def as_boxes(passages: Table) -> Table:
    return passages[list(BOX.names or ())].astype(BOX)


def mirrored(passages: Table) -> Table:
    """The same passages, seen from their other side."""
    mirror = flipped(passages)
    mirror["kind"][passages["kind"] == SUMMARISED] = SUMMARISED_THERE
    mirror["kind"][passages["kind"] == SUMMARISED_THERE] = SUMMARISED
    return mirror


def is_condensed(boxes: Table) -> Mask:
    size = lengths(boxes)
    return (size >= _SHORTEST_SUMMARY) & (source_lengths(boxes) >= _LEAST_RATIO * size)


def touch_noise(words: Words, boxes: Table) -> Mask:
    """Which boxes have a noisy word on either side."""
    own, other = (words.noise.count_in(s["start"], s["end"]) for s in (boxes, flipped(boxes)))
    return np.asarray(own + other > 0)


def number_pairs(words: Words, *tables: Table) -> list[Ints]:
    """For each table of boxes of words, numbers that are the same for the same two texts."""
    keys = [pair_keys(words.bounds, boxes) for boxes in tables]
    numbers = np.unique(np.concatenate(keys), return_inverse=True)[1]
    return np.split(numbers, np.cumsum([len(boxes) for boxes in tables[:-1]], dtype=int))
