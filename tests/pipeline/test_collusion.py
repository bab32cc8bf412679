import pytest

import dejalu
from tests.samples import BEAVERS, PEAT_PARAGRAPHS, edited, example, passages, prose

P, Q = PEAT_PARAGRAPHS[1:3]


def essays(numbers, shared):
    return {f"{n:03}": f"{prose(n, 70)}\n\n{shared}\n\n{prose(-n - 1, 70)}" for n in numbers}


def test_both_submissions_get_the_same_match():
    result = dejalu.check(essays([0], P) | essays([1], edited(P)), fast=True)
    ((first,), (second,)) = (document.matches for document in result.documents)
    assert (first.source, first.source_role, second.source) == ("001", "submission", "000")
    assert (first.start, first.end) == (second.source_start, second.source_end)
    assert (second.start, second.end) == (first.source_start, first.source_end)


def test_sources_only_leaves_classmates_out():
    result = dejalu.check(essays([0, 1], P), {"source": BEAVERS}, sources_only=True, fast=True)
    assert [document.score for document in result.documents] == [0, 0]
    assert str(result.compared) == "1 source; not the web"


def test_being_summarised_by_a_classmate_is_shown_but_not_counted():
    long, short = dejalu.check({"a": BEAVERS, "b": example("summarised")}, fast=True).documents
    assert [(match.kind, match.counted) for match in long.matches] == [("summarised", [])]
    assert long.score == 0 and short.score > 0.4


def test_ten_submissions_are_matched_in_pairs():
    result = dejalu.check(essays(range(10), P), fast=True)
    assert result.groups == []
    assert [len(document.matches) for document in result.documents] == [9] * 10


@pytest.mark.parametrize("count", [11, 300])
def test_more_than_ten_make_a_group(count):
    texts = essays(range(count), P)
    result = dejalu.check(texts, fast=True)
    assert [(group.text, group.members) for group in result.groups] == [(P, sorted(texts))]
    for document in result.documents:
        (match,) = document.matches
        assert (match.group, match.source, match.source_start, match.source_end) == (1, *[None] * 3)
        assert texts[document.id][match.start : match.end] == P
        assert document.score_parts.groups == document.score > 0.25


def test_a_paragraph_that_everyone_took_from_a_source_is_found_there_in_all():
    result = dejalu.check(essays(range(300), P), {"source": P}, sources_only=True, fast=True)
    assert all(passages(result, d.id) == [(P, "verbatim")] for d in result.documents)


def test_edited_copies_join_one_group():
    texts = {}
    for n in range(60):
        texts |= essays([n], edited(P, 5 + n % 9) if n % 2 == 0 else P)
    result = dejalu.check(texts, fast=True)
    assert [(group.text, len(group.members)) for group in result.groups] == [(P, 60)]
    assert [len(document.matches) for document in result.documents] == [1] * 60


def test_two_who_share_more_than_the_group_are_still_paired():
    result = dejalu.check(essays(range(20), P) | essays([20, 21], f"{P} {Q}"), fast=True)
    paired = {d.id: [m.source for m in d.matches if m.source] for d in result.documents}
    assert {id: others for id, others in paired.items() if others} == {
        "020": ["021"],
        "021": ["020"],
    }
    assert [len(group.members) for group in result.groups] == [22]


def test_neighbouring_passages_with_different_members_are_two_groups():
    texts = essays([0], f"{P} {Q}") | essays(range(1, 15), P) | essays(range(15, 40), Q)
    groups = dejalu.check(texts, fast=True).groups
    assert sorted((len(group.members), group.text) for group in groups) == [(15, P), (26, Q)]


def test_a_group_does_not_cost_a_member_the_rest_of_its_copy():
    more = "Nobody had measured this before our survey."
    result = dejalu.check(essays(range(20), P) | essays([20, 21], f"{P} {more}"), fast=True)
    assert passages(result, "021") == [(f"{P} {more}", "verbatim")]
