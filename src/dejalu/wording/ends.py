"""Moves the ends of a box to where the shared wording starts and stops.

Each word gets a learned score for lying inside the passage, and each gap between words a learned
score for being one of its ends. The best span is the one with the highest total.
"""

import math
from typing import NamedTuple

import numpy as np

from dejalu.kernels import Floats, Ints, Table, kernel
from dejalu.text.words import GAPS
from dejalu.wording.boxes import flipped
from dejalu.wording.grades import GRADES, LONE, Grading, grade_words, grading_for
from dejalu.wording.model import Model

# A word's score is the sum of one weight from each of four tables. They are indexed by:
CHANCES = 10  # how unlikely the word is to be on the other side by chance
DENSITIES = 6  # how much of the box the other side accounts for
BALANCES = 8  # how long the box is beside the other side
_BY_CHANCE = 0
_BY_DENSITY = _BY_CHANCE + GRADES * 2 * CHANCES
_BY_BALANCE = _BY_DENSITY + GRADES * 2 * DENSITIES
_BY_COHESION = _BY_BALANCE + 2 * BALANCES
STARTS = _BY_COHESION + 4 * CHANCES
ENDS = STARTS + GAPS
WEIGHTS = ENDS + GAPS
TRAITS = 4

STEM_SLOTS = 1 << 15


class Reach(NamedTuple):
    """How many words beyond a box are looked at, on the side being fitted and on the other."""

    own: int
    other: int


# The name of the model's weights to use, and the reach.
Turn = tuple[str, Reach]


def fit_in_turn(words: Table, boxes: Table, model: Model, turns: tuple[Turn, ...]) -> Table:
    """Fit the first side against the source, then the source against the first side, and so on."""
    for name, reach in turns:
        boxes = flipped(fit_ends(words, boxes, getattr(model, name), reach))
    return flipped(boxes) if len(turns) % 2 else boxes


def fit_ends(words: Table, boxes: Table, weights: Floats, reach: Reach) -> Table:
    """The boxes with better ends on their first side."""
    fitted = boxes.copy()
    grading, stem_counts, traits = scratch_for(boxes, reach)
    scores = np.empty(len(traits))
    _fit_ends(words, fitted, weights, *reach, grading, stem_counts, traits, scores)
    return fitted


def scratch_for(boxes: Table, reach: Reach) -> tuple[Grading, Ints, Ints]:
    grading = grading_for(boxes, max(reach))
    traits = np.empty((len(grading.grades), TRAITS), np.int64)
    return grading, np.zeros(STEM_SLOTS, np.int32), traits


@kernel
def chance_bits(length: int) -> int:
    """What a word's rarity loses by having `length` places in which to turn up."""
    return int(math.log2(length) + 0.5)


@kernel
def word_traits(
    words: Table,
    box: Table,
    reach: int,
    source_reach: int,
    grading: Grading,
    stem_counts: Ints,
    traits: Ints,
) -> tuple[int, int]:
    """Fill `traits` with the indices of each word's weights. Returns the span that they cover."""
    low, high = grade_words(words, box, reach, source_reach, grading)
    grades, partners = grading.grades, grading.partners
    keys = shared = 0
    for at in range(box.start, box.end):
        stem_counts[words[at].stem & (STEM_SLOTS - 1)] += 1
        keys += words[at].key
        shared += words[at].key and grades[at - low] >= LONE
    share = shared / max(keys, 1)
    density = (share > 0.3) + (share > 0.5) + (share > 0.65) + (share > 0.8) + (share > 0.93)
    source_length = box.source_end - box.source_start
    ratio = math.log2((box.end - box.start) / source_length)
    balance = (ratio > -2) + (ratio > -1) + (ratio > -0.5) + (ratio > -0.15)
    balance += (ratio > 0.15) + (ratio > 0.6) + (ratio > 2)
    lost_bits = chance_bits(source_length)

    for at in range(low, high):
        word, grade = words[at], grades[at - low]
        inside = box.start <= at < box.end
        beyond = grade > 0 and not box.source_start <= partners[at - low] < box.source_end
        chance = min(max(word.rarity - lost_bits + 1, 0), CHANCES - 1)
        recurs = stem_counts[word.stem & (STEM_SLOTS - 1)] > inside
        rarity = min(max(word.rarity - 8, 0), CHANCES - 1)
        row = traits[at - low]
        row[0] = _BY_CHANCE + (grade * 2 + beyond) * CHANCES + chance
        row[1] = _BY_DENSITY + (grade * 2 + word.key) * DENSITIES + density
        row[2] = _BY_BALANCE + inside * BALANCES + balance
        row[3] = _BY_COHESION + (recurs * 2 + (grade > 0)) * CHANCES + rarity
    for at in range(box.start, box.end):
        stem_counts[words[at].stem & (STEM_SLOTS - 1)] = 0
    return low, high


@kernel
def _fit_ends(
    words: Table,
    boxes: Table,
    weights: Floats,
    reach: int,
    source_reach: int,
    grading: Grading,
    stem_counts: Ints,
    traits: Ints,
    scores: Floats,
) -> None:
    for box in boxes:
        low, high = word_traits(words, box, reach, source_reach, grading, stem_counts, traits)
        for at in range(high - low):
            scores[at] = 0.0
            for trait in range(TRAITS):
                scores[at] += weights[traits[at, trait]]

        # The new span must keep the middle of the box's best stretch, or it could drift away.
        anchor, stretch_start = box.start, box.start
        best, total = -math.inf, 0.0
        for at in range(box.start, box.end):
            if total < 0:
                total, stretch_start = 0.0, at
            total += scores[at - low]
            if total > best:
                best, anchor = total, (stretch_start + at) // 2

        best, total = -math.inf, 0.0
        for at in range(anchor, low - 1, -1):
            total += scores[at - low]
            if total + weights[STARTS + words[at].gap] > best:
                best, box.start = total + weights[STARTS + words[at].gap], at
        best, total = -math.inf, 0.0
        for at in range(anchor, high):
            total += scores[at - low]
            if total + weights[ENDS + words[at + 1].gap] > best:
                best, box.end = total + weights[ENDS + words[at + 1].gap], at + 1
