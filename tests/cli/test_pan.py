import pytest

from dejalu.annotation import Annotation
from dejalu.evaluation import pan
from tests.samples import BEAVERS, HONEST, PEAT, PEAT_PARAGRAPHS

COPIED = PEAT_PARAGRAPHS[2]
ESSAY = f"😀\r\n{HONEST}\n{COPIED}\n"
CASE = Annotation(
    *("e.txt", ESSAY.index(COPIED), len(ESSAY) - 1),
    *("p&q.txt", PEAT.index(COPIED), PEAT.index(COPIED) + len(COPIED)),
)


@pytest.fixture(autouse=True)
def corpus(write):
    write("susp/e.txt", "\ufeff" + ESSAY)
    write("src/p&q.txt", PEAT)
    write("src/b.txt", BEAVERS)
    write("src/unlisted.txt", PEAT)
    write("pairs", "e.txt p&q.txt\r\ne.txt b.txt\r\n\r\n")
    write("truth/copied/e-p&q.xml", pan.pair_xml("e.txt", [CASE], pan.CASE))
    write("truth/honest/e-b.xml", pan.pair_xml("e.txt", [], pan.CASE))


def test_align_writes_what_evaluate_reads(run, tmp_path):
    assert run("align", "pairs", "src", "susp", "out", "--fast").status == 0
    files = pan.read_pair_files(tmp_path / "out")
    assert [file.has_detections for file in files] == [False, True]
    assert [(file.name, file.annotations) for file in files] == [("e-b", []), ("e-p&q", [CASE])]
    figures = run("evaluate", "truth", "out", "--json", "-").json
    assert {folder: f["macro"]["plagdet"] for folder, f in figures.items()} == {
        "copied": 1,
        "honest": 1,
        "overall": 1,
    }
    assert "1.00000" in run("evaluate", "truth", "out").out


@pytest.mark.parametrize(("options", "precision"), [([], 0.5), (["--listed-only"], 1)])
def test_evaluate_reads_the_json_of_check(run, options, precision):
    run("check", "susp", "--against", "src", "--fast", "--json", "run.json")
    overall = run("evaluate", "truth", "run.json", *options, "--json", "-").json["overall"]
    assert (overall["macro"]["precision"], overall["macro"]["recall"]) == (precision, 1)


def test_align_does_not_write_over_the_truth(run, tmp_path):
    outcome = run("align", "pairs", "src", "susp", "truth/copied", "--fast")
    assert outcome.status == 2 and "truth file" in outcome.err
    (file,) = pan.read_truth(tmp_path / "truth/copied")
    assert file.annotations == [CASE]


def test_a_run_inside_the_corpus_is_not_its_truth(run, write):
    write("truth/out/e-p&q.xml", pan.pair_xml("e.txt", [CASE._replace(start=0, end=5)]))
    write("truth/out/e-b.xml", pan.pair_xml("e.txt", []))
    figures = run("evaluate", "truth", "truth/out", "--json", "-").json
    assert list(figures) == ["copied", "honest", "overall"]
    assert (figures["overall"]["cases"], figures["overall"]["macro"]["plagdet"]) == (1, 0)


def test_a_run_on_another_corpus_is_pointed_out(run, write):
    write("out/x-y.xml", pan.pair_xml("x.txt", [CASE]))
    assert "No detection is in a pair" in run("evaluate", "truth", "out").err
    write("out/e-b.xml", pan.pair_xml("e.txt", [CASE]))
    assert not run("evaluate", "truth", "out").err


def test_a_pair_that_cannot_be_read_gets_no_clean_looking_file(run, write, tmp_path):
    write("pairs", "e.txt p&q.txt\ne.txt gone.txt\n")
    outcome = run("align", "pairs", "src", "susp", "out", "--fast")
    assert outcome.status == 3 and "gone.txt" in outcome.err
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["e-p&q.xml"]


@pytest.mark.parametrize(
    ("name", "content", "arguments", "message"),
    [
        ("pairs", "e.txt\n", "align pairs src susp out --fast", "line 1"),
        ("out", "", "align pairs src susp out --fast", "not a folder"),
        ("out/e-b.xml", pan.pair_xml("e.txt", [CASE]), "evaluate out truth", "the truth first"),
        ("out/x.xml", "<document", "evaluate truth out", "not PAN XML"),
        ("run.json", "[]", "evaluate truth run.json", "not the JSON"),
    ],
)
def test_bad_input_is_explained(run, write, name, content, arguments, message):
    write(name, content)
    outcome = run(*arguments.split())
    assert outcome.status == 2 and message in outcome.err
