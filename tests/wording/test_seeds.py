from hypothesis import given

from dejalu.wording.seeds import PLACES, SHORTEST_RUN, find_runs, find_seeds
from tests.wording.strategies import pairs


def word_pairs(words, start, end):
    keys = [at for at in range(start, end) if words[at]["key"]]
    return [
        (sorted(words["stem"][[first, second]]), first, second + 1)
        for number, second in enumerate(keys)
        for first in keys[max(0, number - 2) : number]
    ]


@given(pairs())
def test_seeds_against_a_plain_join(pair):
    words, regions = pair
    _, start, end, source_start, source_end, _ = regions[0].item()
    other = word_pairs(words, source_start, source_end)
    expected = [
        (*span, *place)
        for stems, *span in word_pairs(words, start, end)
        for place in [place for same, *place in other if same == stems][:PLACES]
    ]
    assert sorted(seed[1:5] for seed in find_seeds(words, regions).tolist()) == sorted(expected)


@given(pairs())
def test_runs_are_exact_and_leave_no_seeded_run_out(pair):
    words, regions = pair
    forms, middle, last = words["form"].tolist(), regions[0]["end"], regions[0]["source_end"]
    seeds = find_seeds(words, regions)
    runs = find_runs(words, seeds).tolist()
    for _, start, end, source_start, source_end, weight in runs:
        assert forms[start:end] == forms[source_start:source_end]
        assert weight == end - start >= SHORTEST_RUN
        assert end == middle or source_end == last or forms[end] != forms[source_end]
    for _, start, _, there, _, _ in seeds.tolist():
        own, other = forms[start:middle][:SHORTEST_RUN], forms[there:last][:SHORTEST_RUN]
        if own == other and len(own) == SHORTEST_RUN:
            assert any(run[1] <= start < run[2] for run in runs)
