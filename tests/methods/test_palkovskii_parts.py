"""Each step on a case worked out by hand, and the kernels against plain references."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from dejalu.arrays.boxes import BOX
from dejalu.methods.palkovskii import evidence as gathering
from dejalu.methods.palkovskii.analysis import analyse
from dejalu.methods.palkovskii.ellipses import Ellipse, clusters
from dejalu.methods.palkovskii.evidence import Evidence
from dejalu.methods.palkovskii.ngrams import (
    MOST_REPEATS,
    POINT,
    Kind,
    NGrams,
    _stable_order,
    shared,
)
from dejalu.methods.palkovskii.parameters import Preset
from dejalu.methods.palkovskii.shapes import shapes
from tests.samples import prose

ONES = np.ones((len(Kind), MOST_REPEATS + 1))


def evidence_of(document, source):
    return Evidence.of([("d", "s")], {"d": document}, {"s": source})


def matches(document, source, kind):
    evidence = evidence_of(document, source)
    found = evidence.annotations(evidence.points[evidence.points["kind"] == kind])
    return [(document[a.start : a.end], source[a.source_start : a.source_end]) for a in found]


def points_at(places):
    """From (pair, x, y, kind)."""
    return np.array([(p, x, x + 1, y, y + 1, k, 1) for p, x, y, k in sorted(places)], POINT)


@pytest.mark.parametrize(
    ("kind", "document", "source", "expected"),
    [
        (Kind.REGULAR, "so the CAFÉ, was shut", "the cafe was shut then", [("the CAFÉ, was shut", "the cafe was shut")]),
        (Kind.REGULAR, "the cafe was shut", "shut was the cafe", []),
        (Kind.STOP_WORD, "the cat of a king is on the mat", "the dog of a duke is on the rug", [("the cat of a king is on the", "the dog of a duke is on the")]),
        (Kind.FREQUENT_WORD, "the yak and the gnu of the zoo is in the", "the elk and the emu of the fen is in the", [("the yak and the gnu of the zoo is in the", "the elk and the emu of the fen is in the")]),
        (Kind.NAMED_ENTITY, "Then came Ada Byron, Paris bound.", "Then we met Ada Byron in Rome.", [("Ada Byron", "Ada Byron")]),
        (Kind.CONTEXTUAL, "otters hunted the eels", "eels are hunting an otter", [("otters hunted the eels", "eels are hunting an otter")]),
        (Kind.CONTEXTUAL, "Otters hunt. Eels too.", "otters hunt eels", []),
        (Kind.SURROUNDING, "Otters hunt. Eels too.", "otters hunt eels", [("Otters hunt. Eels", "otters hunt eels")]),
        (Kind.SURROUNDING, "otters hunt slimy eels", "otters hunt eels", [("otters hunt slimy eels", "otters hunt eels")]),
        (Kind.ODD_EVEN, "otters gladly hunt slimy eels", "otters rarely hunt large eels", [("otters gladly hunt slimy eels", "otters rarely hunt large eels")]),
        (Kind.DELETION, "otters hunt eels", "eels fear otters", [("otters hunt eels", "eels fear otters")]),
    ],
)  # fmt: skip
def test_each_kind_of_ngram(kind, document, source, expected):
    assert matches(document, source, kind) == expected


def test_stop_word_ngrams_have_two_lengths():
    found = matches("of a yak in the to be or not", "of a gnu in the to be or not", Kind.STOP_WORD)
    assert Counter(len(own.replace("yak", "").split()) for own, _ in found) == {6: 3, 8: 1}


@given(*[st.lists(st.integers(0, 3), max_size=40)] * 2)
def test_matching_agrees_with_a_plain_join(own, other):
    def as_ngrams(hashes):
        order = np.argsort(hashes, kind="stable")
        return NGrams(np.array(hashes, int)[order], order, order + 1, np.zeros(len(order), "u1"))

    expected = []
    for x, value in enumerate(own):
        partners = [y for y, theirs in enumerate(other) if theirs == value]
        repeats = min(max(own.count(value), len(partners)), MOST_REPEATS)
        if len(partners) > MOST_REPEATS:
            partners = [partners[own[:x].count(value) % len(partners)]]
        expected += [(x, y, repeats) for y in partners]
    points = shared(0, as_ngrams(own), as_ngrams(other))
    assert points[["start", "source_start", "repeats"]].tolist() == expected


def test_the_cosine_of_two_sentences():
    # Of three sentences, "otter" is in all, "hunt" in two, and "eel" and "crab" in one each.
    otter, hunt, single = math.log(2), math.log(2.5), math.log(4)
    cosine = (otter**2 + hunt**2) / (otter**2 + hunt**2 + single**2)
    (box,) = evidence_of("Otters hunt eels.", "Otters sleep. The otter hunted crabs.").sentences
    assert box.tolist() == (0, 0, 3, 5, 9, pytest.approx(cosine))


def test_the_ellipse_reaches_along_its_angle_only():
    # (7, 7) is 9.9 from the origin, along the diagonal; (7, 2) is 3.5 off it.
    points = points_at([(0, 0, 0, 0), (0, 7, 7, 0), (0, 7, 2, 0)])
    boxes = clusters(points, ONES, Ellipse(10, 2, 45))
    assert boxes.tolist() == [(0, 0, 8, 0, 8, 2), (0, 7, 8, 2, 3, 1)]


@given(
    st.lists(st.tuples(st.integers(0, 1), st.integers(0, 25), st.integers(0, 25), st.integers(0, 2)), min_size=1, max_size=60),
    st.builds(Ellipse, st.sampled_from([2.13, 7.31]), st.sampled_from([1.17, 3.37]), st.integers(40, 88)),
)  # fmt: skip
def test_clusters_are_the_connected_components(places, ellipse):
    weights = ONES * np.arange(len(Kind))[:, None]  # so the first kind is off
    live = [place for place in places if place[3]]
    turn = np.exp(-1j * math.radians(ellipse.angle))
    linked = np.zeros((len(live), len(live)))
    for (i, a), (j, b) in product(enumerate(live), repeat=2):
        step = complex(a[1] - b[1], a[2] - b[2]) * turn
        inside = math.hypot(step.real / ellipse.along, step.imag / ellipse.across) <= 1
        linked[i, j] = inside and a[0] == b[0]
    count, labels = connected_components(linked)
    expected = []
    for label in range(count):
        pair, x, y, weight = np.array(live)[labels == label].T
        expected.append((pair[0], x.min(), x.max() + 1, y.min(), y.max() + 1, weight.sum()))
    assert sorted(clusters(points_at(places), weights, ellipse).tolist()) == sorted(expected)


def test_the_shape_of_a_cluster():
    # Three on the diagonal, one that steps back far below it, and two outside the box.
    places = [(10, 30), (12, 32), (13, 33), (28, 31), (15, 70), (30, 35)]
    points = points_at([(0, x, y, 0) for x, y in places])
    (shape,) = shapes(np.array([(0, 10, 30, 30, 50, 0)], BOX), points, np.array([0, 6]), ONES)
    assert shape.tolist() == (4, 4, 0.75, 0.75, 0.75, 0.3)


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 12), st.integers(0, 12), st.just(0))), st.integers(0, 1), st.integers(0, 9))  # fmt: skip
def test_a_shape_counts_the_points_in_its_box(places, pair, corner):
    points = points_at(places)
    box = np.array([(pair, corner, corner + 4, 2, 9, 0)], BOX)
    (shape,) = shapes(box, points, points["pair"].searchsorted([0, 1, 2]), ONES)
    inside = [x for p, x, y, _ in places if p == pair and corner <= x < corner + 4 and 2 <= y < 9]
    assert (shape["count"], shape["spread"]) == (len(inside), len(set(inside)) / 4)


FIRST, SECOND = prose("first", 60), prose("second", 60)
EXACT = Preset(
    stop_word=0, frequent_word=0, along=8, across=2, gap=0, source_gap=0, sentence_reach=0
)


@pytest.mark.parametrize(
    ("changes", "lengths"),
    [
        ({}, [60, 60]),
        ({"gap": 40}, [60, 60]),
        ({"gap": 40, "source_gap": 10}, [160]),
        ({"gap": 40, "source_gap": 10, "least_slope": 0.9}, []),
        ({"gap": 40, "source_gap": 10, "least_spread": 0.9}, []),
        ({"least_characters": 600}, []),
    ],
)
def test_merges_and_filters(changes, lengths):
    evidence = evidence_of(f"{FIRST} {'Zig ' * 39}zig. {SECOND}", f"{FIRST} {'Zag ' * 9}zag. {SECOND}")  # fmt: skip
    boxes = analyse(evidence, replace(EXACT, **changes)).boxes
    assert (boxes["end"] - boxes["start"]).tolist() == lengths


def test_halves_in_the_wrong_order_are_off_the_diagonal():
    evidence = evidence_of(f"{FIRST} {SECOND}", f"{SECOND} {FIRST}")
    assert len(analyse(evidence, replace(EXACT, least_diagonal=0)).boxes) == 1
    assert len(analyse(evidence, replace(EXACT, least_diagonal=0.5)).boxes) == 0


def test_clusters_in_one_column_give_one():
    evidence = evidence_of(FIRST, f"{FIRST} {SECOND} {FIRST}")
    assert len(analyse(evidence, EXACT).boxes) == 1


def test_similar_sentences_make_a_cluster_without_ngrams():
    preset = replace(EXACT, **{kind.name.lower(): 0 for kind in Kind}, least_weight=0, least_spread=0, least_diagonal=0)  # fmt: skip
    evidence = evidence_of(f"{SECOND}\n\n{FIRST}", FIRST)
    assert analyse(evidence, preset).boxes[["start", "end"]].tolist() == [(60, 120)]
    assert len(analyse(evidence, replace(preset, least_cosine=1)).boxes) == 0


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_equal_hashes_keep_their_order(count):
    rng = np.random.default_rng(0)
    hashes = rng.choice(rng.integers(-(2**63), 2**63 - 1, 50), count)
    assert _stable_order(hashes).tolist() == np.argsort(hashes, kind="stable").tolist()


def test_the_ngrams_kept_are_of_the_most_used_sources_that_fit(monkeypatch):
    sources, sizes = np.array([0, 1, 1, 3, 3, 3]), np.array([1, 60, 1, 50])
    assert gathering._most_used(sources, sizes) == {1, 3}
    monkeypatch.setattr(gathering, "_KEPT_WORDS", 100)
    assert gathering._most_used(sources, sizes) == {3}
