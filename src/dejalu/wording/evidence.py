"""Measures the evidence that a box is reuse, for the classifiers to weigh."""

import math

import numpy as np

from dejalu.kernels import Floats, Table, kernel
from dejalu.text.words import (
    ABBREVIATION,
    BEFORE_CAPITAL,
    CLAUSE_BEFORE_CAPITAL,
    FULL_MASS,
    LINE,
)
from dejalu.wording.boxes import flipped
from dejalu.wording.ends import chance_bits
from dejalu.wording.grades import (
    LONE,
    LONG_RUN,
    NEAR,
    RUN,
    SHORT_RUN,
    SPENT,
    Grading,
    grade_words,
    grading_for,
)

# Columns, for one side. Shares run from 0 to 1; amounts are logarithms.
LENGTH = 0
SHARED_KEYS = 1
SPENT_KEYS = 2
NEAR_KEYS = 3
IN_SHORT_RUNS = 4
IN_RUNS = 5
IN_LONG_RUNS = 6
SURPRISE = 7  # bits by which the shared words beat chance
PHRASE_SURPRISE = 8  # the same, for those in shared phrases
MISSING_SURPRISE = 9
IN_ORDER = 10
NAMES = 11  # of the surprise, how much is capitalised: any two texts on a topic share its names
AROUND = 12  # how much the words around the box share with the other side
WHOLE_SENTENCES = 13
SHARED_BESIDE_RUNS = 14  # of the key words outside long runs, the share that is shared
MEASURES = 15

_CONTEXT = 40


def measure(words: Table, boxes: Table) -> Floats:
    """One row for each box: the measures of its first side, then those of its source."""
    measures = np.empty((2, len(boxes), MEASURES))
    grading = grading_for(boxes, _CONTEXT)
    _measure(words, boxes, grading, measures[0])
    _measure(words, flipped(boxes), grading, measures[1])
    return np.hstack(measures)


@kernel
def _measure(words: Table, boxes: Table, grading: Grading, measures: Floats) -> None:
    for index in range(len(boxes)):
        box = boxes[index]
        low, high = grade_words(words, box, _CONTEXT, 0, grading)
        lost_bits = chance_bits(box.source_end - box.source_start)
        mass = keys = shared = spent = near = short_runs = runs = long_runs = long_run_keys = 0
        around = shared_around = ordered = previous = 0
        surprise = phrase_surprise = missing = names = 0.0
        for at in range(low, high):
            word, grade = words[at], grading.grades[at - low]
            if not box.start <= at < box.end:
                around += word.key
                shared_around += word.key and grade >= SPENT
                continue
            mass += word.mass
            short_runs += grade >= SHORT_RUN
            runs += grade >= RUN
            long_runs += grade >= LONG_RUN
            if not word.key:
                continue
            keys += 1
            spent += grade == SPENT
            long_run_keys += grade == LONG_RUN
            bits = max(word.rarity - lost_bits, 1) * word.mass / FULL_MASS
            if grade < LONE:
                missing += bits
                continue
            shared += 1
            surprise += bits
            if word.gap in (BEFORE_CAPITAL, CLAUSE_BEFORE_CAPITAL, ABBREVIATION):
                names += bits
            if grade >= NEAR:
                near += 1
                phrase_surprise += bits
            ordered += 0 < grading.partners[at - low] - previous < 12
            previous = grading.partners[at - low]

        row, length = measures[index], box.end - box.start
        row[LENGTH] = math.log(mass / FULL_MASS)
        row[SHARED_KEYS] = shared / max(keys, 1)
        row[SPENT_KEYS] = spent / max(keys, 1)
        row[NEAR_KEYS] = near / max(keys, 1)
        row[IN_SHORT_RUNS] = short_runs / length
        row[IN_RUNS] = runs / length
        row[IN_LONG_RUNS] = long_runs / length
        row[SURPRISE] = math.log(1 + surprise)
        row[PHRASE_SURPRISE] = math.log(1 + phrase_surprise)
        row[MISSING_SURPRISE] = math.log(1 + missing)
        row[IN_ORDER] = ordered / max(shared - 1, 1)
        row[NAMES] = names / max(surprise, 1.0)
        row[AROUND] = (shared_around + 1) / (around + 10)
        row[WHOLE_SENTENCES] = (words[box.start].gap >= LINE) + (words[box.end].gap >= LINE)
        row[SHARED_BESIDE_RUNS] = (shared - long_run_keys) / (keys - long_run_keys + 1)
