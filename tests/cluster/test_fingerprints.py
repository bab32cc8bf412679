from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dejalu.arrays.kernels import collect
from dejalu.cluster.fingerprints import _Answer, _find_sought, _posting, _shortened, _width

_prints = st.integers(0, 40)


@given(
    st.lists(_prints).map(sorted),
    st.lists(st.tuples(_prints, st.integers(0, 2)), max_size=80).map(sorted),
    st.integers(-1, 2),
)
def test_all_that_is_sought_is_found_but_the_seekers_own_place(sought, postings, seeker):
    expected = [
        row
        for row, (print, sender) in enumerate(postings)
        if sought.count(print) > (sender == seeker)
    ]
    prints, senders = np.array(postings, np.int64).reshape(-1, 2).T.copy()
    arguments = np.array(sought, np.uint32), prints.astype(np.uint32), senders, seeker
    assert collect(np.dtype(np.int64), 2, _find_sought, *arguments).tolist() == expected


@given(st.lists(st.integers(0, 2**63 - 1), min_size=1).map(sorted), st.integers(2, 100_000))
def test_shortening_keeps_the_order_within_a_range(prints, ranges):
    prints = np.array([p for p in prints if p // _width(ranges) == prints[0] // _width(ranges)])
    assert (np.diff(_shortened(prints, ranges).astype(np.int64)) >= 0).all()


@given(st.lists(st.tuples(_prints, st.integers(0, 2**32 - 1))).map(sorted))
def test_an_answer_gives_back_its_postings(rows):
    plan = SimpleNamespace(bounds=[0, 2**32 - 1])
    answer = _Answer.of(np.array(rows, _posting(plan)))
    assert answer.postings(plan).tolist() == rows
    assert answer.fingerprints.tolist() == sorted({print for print, _ in rows})
