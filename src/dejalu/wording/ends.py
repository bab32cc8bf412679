"""Moves the ends of a box to where the shared wording starts and stops.

Each word gets a learned score for lying inside the passage, and each gap between words a learned
score for being one of its ends. The best span is the one with the highest total.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import flipped, where
from dejalu.arrays.kernels import Floats, Ints, Row, Table, kernel
from dejalu.text.words import EDGE, GAPS
from dejalu.wording.grades import (
    GRADES,
    LONE,
    STEM_SLOTS,
    Grading,
    grade_words,
    grading_for,
    stem_slot,
)
from dejalu.wording.model import Model

# A word's score is the sum of one weight from each of four tables. They are indexed by its grade,
# by whether it recurs in the box, and by:
CHANCES = 10  # how unlikely the word is to be on the other side by chance
DENSITIES = 6  # how much of the box the other side accounts for
BALANCES = 8  # how long the box is beside the other side
_BY_CHANCE = 0
_BY_DENSITY = _BY_CHANCE + GRADES * 2 * CHANCES
_BY_BALANCE = _BY_DENSITY + GRADES * 2 * DENSITIES
_BY_COHESION = _BY_BALANCE + 2 * BALANCES
STARTS = _BY_COHESION + 4 * CHANCES
JOINTS = 4 * GAPS
ENDS = STARTS + JOINTS
WEIGHTS = ENDS + JOINTS
TRAITS = 4


class Turn(NamedTuple):
    """One fitting of one side."""

    weights: str  # their name in the model
    reach: int  # how many words beyond the box are looked at
    source_reach: int  # and how many on the other side
    least_score: float = -math.inf  # boxes that score less are given up, which only saves time


def fit_in_turn(words: Table, boxes: Table, model: Model, turns: Sequence[Turn]) -> Table:
    """Fit the first side against the source, then the source against the first side, and so on."""
    rested = np.zeros(len(boxes), np.int64)  # turns since each box last moved
    for number, turn in enumerate(turns):
        repeated = number >= 2 and turn == turns[number - 2]
        moving = rested < 2 if repeated else np.ones(len(boxes), bool)
        fitted = boxes.copy()
        fitted[moving] = fit_ends(words, where(boxes, moving), model, turn)
        still = (fitted["start"] == boxes["start"]) & (fitted["end"] == boxes["end"])
        kept = fitted["weight"] >= turn.least_score
        boxes, rested = flipped(where(fitted, kept)), ((rested + 1) * still)[kept]
    return flipped(boxes) if len(turns) % 2 else boxes


def fit_ends(words: Table, boxes: Table, model: Model, turn: Turn) -> Table:
    """The boxes with better ends on their first side. The weight is the new span's score."""
    fitted = boxes.copy()
    grading, stem_counts, traits = scratch_for(boxes, turn)
    weights, scores = getattr(model, turn.weights), np.empty(len(traits))
    _fit_ends(
        words, fitted, weights, turn.reach, turn.source_reach, grading, stem_counts, traits, scores
    )
    return fitted


def scratch_for(boxes: Table, turn: Turn) -> tuple[Grading, Ints, Ints]:
    grading = grading_for(boxes, max(turn.reach, turn.source_reach))
    traits = np.empty((len(grading.grades), TRAITS), np.int64)
    return grading, np.zeros(STEM_SLOTS, np.int32), traits


@kernel
def chance_bits(length: int) -> int:
    """What a word's rarity loses by having `length` places in which to turn up."""
    return int(math.log2(length) + 0.5)


@kernel
def joint(words: Table, at: int) -> int:
    """Class the gap before a word by its marks and by the words beside it: a sentence seldom
    ends on a very common word, and a common word with a capital starts one."""
    if words[at].gap == EDGE:
        return EDGE
    return int(words[at].gap + GAPS * (words[at].key + 2 * (words[at - 1].rarity <= 7)))


@kernel
def word_traits(
    words: Table,
    box: Row,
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
        stem_counts[stem_slot(words[at])] += 1
        keys += words[at].key
        shared += words[at].key & (grades[at - low] >= LONE)
    share = shared / max(keys, 1)
    density = (share > 0.3) + (share > 0.5) + (share > 0.65) + (share > 0.8) + (share > 0.93)
    source_length = box.source_end - box.source_start
    ratio = math.log2((box.end - box.start) / source_length)
    balance = (ratio > -2) + (ratio > -1) + (ratio > -0.5) + (ratio > -0.15)
    balance += (ratio > 0.15) + (ratio > 0.6) + (ratio > 2)
    lost_bits = chance_bits(source_length)

    for at in range(low, high):
        word, grade = words[at], grades[at - low]
        partner = partners[at - low]
        inside = (box.start <= at) & (at < box.end)  # with no branch to mispredict
        beyond = (grade > 0) & ((partner < box.source_start) | (partner >= box.source_end))
        chance = min(max(word.rarity - lost_bits + 1, 0), CHANCES - 1)
        recurs = stem_counts[stem_slot(word)] > inside
        rarity = min(max(word.rarity - 8, 0), CHANCES - 1)
        row = traits[at - low]
        row[0] = _BY_CHANCE + (grade * 2 + beyond) * CHANCES + chance
        row[1] = _BY_DENSITY + (grade * 2 + word.key) * DENSITIES + density
        row[2] = _BY_BALANCE + inside * BALANCES + balance
        row[3] = _BY_COHESION + (recurs * 2 + (grade > 0)) * CHANCES + rarity
    for at in range(box.start, box.end):
        stem_counts[stem_slot(words[at])] = 0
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
            if total + weights[STARTS + joint(words, at)] > best:
                best, box.start = total + weights[STARTS + joint(words, at)], at
        box.weight = best - scores[anchor - low]
        best, total = -math.inf, 0.0
        for at in range(anchor, high):
            total += scores[at - low]
            if total + weights[ENDS + joint(words, at + 1)] > best:
                best, box.end = total + weights[ENDS + joint(words, at + 1)], at + 1
        box.weight += best
