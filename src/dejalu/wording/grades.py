"""Grades each word of a span by how well the span on the other side accounts for it."""

from typing import NamedTuple

import numpy as np

from dejalu.kernels import Ints, Table, kernel
from dejalu.text.words import FULL_MASS, widen
from dejalu.wording.boxes import lengths, source_lengths
from dejalu.wording.seeds import table_mask

ABSENT = 0
SPENT = 1  # it is there, but other words already account for every instance
LONE = 2
PHRASE = 3  # one of two words in a row
NEAR = 4  # close to another key word, on both sides
SHORT_RUN = 5  # three or four words in a row
RUN = 6  # five to nine
LONG_RUN = 7
GRADES = 8

_PLACES = 8
_NEARBY = 4


class Grading(NamedTuple):
    """Scratch space. `grades` and `partners` hold the outcome, counted from the span's start."""

    grades: Ints
    partners: Ints  # the position on the other side that each word was matched to
    heads: Ints  # a hash table of the other side's stems: the first place of each
    links: Ints  # the next place of the same stem
    untaken: Ints  # by first place: where to look for a place that is still free
    taken: Ints


def grading_for(boxes: Table, reach: int) -> Grading:
    room = 2 * reach + int(max(lengths(boxes).max(initial=1), source_lengths(boxes).max(initial=1)))
    return Grading(*(np.empty(room * size, np.int32) for size in (1, 1, 4, 1, 1, 1)))


@kernel
def _slot(words: Table, heads: Ints, mask: int, stem: int) -> int:
    slot = stem & mask
    while heads[slot] >= 0 and words[heads[slot]].stem != stem:
        slot = (slot + 1) & mask
    return slot


@kernel
def _share_a_neighbour(
    words: Table, at: int, low: int, high: int, place: int, other_low: int, other_high: int
) -> bool:
    for own in range(max(low, at - _NEARBY), min(high, at + _NEARBY + 1)):
        if words[own].key and words[own].stem != words[at].stem:
            for other in range(max(other_low, place - _NEARBY), min(other_high, place + _NEARBY + 1)):
                if words[other].stem == words[own].stem:
                    return True
    return False


@kernel
def grade_words(
    words: Table, box: Table, reach: int, source_reach: int, grading: Grading
) -> tuple[int, int]:
    """Grade a box's words and `reach` more at each end, against its source and `source_reach` more.

    Returns the span that was graded.
    """
    grades, partners, heads, links, untaken, taken = grading
    low, high = widen(words, box.start, box.end, reach)
    other_low, other_high = widen(words, box.source_start, box.source_end, source_reach)

    mask = table_mask(other_high - other_low)
    for slot in range(mask + 1):
        heads[slot] = -1
    # Chained backwards and rotated, so that places in the box itself are tried first.
    for step in range(1, other_high - other_low + 1):
        place = box.source_start - step
        if place < other_low:
            place += other_high - other_low
        slot = _slot(words, heads, mask, words[place].stem)
        links[place - other_low] = heads[slot]
        heads[slot] = untaken[place - other_low] = place
        taken[place - other_low] = False
    for at in range(high - low):
        grades[at] = ABSENT

    # Words in shared phrases claim their places first.
    for at in range(low, high):
        if not words[at].key or grades[at - low] >= SHORT_RUN:
            continue
        place = heads[_slot(words, heads, mask, words[at].stem)]
        best = best_before = best_after = best_place = 0
        for _ in range(_PLACES):
            if place < 0 or best == LONG_RUN:
                break
            before, after, mass = 0, 1, np.int64(words[at].mass)
            room = min(at - low, place - other_low)
            while before < room and words[at - before - 1].stem == words[place - before - 1].stem:
                before += 1
                mass += words[at - before].mass
            room = min(high - at, other_high - place)
            while after < room and words[at + after].stem == words[place + after].stem:
                mass += words[at + after].mass
                after += 1
            if mass >= 3 * FULL_MASS:
                grade = SHORT_RUN + (mass >= 5 * FULL_MASS) + (mass >= 10 * FULL_MASS)
            elif best < NEAR and _share_a_neighbour(
                words, at, low, high, place, other_low, other_high
            ):
                grade = NEAR
            else:
                grade = PHRASE if before + after > 1 else ABSENT
            if grade > best:
                best, best_before, best_after, best_place = grade, before, after, place
            place = links[place - other_low]
        for step in range(-best_before, best_after):
            if best > grades[at + step - low]:
                grades[at + step - low] = best
                partners[at + step - low] = best_place + step
                taken[best_place + step - other_low] = True

    # The rest share what is left, one to one, the box's own words first.
    for step in range(high - low):
        at = box.start + step
        if at >= high:
            at = high - 1 - step
        if grades[at - low] != ABSENT:
            continue
        head = heads[_slot(words, heads, mask, words[at].stem)]
        if head < 0:
            continue
        place = untaken[head - other_low]
        while place >= 0 and taken[place - other_low]:
            place = links[place - other_low]
        untaken[head - other_low] = place
        if place < 0:
            grades[at - low], partners[at - low] = SPENT, head
        else:
            grades[at - low], partners[at - low] = LONE, place
            taken[place - other_low] = True
    return low, high
