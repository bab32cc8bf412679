import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejalu.annotation import Annotation
from dejalu.evaluation.measures import evaluate


def at(start, end, source_start, source_end, source="s"):
    return Annotation("d", start, end, source, source_start, source_end)


def test_a_case_worked_by_hand():
    cases = [at(0, 100, 0, 100), at(200, 210, 200, 210)]
    found = [at(0, 50, 0, 50), at(50, 150, 50, 150), at(300, 350, 300, 350)]
    result = evaluate(cases, found)
    assert (result.macro.precision, result.macro.recall, result.macro.granularity) == (0.5, 0.5, 2)
    assert result.macro.plagdet == pytest.approx(0.5 / math.log2(3))
    assert (result.micro.precision, result.micro.recall) == pytest.approx((200 / 400, 200 / 220))


@pytest.mark.parametrize("miss", [at(0, 9, 9, 20), at(9, 20, 0, 9), at(0, 9, 0, 9, "other")])
def test_a_detection_must_overlap_on_both_sides(miss):
    assert evaluate([at(0, 9, 0, 9)], [miss]).macro.plagdet == 0


def test_a_long_detection_reaches_past_the_short_ones_inside_it():
    found = [at(0, 100, 0, 100), at(10, 20, 10, 20), at(30, 40, 30, 40), at(90, 95, 90, 95)]
    result = evaluate([at(80, 90, 80, 90)], found).macro
    assert (result.recall, result.granularity) == (1, 1)


def test_finding_nothing_is_only_right_where_there_is_nothing():
    assert evaluate([], []).macro.plagdet == 1
    assert evaluate([at(0, 1, 0, 1)], []).macro.plagdet == 0
    assert evaluate([], [at(0, 1, 0, 1)]).micro.plagdet == 0


spans = st.tuples(st.integers(0, 20), st.integers(1, 9)).map(lambda s: (s[0], s[0] + s[1]))
annotations = st.sets(
    st.builds(lambda a, b, source: at(*a, *b, source), spans, spans, st.sampled_from("st")),
    min_size=1,
    max_size=5,
)


@given(annotations, annotations)
def test_recall_against_sets_of_characters(cases, found):
    def sides(a):
        return {("d", n) for n in range(*a[1:3])}, {(a.source, n) for n in range(*a[4:])}

    whole, detected = [], []
    for own, other in map(sides, cases):
        parts = [(own & a, other & b) for a, b in map(sides, found)]
        whole.append(own | other)
        detected.append(set().union(*(a | b for a, b in parts if a and b)))
    result = evaluate(cases, found)
    shares = [len(d) / len(w) for d, w in zip(detected, whole, strict=True)]
    assert result.macro.recall == pytest.approx(sum(shares) / len(shares))
    assert result.micro.recall == len(set().union(*detected)) / len(set().union(*whole))
    assert evaluate(found, cases).macro.precision == pytest.approx(result.macro.recall)
