"""The small coincidences between two texts that passages grow from."""

import numpy as np

from dejalu.arrays.boxes import BOX, in_order, lengths, source_lengths
from dejalu.arrays.kernels import Ints, Table, collect, kernel
from dejalu.text.words import EDGE, FULL_MASS, mix

# A pair of words meets only its first few places in the source, which keeps the work linear.
PLACES = 6
SHORTEST_RUN = 8


def find_seeds(words: Table, regions: Table) -> Table:
    """Within each region, the pairs of key words, next to each other or with one between, that
    both sides have in either order. The weight is the mean rarity of the two."""
    room = 2 * int(max(lengths(regions).max(initial=0), source_lengths(regions).max(initial=0)))
    own, other = np.empty((2, room, 3), np.int64)
    heads, links = np.empty(8 * room + 8, np.int32), np.empty(room, np.int32)
    scratch = np.empty(room, np.int64), own, other, heads, links
    return in_order(
        collect(BOX, int(lengths(regions).sum()), _find_seeds, words, regions, *scratch)
    )


@kernel
def _table_mask(entries: int) -> int:
    """The index mask of a hash table that `entries` leave at most a quarter full."""
    size = 2
    while size < 4 * entries:
        size *= 2
    return size - 1


@kernel
def _word_pairs(words: Table, start: int, end: int, keys: Ints, pairs: Ints) -> int:
    """List a span's pairs as rows of hash, first position and second position."""
    count = listed = 0
    for at in range(start, end):
        keys[listed] = at  # with no branch to mispredict
        listed += words[at].key
    for second in range(1, listed):
        for first in range(max(second - 2, 0), second):
            stems = np.int64(words[keys[first]].stem) + np.int64(words[keys[second]].stem)
            pairs[count, 0] = mix(int(stems), 0)
            pairs[count, 1], pairs[count, 2] = keys[first], keys[second]
            count += 1
    return count


@kernel
def _find_seeds(
    words: Table, regions: Table, keys: Ints, own: Ints, other: Ints, heads: Ints, links: Ints,
    seeds: Table,
) -> int:  # fmt: skip
    count = 0
    for region in regions:
        listed = _word_pairs(words, region.source_start, region.source_end, keys, other)
        mask = _table_mask(listed)
        for slot in range(mask + 1):
            heads[slot] = -1
        for row in range(listed - 1, -1, -1):
            slot = other[row, 0] & mask
            while heads[slot] >= 0 and other[heads[slot], 0] != other[row, 0]:
                slot = (slot + 1) & mask
            links[row] = heads[slot]
            heads[slot] = row
        for row in range(_word_pairs(words, region.start, region.end, keys, own)):
            slot = own[row, 0] & mask
            while heads[slot] >= 0 and other[heads[slot], 0] != own[row, 0]:
                slot = (slot + 1) & mask
            found = heads[slot]
            for _ in range(PLACES):
                if found < 0:
                    break
                if count < len(seeds):
                    seed, first, second = seeds[count], words[own[row, 1]], words[own[row, 2]]
                    seed.pair = region.pair
                    seed.start, seed.end = own[row, 1], own[row, 2] + 1
                    seed.source_start, seed.source_end = other[found, 1], other[found, 2] + 1
                    seed.weight = (first.rarity + second.rarity) * first.mass / (2 * FULL_MASS)
                count += 1
                found = links[found]
    return count


def find_runs(words: Table, seeds: Table) -> Table:
    """Grow seeds into runs of the same words in the same order. The weight is a run's length in
    whole words. Each stretch of the first text keeps its longest run."""
    return in_order(collect(BOX, len(seeds) // 4, _find_runs, words, seeds))


@kernel
def _find_runs(words: Table, seeds: Table, runs: Table) -> int:
    count = 0
    pair = first_start = -1
    last_start = last_end = last_shift = 0
    for seed in seeds:
        if seed.pair != pair:
            pair, first_start, last_start, last_end = seed.pair, -1, 0, 0
        at, shift = seed.start, seed.source_start - seed.start
        rival = at == first_start  # another place for the words that began the last run
        # Inside the last run, only a seed that crosses its end can lead to something new.
        if at < last_end and (shift == last_shift or not (rival or seed.end > last_end)):
            continue
        if words[at].form != words[at + shift].form:
            continue
        start, end = at, at + 1
        while (
            start > last_start
            and max(words[start].gap, words[start + shift].gap) != EDGE
            and words[start - 1].form == words[start - 1 + shift].form
        ):
            start -= 1
        while (
            max(words[end].gap, words[end + shift].gap) != EDGE
            and words[end].form == words[end + shift].form
        ):
            end += 1
        mass = 0
        for position in range(start, end):
            mass += words[position].mass
        if mass < SHORTEST_RUN * FULL_MASS or end <= last_end:
            continue
        if start <= last_start and last_end:
            count -= 1  # it holds the last run whole
        if count < len(runs):
            run = runs[count]
            run.pair, run.start, run.end, run.weight = pair, start, end, mass / FULL_MASS
            run.source_start, run.source_end = start + shift, end + shift
        count += 1
        first_start, last_start, last_end, last_shift = at, start, end, shift
    return count
