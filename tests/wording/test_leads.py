"""Which faint leads are followed, and what their pairs must show."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import dejalu
from dejalu.arrays.boxes import BOX
from dejalu.text.words import split_words
from dejalu.wording import trials
from dejalu.wording.circles import class_leads
from dejalu.wording.leads import CLEAR_HITS
from dejalu.wording.model import shipped_model
from dejalu.wording.trials import excerpt_places, excerpts_at, hold_up, trial_regions
from tests.samples import prose


@given(st.integers(0, 90), st.integers(1, 5))
def test_a_submission_follows_its_clear_leads_and_an_allowance_of_faint_ones(crowd, hundreds):
    words = split_words([prose(0, 100 * hundreds)])
    faint = [(0, 0, 5, 0, 5, 2)] * crowd
    clusters = np.array([*faint, (0, 70, 75, 0, 5, 2), (0, 0, 20, 0, 20, CLEAR_HITS)], BOX)
    others = np.arange(len(clusters))
    followed = set(class_leads(words, clusters, others, others != 0)["pair"].tolist())
    # The lone lead further on does not wait behind the crowd at the start.
    assert followed >= {crowd, crowd + 1} - {0} and 0 not in followed
    assert len(followed) == min(crowd + 1, 30 + hundreds)


@given(st.integers(2, 2 * CLEAR_HITS))
def test_only_a_pair_with_no_clear_lead_is_tried(hits):
    words = split_words([prose(n, 1000) for n in range(2)])
    leads = np.array([(0, 110, 120, 1110, 1120, 2), (0, 800, 820, 1800, 1820, hits)], BOX)
    tried = trial_regions(words, leads)[["start", "end"]].tolist()
    assert tried == ([(10, 220), (700, 920)] if hits < CLEAR_HITS else [])


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(0, 300))
def test_a_copy_holds_up_in_its_excerpt_and_a_chance_phrase_does_not(seed, before):
    copy = prose(seed, 40)
    sources = [f"{prose('a', 200)} {copy}", " ".join([prose("b", 200), *copy.split()[:4]])]
    texts = [f"{prose('c', before)} {copy} {prose('d', 200)}", *sources]
    words = split_words(texts)
    leads = [(0, before, before + 4, at + 200, at + 204, 2) for at in words.bounds[1:3]]
    regions = trial_regions(words, np.array(leads, BOX))
    excerpts = excerpts_at(texts, excerpt_places(words, regions))
    assert hold_up(excerpts, texts, words, regions, shipped_model()).tolist() == [True, False]


def test_a_faint_pair_that_fails_its_trial_has_no_match(monkeypatch):
    monkeypatch.setattr(trials, "hold_up", lambda excerpts, *_: np.zeros(len(excerpts), bool))
    short, long = prose("short", 22), prose("long", 200)
    essays, sources = {"essay": f"{short} {prose(0, 99)} {long}"}, {"short": short, "long": long}
    monkeypatch.setattr("dejalu.wording.trials.CLEAR_HITS", 40)

    def matched():
        return {m.source for m in dejalu.check(essays, sources, fast=True).documents[0].matches}

    assert matched() == {"long"}
    monkeypatch.setattr(trials, "hold_up", hold_up)
    assert matched() == {"long", "short"}
