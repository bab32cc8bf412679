import json
import random
from dataclasses import replace

import pytest

from dejalu.annotation import Annotation
from dejalu.evaluation import pan
from dejalu.methods.palkovskii import Parameters, align, align_pairs
from dejalu.methods.palkovskii.parameters import Choice, Preset
from dejalu.methods.palkovskii.plot import cluster_plot
from tests.samples import BEAVERS, HONEST, PEAT, PEAT_PARAGRAPHS, edited, prose

COPIED = PEAT_PARAGRAPHS[2].rstrip(".")
ESSAY = f"😀\r\n{HONEST}\n{COPIED}.\n"
CASE = Annotation(
    *("e.txt", ESSAY.index(COPIED), ESSAY.index(COPIED) + len(COPIED)),
    *("p.txt", PEAT.index(COPIED), PEAT.index(COPIED) + len(COPIED)),
)
SOURCE = prose("source", 900)


def among_other_text(passage):
    return f"{prose('before', 200)}\n\n{passage}\n\n{prose('after', 200)}"


def test_a_copy_is_found_to_the_character():
    alignment = align(ESSAY, PEAT)
    assert alignment.preset == "verbatim"
    assert alignment.passages == [CASE._replace(document="document", source="source")]


@pytest.mark.parametrize(
    ("preset", "passage"),
    [
        ("random", edited(". ".join(SOURCE.split(". ")[5:11]).replace(" the ", " "), 4)),
        ("summary", ". ".join(" ".join(s.split()[:8]) for s in SOURCE.split(". ")[::3])),
    ],
)
def test_the_kind_of_reuse_picks_the_preset(preset, passage):
    document = among_other_text(passage)
    calm = replace(Parameters(), choice=Choice(high_noise=1))
    alignment = align(document, SOURCE, calm)
    (found,) = alignment.passages
    assert alignment.preset == preset
    assert found.start == document.index(passage)
    assert found.end == pytest.approx(found.start + len(passage), abs=20)


def test_names_that_recur_all_over_are_noise():
    def with_names(seed):
        rng = random.Random(seed)
        names = rng.sample(["Oslo", "Lima", "Accra", "Hanoi", "Quito", "Perth"] * 6, 36)
        return " ".join(f"{prose((seed, n), 20)[:-1]} in {name}." for n, name in enumerate(names))

    # Each name gives 6 × 6 stray points: 216 in all, against 792 words.
    alignment = align(with_names(0), with_names(1), Parameters())
    assert (alignment.preset, alignment.passages) == ("noisy", [])


@pytest.mark.parametrize(
    ("least_kept", "preset", "count"), [(0.5, "random", 1), (0, "verbatim", 0)]
)
def test_the_preliminary_result_stands_if_the_preset_loses_it(least_kept, preset, count):
    blind = Preset(least_slope=5, least_kept=least_kept)
    alignment = align(ESSAY, PEAT, Parameters(verbatim=blind))
    assert (alignment.preset, len(alignment.passages)) == (preset, count)


def test_no_pair_affects_another():
    texts = {"e": ESSAY, "p": PEAT, "b": BEAVERS, "edited": edited(PEAT), "empty": ""}
    pairs = [(a, b) for a in sorted(texts) for b in sorted(texts)]
    alone = [found for pair in pairs for found in align_pairs([pair], texts, texts)]
    assert len(alone) >= 8 and align_pairs(pairs[::-1], texts, texts) == alone


@pytest.mark.parametrize("text", ["", "…", "the", "otter", "\ud800 水"])
def test_next_to_no_text_gives_nothing(text):
    assert (
        align(text, text).passages == align(text, PEAT).passages == align(PEAT, text).passages == []
    )
    assert align_pairs([], {}, {}) == []


def test_one_repeated_word_takes_linear_space():
    alignment = align("word " * 20_000, "word " * 20_001)
    assert len(alignment.evidence.points) < 10 * 20_000 and not len(alignment.evidence.sentences)


