"""The kernels that grade words, fit ends and measure evidence."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejalu.text.words import split_words
from dejalu.wording import ends, evidence
from dejalu.wording import grades as g
from dejalu.wording.alignment import whole_texts
from dejalu.wording.model import shipped_model
from tests.wording.strategies import inner_boxes


def plain_grades(words, box, own, other):
    stem, key = words["stem"].tolist(), words["key"].tolist()
    order = sorted(other, key=lambda place: (place < box["source_start"], place))
    grades, taken = dict.fromkeys(own, g.ABSENT), set()

    def phrase(at, place):
        steps = [0]
        for way in (-1, 1):
            step = way
            while (
                at + step in own and place + step in other and stem[at + step] == stem[place + step]
            ):
                steps.append(step)
                step += way
        if len(steps) >= 3:
            return g.SHORT_RUN + (len(steps) >= 5) + (len(steps) >= 10), steps
        near = {stem[n] for n in own if abs(n - at) <= g.NEARBY and key[n]} - {stem[at]}
        if near & {stem[n] for n in other if abs(n - place) <= g.NEARBY}:
            return g.NEAR, steps
        return (g.PHRASE if len(steps) > 1 else g.ABSENT), steps

    for at in own:
        places = [place for place in order if stem[place] == stem[at]][: g.PLACES]
        if places and key[at] and grades[at] < g.SHORT_RUN:
            place = max(places, key=lambda place: phrase(at, place)[0])
            grade, steps = phrase(at, place)
            for step in steps:
                if grade > grades[at + step]:
                    grades[at + step] = grade
                    taken.add(place + step)
    for at in sorted(own, key=lambda at: (at < box["start"], abs(at - box["start"]))):
        places = [place for place in order if stem[place] == stem[at]]
        if places and grades[at] == g.ABSENT:
            free = [place for place in places if place not in taken]
            grades[at] = g.LONE if free else g.SPENT
            taken.update(free[:1])
    return list(grades.values())


@given(inner_boxes(), st.integers(0, 9), st.integers(0, 9))
def test_grades_against_plain_python(case, reach, source_reach):
    words, whole, (box,) = case
    own, other = (
        range(max(whole[start], box[start] - more), min(whole[end], box[end] + more))
        for start, end, more in (
            ("start", "end", reach),
            ("source_start", "source_end", source_reach),
        )
    )
    grading = g.grading_for(case[2], 9)
    assert g.grade_words(words, box, reach, source_reach, grading) == (own.start, own.stop)
    assert grading.grades[: len(own)].tolist() == plain_grades(words, box, own, other)
    for at, grade, partner in zip(own, grading.grades, grading.partners, strict=False):
        assert grade == g.ABSENT or words[partner]["stem"] == words[at]["stem"]
    assert (grading.heads == -1).all()


@given(inner_boxes())
def test_fitted_span_scores_as_well_as_any_that_holds_it_or_an_end_of_it(case):
    words, _, boxes = case
    model, turn = shipped_model(), ends.Turn("rough_ends", 10, 5)
    weights = model.rough_ends
    grading, stem_counts, traits = ends.scratch_for(boxes, turn)
    low, high = ends.word_traits(words, boxes[0], 10, 5, grading, stem_counts, traits)
    scores = weights[traits[: high - low]].sum(axis=1)

    def score(start, end):
        gaps = ends.STARTS + ends.joint(words, start), ends.ENDS + ends.joint(words, end)
        return scores[start - low : end - low].sum() + weights[list(gaps)].sum()

    ((_, start, end, _, _, weight),) = ends.fit_ends(words, boxes, model, turn).tolist()
    assert start < boxes[0]["end"] and boxes[0]["start"] < end
    assert weight == pytest.approx(score(start, end))
    wider = (score(s, e) for s in range(low, start + 1) for e in range(end, high + 1))
    assert weight == pytest.approx(max(wider))


def test_measures_of_a_case_worked_by_hand():
    words = split_words(["Heron of otter sedge and silt moss", "heron of otter willow and moss"])
    own, other = evidence.measure(words.table, whole_texts(words, *np.array([[0], [1]]))).reshape(
        2, -1
    )
    assert own[evidence.LENGTH] == pytest.approx(math.log(7))
    assert own[evidence.IN_SHORT_RUNS] == pytest.approx(3 / 7)
    assert own[evidence.SHARED_KEYS] == pytest.approx(3 / 5)
    assert other[evidence.SHARED_KEYS] == pytest.approx(3 / 4)
    assert (own[evidence.IN_RUNS], own[evidence.IN_ORDER], own[evidence.WHOLE_SENTENCES]) == (
        0,
        1,
        2,
    )
    shared_bits = (words.table["rarity"][[0, 2, 6]].astype(int) - 3).sum()  # log2(6) is about 3
    assert own[evidence.SURPRISE] == pytest.approx(math.log(1 + shared_bits))


@given(inner_boxes())
def test_measures_against_plain_grades(case):
    words, _, (box,) = case
    own, other = range(box["start"], box["end"]), range(box["source_start"], box["source_end"])
    grades, keys = np.array(plain_grades(words, box, own, other)), words["key"][own]
    (row,) = evidence.measure(words, case[2])
    assert np.isfinite(row).all()
    assert row[evidence.IN_RUNS] == pytest.approx((grades >= g.RUN).mean())
    for column, counted in (
        (evidence.SHARED_KEYS, grades >= g.LONE),
        (evidence.SPENT_KEYS, grades == g.SPENT),
        (evidence.NEAR_KEYS, grades >= g.NEAR),
    ):
        assert row[column] == pytest.approx(counted[keys].sum() / max(keys.sum(), 1))
