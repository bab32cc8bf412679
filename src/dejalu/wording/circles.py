"""Keeps texts that may not match each other from filling all the places of a crowded fingerprint.

Such texts form a circle: the issues of one newspaper, say. A crowded fingerprint is found in the
texts that `Crowding` keeps, and also in the first text of each of the first few circles that have
it. So the first `limit + 1` texts and those few are all that one needs to know of it.
"""

import numpy as np

from dejalu.arrays.boxes import where
from dejalu.arrays.frames import owners
from dejalu.arrays.kernels import Ints, Mask, Table
from dejalu.text.words import Words
from dejalu.wording.candidates import Crowding
from dejalu.wording.index import POSITION_BITS, POSITION_MASK, Index, with_postings
from dejalu.wording.leads import CLEAR_HITS, best_leads

CIRCLES_KEPT = 3


def across_circles(index: Index, crowding: Crowding, circles: Ints) -> tuple[Index, Crowding]:
    """The index with that rule applied, and the crowding with which to search it. `circles` has a
    number for each text, from 0."""
    if np.bincount(circles).max() == 1:
        return index, crowding
    keys = index.postings >> POSITION_BITS
    later = keys[crowding.limit :]
    places = np.flatnonzero(np.isin(keys, later[later == keys[: len(later)]]))
    prints = np.unique(index.fingerprints()[places], return_inverse=True)[1]
    texts = owners(index.bounds, index.postings[places] & POSITION_MASK)
    holders, holder_at = np.unique(prints << 32 | texts, return_inverse=True)
    kept = np.ones(len(keys), bool)
    kept[places] = are_found(holders >> 32, circles[holders & 0xFFFFFFFF], crowding)[holder_at]
    return with_postings(index, kept), once_applied(crowding)


def telling(prints: Ints, circles: Ints, crowding: Crowding) -> Mask:
    """The items, as in `are_found`, without which the rule would come out otherwise."""
    return are_found(prints, circles, Crowding(crowding.limit + 1, crowding.limit + 1))


def once_applied(crowding: Crowding) -> Crowding:
    """With which a search finds all the texts that the rule has left."""
    return Crowding(crowding.limit + CIRCLES_KEPT, crowding.limit + CIRCLES_KEPT)


def are_found(prints: Ints, circles: Ints, crowding: Crowding) -> Mask:
    """There is an item for each text that has a fingerprint, by fingerprint and then by text."""
    found: Mask = (np.bincount(prints)[prints] <= crowding.limit) | (_turns(prints) < crowding.kept)
    firsts = np.sort(np.unique(prints << 32 | circles, return_index=True)[1])
    found[firsts[_turns(prints[firsts]) < CIRCLES_KEPT]] = True
    return found


def _turns(ordered: Ints) -> Ints:
    """How many equal items come before each."""
    return np.asarray(np.arange(len(ordered)) - ordered.searchsorted(ordered))


def class_leads(words: Words, clusters: Table, others: Ints, apart: Mask) -> Table:
    """The best of the clusters of some submissions in the texts `others`, of which those that are
    `apart` are in another circle. Their number grows with a class, not with its square."""
    clusters["pair"] = others
    return best_leads(words, where(clusters, apart), CLEAR_HITS)