def test_the_plot_lays_the_truth_over_the_clusters():
    document = among_other_text(passage := prose("passage", 80))
    start = document.index(passage)
    case = Annotation("d", start, start + len(passage), "s", 0, len(passage))
    (axes,) = cluster_plot(align(document, passage), [case]).axes
    _, detected, truth = (c.get_paths() for c in axes.collections)
    assert detected[0].get_extents().bounds == truth[0].get_extents().bounds == (200, 0, 80, 80)


@pytest.fixture
def corpus(write):
    write("c/susp/e.txt", ESSAY)
    write("c/src/p.txt", PEAT)
    write("c/src/b.txt", BEAVERS)
    write("c/pairs", "e.txt p.txt\ne.txt b.txt\n")
    write("c/truth/e-p.xml", pan.pair_xml("e.txt", [CASE], pan.CASE))
    write("c/truth/e-b.xml", pan.pair_xml("e.txt", [], pan.CASE))


ALIGN = "align c/pairs c/src c/susp out --method palkovskii"
SEARCH = "evaluate palkovskii search c"
PLOT = "evaluate palkovskii plot c/susp/e.txt c/src/p.txt"


def test_align_takes_what_the_search_writes(run, write, corpus, tmp_path):
    def plagdet(options):
        assert run(*f"{ALIGN} {options}".split()).status == 0
        return run("evaluate", "c/truth", "out", "--json", "-").json["overall"]["macro"]["plagdet"]

    strict = Preset(least_characters=len(COPIED) + 10)
    write("strict.json", Parameters(strict, strict, strict, strict).to_json())
    for name in ("fitted.json", "again.json"):
        outcome = run(*f"{SEARCH} {name} --parameters strict.json --trials 300".split())
        assert outcome.status == 0 and "Tuning, after" in outcome.out
    assert (tmp_path / "fitted.json").read_text() == (tmp_path / "again.json").read_text()
    assert (plagdet(""), plagdet("--parameters strict.json")) == (1, 0)
    assert plagdet("--parameters fitted.json") > 0.9


def test_plot_does_not_take_a_run_for_the_truth(run, write, corpus, tmp_path):
    write("c/out/e-p.xml", pan.pair_xml("e.txt", [CASE._replace(start=0)]))
    outcome = run(*f"{PLOT} plot.png --truth c".split())
    assert outcome.out == "Preset: verbatim. Detected: 1. True: 1.\n"
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def changed(**changes):
    stored = json.loads(Parameters().to_json())
    stored["noisy"] |= changes
    return json.dumps(stored)


@pytest.mark.parametrize(
    ("name", "content", "arguments", "message"),
    [
        ("p.json", "{", f"{ALIGN} --parameters p.json", "not JSON"),
        ("p.json", "[]", f"{ALIGN} --parameters p.json", "is missing"),
        ("p.json", changed(along=0), f"{ALIGN} --parameters p.json", "noisy: along must be"),
        ("p.json", changed(gap="1"), f"{ALIGN} --parameters p.json", "gap must be a number"),
        ("p.json", changed(gaps=1), f"{ALIGN} --parameters p.json", "no parameter 'gaps'"),
        ("p.json", changed(), "align c/pairs c/src c/susp out --parameters p.json", "--method"),
        ("p.json", changed(), f"{SEARCH} p.json --parameters p.json", "one of the inputs"),
        ("c/pairs", "e.txt p.txt", f"{SEARCH} c/pairs", "one of the inputs"),
        ("c/pairs", "e.txt b.txt", f"{SEARCH} p.json", "no pair to fit on"),
        ("other/x", "", f"{PLOT} p.png --truth other", "holds PAN XML"),
        ("x", "", f"{PLOT} p.txt", "must end in"),
        ("x", "", "evaluate palkovskii plot gone.txt c/src/p.txt p.png", "gone.txt"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_is_explained(run, write, corpus, name, content, arguments, message):
    write(name, content)
    outcome = run(*arguments.split())
    assert outcome.status == 2 and message in outcome.err and "Traceback" not in outcome.err
