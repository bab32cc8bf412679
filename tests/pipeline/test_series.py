"""Documents of one series, team or author: not matched with each other, and not in the way."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dejalu
from dejalu.pipeline.roster import Roster
from dejalu.wording.candidates import Crowding, find_hits
from dejalu.wording.circles import CIRCLES_KEPT, across_circles
from dejalu.wording.fingerprints import PRINT
from dejalu.wording.index import POSITION_BITS, index_of
from tests.samples import PEAT_PARAGRAPHS, prose

ITEM = PEAT_PARAGRAPHS[1]


def issues(**counts):
    ids = [f"{paper}-{n:03}" for paper, count in counts.items() for n in range(count)]
    return {id: f"{prose(id, 40)}\n\n{ITEM}\n\n{prose(id * 2, 40)}" for id in ids}


@pytest.fixture
def check(write):
    """Each text's series, or other column, is the start of its id."""

    def check(texts, sources=(), column="series", **options):
        rows = (f"{id},{id.split('-')[0]}" for id in (*texts, *sources))
        metadata = write("metadata.csv", "\n".join([f"id,{column}", *rows]))
        return dejalu.check(texts, sources, metadata=metadata, fast=True, **options)

    return check


def partners(result):
    return {d.id: [match.source for match in d.matches] for d in result.documents}


def test_a_series_is_not_matched_with_itself_however_it_is_typed(write):
    metadata = write(
        "m.csv", 'id,series\na-000,The Courier\na-001,"COURIER,  the"\na-002,the courier.\nb-000,\n'
    )
    result = dejalu.check(issues(a=3, b=1), metadata=metadata, fast=True)
    own = ["a-000", "a-001", "a-002"]
    assert partners(result) == {"b-000": own} | {id: ["b-000"] for id in own}
    assert (
        str(result.compared)
        == "3 other submissions, 0 sources, except within a series; not the web"
    )


@pytest.mark.parametrize("role", ["against", "own"])
def test_nor_is_it_matched_in_another_role(write, role):
    metadata = write("m.csv", "id,series\nnew,A\na-000,A\nb-000,B\n")
    result = dejalu.check({"new": ITEM}, **{role: issues(a=1, b=1)}, metadata=metadata, fast=True)
    assert partners(result) == {"new": ["b-000"]}
    assert result.compared.series_left_out


def test_a_series_that_kept_nothing_apart_is_not_mentioned(check):
    result = check(issues(a=2), issues(b=2), sources_only=True)
    assert str(result.compared) == "2 sources; not the web"


def test_with_only_its_own_series_a_document_was_not_compared(check):
    for document in check(issues(a=2), {"a-source": ITEM}).documents:
        assert (document.score, [flag.kind for flag in document.flags]) == (None, ["not-compared"])


def test_finding_that_out_does_not_try_every_pair(check, monkeypatch):
    tried, may_match = [], Roster.may_match
    monkeypatch.setattr(Roster, "may_match", lambda *pair: tried.append(1) or may_match(*pair))
    check({f"{'az'[n == 199]}-{n}": prose(n, 30) for n in range(200)})
    assert 200 <= len(tried) < 1000


def test_an_advert_in_one_paper_is_no_group(check):
    result = check(issues(a=50) | {"b-000": prose(0, 80)})
    assert result.groups == result.clusters() == []
    assert {document.score for document in result.documents} == {0}


@pytest.mark.parametrize("column", ["series", "team", "author"])
@pytest.mark.parametrize("counts", [(50, 1), (1, 50), (6, 5), (9, 9), (20, 20, 20, 1)])
def test_those_first_by_id_do_not_crowd_out_the_rest(check, column, counts):
    texts = issues(**dict(zip("abcd", counts, strict=False)))
    result = check(texts, column=column)
    assert [group.members for group in result.groups] == [sorted(texts)]
    assert all(len(document.matches) == 1 for document in result.documents)


def test_ten_are_still_matched_in_all_their_pairs(check):
    result = check(issues(a=5, b=5))
    assert [len(found) for found in partners(result).values()] == [5] * 10


def test_sources_of_its_own_series_do_not_crowd_out_another(check):
    assert partners(check({"a-new": ITEM}, issues(a=120, b=1))) == {"a-new": ["b-000"]}


@given(
    st.lists(st.tuples(st.integers(0, 4), st.sets(st.integers(0, 3), min_size=1)), min_size=1),
    st.integers(3, 6),
)
def test_the_crowding_rule_against_plain_lists(texts, limit):
    def fingerprint(number):  # two share each key
        return number // 2 << POSITION_BITS | number % 2

    held = [fingerprint(number) for _, numbers in texts for number in sorted(numbers)]
    bounds = np.cumsum([0, *(len(numbers) for _, numbers in texts)])
    index = index_of(np.array([(f, at, at + 1) for at, f in enumerate(held)], PRINT), bounds)
    circles = np.array([circle for circle, _ in texts])
    index, crowding = across_circles(index, Crowding(limit, kept=3), circles)
    for number in range(4):
        holders = [text for text, (_, numbers) in enumerate(texts) if number in numbers]
        firsts = sorted({circles[text]: text for text in reversed(holders)}.values())
        expected = holders if len(holders) <= limit else {*holders[:3], *firsts[:CIRCLES_KEPT]}
        probe = np.array([(fingerprint(number), 0, 1)], PRINT)
        hits = find_hits(probe, np.array([0, 1]), index, crowding)
        assert hits["pair"].tolist() == sorted(expected)


def test_a_librarys_own_series_is_nothing_to_compare_with(write, tmp_path):
    metadata = write("m.csv", "id,series\nnew,The A\na-000,the a\na-001,THE A\nb-000,B\n")
    library = dejalu.Library(tmp_path / "library")
    library.add(issues(a=2), metadata=metadata, fast=True)
    alone = dejalu.check({"new": ITEM}, library=library, metadata=metadata, fast=True)
    assert (alone.documents[0].score, alone.compared.series_left_out) == (None, True)
    assert not dejalu.check({"new": ITEM}, library=library, fast=True).compared.series_left_out
    library.add(issues(b=1), metadata=metadata, fast=True)
    result = dejalu.check({"new": ITEM}, library=library, metadata=metadata, fast=True)
    assert partners(result) == {"new": ["b-000"]}
