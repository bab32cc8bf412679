"""The fingerprint index: where each triple of neighbouring key words occurs, in any order."""

from typing import NamedTuple

import numpy as np

from dejalu.kernels import Ints, Table, kernel
from dejalu.text.words import EDGE, Words, mix

KEY_BITS = 31
POSITION_BITS = 32
POSITION_MASK = (1 << POSITION_BITS) - 1
_PLACES_IN_A_TEXT = 3


class Crowding(NamedTuple):
    """A fingerprint that is in more than `limit` texts is kept for the first `kept` of them.

    It is never dropped: a passage that everyone copied must still be found.
    """

    limit: int
    kept: int


class Index(NamedTuple):
    postings: Ints  # sorted; the fingerprint above the position of its first word
    buckets: Ints  # where the postings with each value of the top bits start
    shift: int  # from a fingerprint to its bucket


def build_index(words: Words, texts: range, crowding: Crowding) -> Index:
    start, end = words.bounds[texts.start], words.bounds[texts.stop]
    postings = np.empty(end - start, np.int64)
    postings = postings[: _list_postings(words.table, start, end, postings)]
    postings.sort()
    postings = postings[: _thin(postings, words.bounds, *crowding)]
    bits = (len(postings) // 2).bit_length()
    shift = KEY_BITS - bits
    sizes = np.bincount(postings >> (POSITION_BITS + shift), minlength=1 << bits)
    return Index(postings, np.append(0, np.cumsum(sizes)).astype(np.int32), shift)


@kernel
def fingerprint(words: Table, first: int, second: int, third: int) -> int:
    stems = np.int64(words[first].stem) + np.int64(words[second].stem) + np.int64(words[third].stem)
    return mix(int(stems), 0) & ((1 << KEY_BITS) - 1)


@kernel
def text_at(bounds: Ints, position: int) -> int:
    low, high = 0, len(bounds) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if bounds[middle] <= position:
            low = middle
        else:
            high = middle
    return low


@kernel
def _list_postings(words: Table, start: int, end: int, postings: Ints) -> int:
    count = 0
    first = second = -1
    for at in range(start, end):
        if words[at].gap == EDGE:
            first = second = -1
        if words[at].key:
            if first >= 0:
                postings[count] = fingerprint(words, first, second, at) << POSITION_BITS | first
                count += 1
            first, second = second, at
    return count


@kernel
def _thin(postings: Ints, bounds: Ints, limit: int, kept: int) -> int:
    """Bound the postings of each fingerprint, in place, so that a search takes linear time."""
    count = at = 0
    while at < len(postings):
        key = postings[at] >> POSITION_BITS
        texts = places = text_end = 0
        after_kept = count
        while at < len(postings) and postings[at] >> POSITION_BITS == key:
            position = postings[at] & POSITION_MASK
            if position >= text_end:
                texts, places = texts + 1, 0
                if at + 1 < len(postings) and postings[at + 1] >> POSITION_BITS == key:
                    text_end = bounds[text_at(bounds, position) + 1]
            if places < _PLACES_IN_A_TEXT and texts <= limit:
                postings[count] = postings[at]
                count += 1
                places += 1
            if texts <= kept:
                after_kept = count
            at += 1
        if texts > limit:
            count = after_kept
    return count
