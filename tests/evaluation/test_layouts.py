"""PAN 2016's truth files and the layout of PAN-PC-10 and PAN-PC-11."""

import json

import pytest

from dejalu.annotation import Annotation
from dejalu.evaluation.measures import by_character, evaluate
from tests.samples import BEAVER_PARAGRAPHS, BEAVERS, HONEST, PEAT, PEAT_PARAGRAPHS, prose
from tests.style.hands import BORROWED, essay


def labels(document, *features):
    lines = "".join(f'<feature name="plagiarism" {fields}/>' for fields in features)
    about = '<feature name="about" lang="en"/>'
    return f'<?xml version="1.0"?>\n<document reference="{document}">{about}{lines}</document>'


def place(side, text, passage):
    return f'{side}_offset="{text.index(passage)}" {side}_length="{len(passage)}"'


def flagged(**spans):
    def document(id, some):
        flags = [{"kind": "style-change", "start": start, "end": end} for start, end in some]
        return {"id": f"{id}.txt", "matches": [], "flags": flags}

    return json.dumps({"documents": [document(*item) for item in spans.items()]})


def test_character_f1_is_a_mean_over_documents_with_cases():
    cases = [Annotation("a", 0, 100), Annotation("b", 0, 10)]
    found = [Annotation("a", 50, 80), Annotation("a", 70, 110, "s", 0, 9), Annotation("c", 0, 5)]
    scores = by_character(cases, found, "abcd")
    assert (scores.f1, scores.precision, scores.recall) == pytest.approx((50 / 160, 50 / 120, 0.25))
    assert (scores.documents, scores.clean_documents, scores.false_alarms) == (2, 2, 1)


def test_a_wrong_source_detects_only_a_case_that_names_none():
    found = [Annotation("a", 0, 100, "wrong", 0, 100)]
    assert evaluate([Annotation("a", 0, 100, "right", 0, 100)], found).macro.recall == 0
    assert evaluate([Annotation("a", 0, 100)], found).macro.recall == 1


def test_the_main_author_is_the_one_with_the_most_text(run, write):
    authors = [[{"from": 0, "to": 99}], [{"from": 100, "to": 999}], [{"from": 1000, "to": 1099}]]
    write("truth/a.truth", json.dumps({"authors": authors}))
    write("truth/b.truth", json.dumps({"authors": authors[:1]}))
    write("run.json", flagged(a=[(0, 100)], b=[(0, 50)]))
    overall = run("evaluate", "truth", "run.json", "--json", "-").json["overall"]
    assert overall["macro"]["plagdet"] == 0.5
    assert overall["characters"]["f1"] == pytest.approx(2 / 3)
    assert overall["characters"]["false_alarms"] == 1


@pytest.mark.parametrize("option", [[], ["--least-typical"]])
def test_style_runs_on_a_corpus_with_no_sources(run, write, option):
    write("corpus/part1/one.txt", "\ufeff" + essay())
    write("corpus/part1/one.xml", labels("one.txt", place("this", essay(), BORROWED)))
    assert run("style", "corpus", "--json", "run.json").status == 0
    figures = run("evaluate", "corpus", "run.json", *option, "--json", "-").json["part1"]
    assert figures["characters"]["f1"] > 0.85 and figures["macro"]["plagdet"] > 0.85


def test_check_and_evaluate_take_pan_pc_whole(run, write):
    text = f"{PEAT_PARAGRAPHS[2]}\n\n{HONEST}\n{BEAVER_PARAGRAPHS[1]}\n"
    cases = []
    for n, source, passage in ((1, PEAT, PEAT_PARAGRAPHS[2]), (2, BEAVERS, BEAVER_PARAGRAPHS[1])):
        name = f"source-document{n}"
        write(f"pc/source-document/part{n}/{name}.txt", "\ufeff" + source)
        write(f"pc/source-document/part{n}/{name}.xml", labels(f"{name}.txt"))
        sides = place("this", text, passage), place("source", source, passage)
        cases.append(f'source_reference="{name}.txt" {" ".join(sides)}')
    for n, content, some in ((1, text, cases), (2, prose(0, 300), [])):
        name = f"suspicious-document{n}"
        write(f"pc/suspicious-document/part{n}/{name}.txt", "\ufeff" + content)
        write(f"pc/suspicious-document/part{n}/{name}.xml", labels(f"{name}.txt", *some))
    command = "check pc/suspicious-document --against pc/source-document --fast --json run.json"
    outcome = run(*command.split())
    assert outcome.status == 0 and "1 other submission, 2 sources;" in outcome.out
    figures = run("evaluate", "pc", "run.json", "--listed-only", "--json", "-").json
    assert list(figures) == ["suspicious-document/part1", "suspicious-document/part2", "overall"]
    assert figures["overall"]["cases"] == 2 and figures["overall"]["macro"]["plagdet"] > 0.99
    assert figures["overall"]["characters"]["clean_documents"] == 1


def test_a_run_with_no_sources_is_scored_on_the_document_alone(run, write):
    case = 'this_offset="0" this_length="90" source_reference="s.txt" source_offset="0" source_length="90"'
    write("truth/a.xml", labels("a.txt", case))
    write("run.json", flagged(a=[(0, 90)]))
    assert (
        run("evaluate", "truth", "run.json", "--json", "-").json["overall"]["macro"]["plagdet"] == 1
    )


def test_other_xml_is_still_reported_as_unread(run, write):
    write("class/essay.txt", essay())
    write("class/essay.xml", "<essay>More of it</essay>")
    assert [file["id"] for file in run("style", "class", "--json", "-").json["skipped"]] == [
        "essay.xml"
    ]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("truth/b.truth", "[]", "", "not a PAN 2016 truth file"),
        ("truth/b.truth", '{"authors": [[{"from": 9, "to": 1}]]}', "", "ends before it starts"),
        ("truth/again/a.xml", labels("a.txt"), "", "2 truth files for a"),
        ("run.json", flagged(a=[]), "--least-typical", "that dejalu style writes"),
        ("run.json", flagged(a=[]), "--json run.json", "one of the inputs"),
    ],
)
def test_bad_input_is_explained(run, write, name, content, options, message):
    write("truth/a.xml", labels("a.txt"))
    write("run.json", flagged())
    write(name, content)
    outcome = run("evaluate", "truth", "run.json", *options.split())
    assert outcome.status == 2 and message in outcome.err
