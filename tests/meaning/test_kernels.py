"""Kernels against plain NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dejalu.meaning.search import (
    SHORTLIST,
    Pile,
    Windows,
    blocks_of,
    find_hits,
    find_hits_in_pairs,
    nearest_windows,
)
from dejalu.meaning.vectors import codes_of, directions_of
from dejalu.meaning.whitening import DIMENSIONS, Whitening
from dejalu.progress import silent

sizes = st.lists(st.integers(0, 90), min_size=2, max_size=4)


def windows_with_twins(seed, counts):
    """Random windows, of which some are noisy copies of others."""
    rng, total = np.random.default_rng(seed), sum(counts)
    vectors = rng.normal(0, 15, (total // 2 + 1, DIMENSIONS))[
        rng.integers(0, total // 2 + 1, total)
    ]
    directions = directions_of((vectors + rng.normal(0, 6, vectors.shape)).astype(np.int8))
    starts, owners = np.arange(total), np.repeat(np.arange(len(counts)), counts)
    bounds = np.cumsum([0, *counts])
    return Windows(starts, starts + 1, owners, bounds, directions, codes_of(directions))


def close(hits):
    return sorted((hit["start"], hit["source_start"]) for hit in hits if hit["weight"] > 0.7)


@given(st.integers(0, 1000), sizes)
def test_the_search_finds_every_close_window_of_another_text(seed, counts):
    windows, texts = windows_with_twins(seed, counts), range(len(counts))
    hits = find_hits(windows, texts, texts, np.array(texts), silent)
    unit = windows.directions / np.linalg.norm(windows.directions.astype(float), axis=1)[:, None]
    cosines = unit @ unit.T * (windows.owners[:, None] != windows.owners)
    assert close(hits) == sorted(zip(*np.nonzero(cosines > 0.7), strict=True))
    assert np.allclose(hits["weight"], cosines[hits["start"], hits["source_start"]], atol=0.02)


@given(st.integers(0, 1000), sizes, st.sampled_from([1, 7, 2**64 - 1]))
def test_a_shortlist_has_the_nearest_codes_and_of_equals_the_first(seed, counts, bits):
    windows = windows_with_twins(seed, counts)
    windows = windows._replace(codes=windows.codes & np.uint64(bits))  # few bits make many ties
    starts, ends, owners, _, directions, codes = windows
    pile = Pile(starts, ends, owners, directions, blocks_of(codes))
    found, distances, _ = nearest_windows(windows, range(len(codes)), pile, np.arange(len(counts)))
    for row, code in enumerate(codes):
        apart = np.bitwise_count(codes ^ code).sum(axis=1)
        order = np.argsort(apart, kind="stable")
        nearest = order[owners[order] != owners[row]][:SHORTLIST]
        assert found[row].tolist() == [*nearest, *[-1] * (SHORTLIST - len(nearest))]
        assert distances[row, : len(nearest)].tolist() == apart[nearest].tolist()


@given(st.integers(0, 1000), sizes)
def test_a_given_pair_is_searched_as_a_collection_of_two_is(seed, counts):
    windows = windows_with_twins(seed, counts)
    given_pair = find_hits_in_pairs(windows, np.array([0]), np.array([1]), silent)
    hits = find_hits(windows, range(1), range(1, 2), np.arange(2), silent)
    hits["pair"] = 0
    assert given_pair.tolist() == hits.tolist()


@given(st.sampled_from([32, 384, 500]), st.integers(1, 40))
def test_whitening_evens_out_any_width_and_treats_each_row_alone(width, rows):
    rng = np.random.default_rng(width)
    vectors = (0.02 + rng.normal(0, 0.03, (800, width)) * np.linspace(0.6, 2, width)).astype("f4")
    whitening = Whitening.fit(vectors.mean(axis=0), np.diag(vectors.var(axis=0)))
    whitened = whitening.apply(vectors)
    assert whitened.shape == (800, DIMENSIONS)
    assert whitened.std(axis=0).max() < 1.2 * whitened.std(axis=0).min()
    assert (whitening.apply(vectors[:rows]) == whitened[:rows]).all()
