"""Grades each word of a span by how well the span on the other side accounts for it."""

from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import lengths, source_lengths
from dejalu.arrays.kernels import Ints, Row, Table, kernel
from dejalu.text.words import FULL_MASS, widen

ABSENT = 0
SPENT = 1  # it is there, but other words already account for every instance
LONE = 2
PHRASE = 3  # one of two words in a row
NEAR = 4  # close to another key word, on both sides
SHORT_RUN = 5  # three or four words in a row
RUN = 6  # five to nine
LONG_RUN = 7
GRADES = 8

STEM_SLOTS = 1 << 14
PLACES = 8
NEARBY = 4


class Grading(NamedTuple):
    """Scratch space. `grades` and `partners` hold the outcome, counted from the span's start."""

    grades: Ints
    partners: Ints  # the position on the other side that each word was matched to
    # The other side's places, counted from its start, chained by `stem_slot`.
    heads: Ints
    links: Ints
    taken: Ints
    untaken: Ints  # by the head of a chain: all places before this one are taken


def grading_for(boxes: Table, reach: int) -> Grading:
    room = 2 * reach + int(max(lengths(boxes).max(initial=1), source_lengths(boxes).max(initial=1)))
    grades, partners, links, taken, untaken = np.empty((5, room), np.int32)
    return Grading(grades, partners, np.full(STEM_SLOTS, -1, np.int32), links, taken, untaken)


@kernel
def stem_slot(word: Row) -> int:
    return int(word.stem & (STEM_SLOTS - 1))


@kernel
def _share_a_neighbour(own: Table, at: int, other: Table, place: int, heads: Ints) -> bool:
    for near in range(max(0, at - NEARBY), min(len(own), at + NEARBY + 1)):
        word = own[near]
        if word.key & (heads[stem_slot(word)] >= 0) & (word.stem != own[at].stem):
            for there in range(max(0, place - NEARBY), min(len(other), place + NEARBY + 1)):
                if other[there].stem == word.stem:
                    return True
    return False


@kernel
def _claim_phrase(own: Table, at: int, other: Table, place: int, grading: Grading) -> None:
    """Give a key word, and the phrase around it, the best of its first few places."""
    best = best_before = best_after = best_place = tried = 0
    while place >= 0 and tried < PLACES and best < LONG_RUN:
        if other[place].stem == own[at].stem:
            tried += 1
            before, after, mass = 0, 1, np.int64(own[at].mass)
            room = min(at, place)
            while before < room and own[at - before - 1].stem == other[place - before - 1].stem:
                before += 1
                mass += own[at - before].mass
            room = min(len(own) - at, len(other) - place)
            while after < room and own[at + after].stem == other[place + after].stem:
                mass += own[at + after].mass
                after += 1
            if mass >= 3 * FULL_MASS:
                grade = SHORT_RUN + int(mass >= 5 * FULL_MASS) + int(mass >= 10 * FULL_MASS)
            elif best < NEAR and _share_a_neighbour(own, at, other, place, grading.heads):
                grade = NEAR
            else:
                grade = PHRASE if before + after > 1 else ABSENT
            if grade > best:
                best, best_before, best_after, best_place = grade, before, after, place
        place = grading.links[place]
    for step in range(-best_before, best_after):
        if best > grading.grades[at + step]:
            grading.grades[at + step] = best
            grading.partners[at + step] = best_place + step
            grading.taken[best_place + step] = True


@kernel
def _claim_word(own: Table, at: int, other: Table, head: int, grading: Grading) -> None:
    """Give a word the first of its places that is free."""
    links, taken = grading.links, grading.taken
    place = int(grading.untaken[head])
    while place >= 0 and taken[place]:
        place = links[place]
    grading.untaken[head] = place
    while place >= 0 and (taken[place] or other[place].stem != own[at].stem):
        place = links[place]
    if place >= 0:
        grading.grades[at], grading.partners[at], taken[place] = LONE, place, True
        return
    place = head
    while place >= 0 and other[place].stem != own[at].stem:
        place = links[place]
    if place >= 0:
        grading.grades[at], grading.partners[at] = SPENT, place


@kernel
def grade_words(
    words: Table, box: Row, reach: int, source_reach: int, grading: Grading
) -> tuple[int, int]:
    """Grade a box's words and `reach` more at each end, against its source and `source_reach` more.

    Returns the span that was graded.
    """
    grades, heads = grading.grades, grading.heads
    low, high = widen(words, box.start, box.end, reach)
    other_low, other_high = widen(words, box.source_start, box.source_end, source_reach)
    own, other = words[low:high], words[other_low:other_high]

    # Chained backwards and rotated, so that places in the box itself are tried first.
    for step in range(1, len(other) + 1):
        place = box.source_start - other_low - step
        if place < 0:
            place += len(other)
        grading.links[place] = heads[stem_slot(other[place])]
        heads[stem_slot(other[place])] = grading.untaken[place] = place
        grading.taken[place] = False
    for at in range(len(own)):
        grades[at] = ABSENT

    # Words in shared phrases claim their places first.
    for at in range(len(own)):
        head = heads[stem_slot(own[at])]
        if (head >= 0) & own[at].key & (grades[at] < SHORT_RUN):
            _claim_phrase(own, at, other, head, grading)
    # The rest share what is left, one to one, the box's own words first.
    for step in range(len(own)):
        at = box.start - low + step
        if at >= len(own):
            at = len(own) - 1 - step
        head = heads[stem_slot(own[at])]
        if (head >= 0) & (grades[at] == ABSENT):
            _claim_word(own, at, other, head, grading)

    for at in range(len(own)):
        grading.partners[at] += other_low
    for place in range(len(other)):
        heads[stem_slot(other[place])] = -1
    return low, high
