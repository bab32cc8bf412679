import json
import os

import pytest

from dejalu.cli.console import showing_progress
from tests.reading.files import zipped
from tests.samples import BEAVERS, EXAMPLES, HONEST, PEAT, PEAT_PARAGRAPHS, prose

CHECK_EXAMPLES = ("check", EXAMPLES / "essays", "--against", EXAMPLES / "sources", "--fast")


def matched(outcome):
    return {d["id"]: [m["source"] for m in d["matches"]] for d in outcome.json["documents"]}


def test_by_default_it_prints_a_ranking_and_writes_a_report(run, tmp_path):
    outcome = run(*CHECK_EXAMPLES)
    assert outcome.status == 0
    assert (
        outcome.out.index("copied.txt") < outcome.out.index("edited") < outcome.out.index("honest")
    )
    assert "6 classmates, 2 sources; not the web" in outcome.out
    assert "Peatlands cover only" in (tmp_path / "dejalu-report.html").read_text(encoding="utf-8")


def test_json_to_a_pipe_is_clean_and_the_same_as_in_a_file(run, tmp_path):
    piped = run(*CHECK_EXAMPLES, "--json", "-").json
    run(*CHECK_EXAMPLES, "--json", "result.json")
    assert [path.name for path in tmp_path.iterdir()] == ["result.json"]
    assert json.loads((tmp_path / "result.json").read_bytes()) == piped
    assert piped["format"] == 1


@pytest.mark.parametrize(
    ("limit", "status"),
    {"15": 1, "15%": 1, "99,5 %": 0, "99.5": 0, "150%": 2, "nan": 2, "%": 2}.items(),
)
def test_fail_above(run, limit, status):
    assert run(*CHECK_EXAMPLES, "--fail-above", limit).status == status


@pytest.mark.parametrize("limit", ["15", "15.5", '"15%"'])
def test_fail_above_in_the_settings(run, write, limit):
    write("dejalu.toml", f"fail-above = {limit}")
    assert run(*CHECK_EXAMPLES).status == 1


def test_bad_files_are_named_and_the_rest_are_checked(run, write):
    bad = {
        "empty.txt": (b"", "empty"),
        "blank.txt": (b" \n\t\n", "no words"),
        "tiny.txt": (b"Sorry, it is late.", "too short"),
        "binary.txt": (bytes(range(256)) * 20, "binary"),
        "broken.docx": (b"PK\x03\x04 not really", "damaged"),
        "cut.docx": (zipped({"word/document.xml": "<w:document"}), "damaged"),
        "broken.pdf": (b"%PDF-1.7 not really", "damaged"),
        "photo.jpg": (b"\xff\xd8\xff\xe0", "picture"),
    }
    for name, (content, _) in bad.items():
        write(f"class/{name}", content)
    write("class/a.txt", PEAT)
    write("class/b.txt", PEAT)
    outcome = run("check", "class", "--fast", "--json", "-")
    assert outcome.status == 3
    assert matched(outcome) == {"a.txt": ["b.txt"], "b.txt": ["a.txt"]}
    reasons = {file["id"]: file["reason"] for file in outcome.json["skipped"]}
    assert reasons.keys() == bad.keys()
    for name, (_, reason) in bad.items():
        assert reason in reasons[name]
        assert name in outcome.err
    assert "Error" not in outcome.err
    assert run("check", "class", "--fast", "--fail-above", "50").status == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs Unix special files")
def test_links_and_pipes_do_not_hang_the_check(run, write, tmp_path):
    write("class/a.txt", PEAT)
    write("class/b.txt", HONEST)
    os.mkfifo(tmp_path / "class/pipe.txt")
    (tmp_path / "class/loop").symlink_to(tmp_path / "class")
    (tmp_path / "class/gone.txt").symlink_to(tmp_path / "nowhere")
    outcome = run("check", "class", "--fast", "--json", "-")
    assert matched(outcome) == {"a.txt": [], "b.txt": []}
    assert [file["id"] for file in outcome.json["skipped"]] == ["gone.txt", "pipe.txt"]


def test_files_with_one_name_stay_apart(run, write):
    write("x/ann/essay.txt", PEAT)
    write("x/bob/essay.txt", PEAT)
    write("y/bob/essay.txt", HONEST)
    assert matched(run("check", "x/ann", "x/bob", "y/bob/essay.txt", "--fast", "--json", "-")) == {
        "ann/essay.txt": ["x/bob/essay.txt"],
        "x/bob/essay.txt": ["ann/essay.txt"],
        "y/bob/essay.txt": [],
    }


@pytest.mark.parametrize(
    "arguments",
    [
        "class class/a.txt ./class/../class",
        "class --against class",
        "class --against class --sources-only",
        "class/a.txt --against class",
        "class/a.txt --against class/a.txt class/b.txt",
        "class --against class/b.txt",
    ],
)
def test_a_file_named_twice_is_not_its_own_source(run, write, arguments):
    write("class/a.txt", PEAT)
    write("class/b.txt", f"{BEAVERS}\n{PEAT}")
    assert matched(run("check", *arguments.split(), "--fast", "--json", "-"))["a.txt"] == ["b.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing", "missing: no such file or folder"),
        ("a.txt", "nothing to compare"),
        ("a.txt --against a.txt", "nothing to compare"),
        ("a.txt b.txt --sources-only", "needs sources"),
        ("a.txt b.txt --json nowhere/out.json", "no folder nowhere"),
        ("a.txt b.txt --report a.txt", "one of the inputs"),
        ("a.txt b.txt --json same --report same", "same file"),
        ("a.txt b.txt --no-such-option", "--no-such-option"),
    ],
)
def test_status_2_when_nothing_can_be_done(run, write, arguments, message):
    essay = write("a.txt", PEAT)
    write("b.txt", HONEST)
    outcome = run("check", *arguments.split(), "--fast")
    assert outcome.status == 2
    assert message in outcome.err
    assert essay.read_text(encoding="utf-8") == PEAT


def test_an_earlier_result_in_the_checked_folder_is_not_a_submission(run, write):
    write("a.txt", PEAT)
    write("b.txt", HONEST)
    for _ in range(2):
        assert run("check", ".", "--fast").status == 0
        assert run("check", ".", "--fast", "--json", "out.json", "--report", "r.html").status == 0


def test_earlier_results_are_counted_in_one_line_that_names_nobody(run):
    run(*CHECK_EXAMPLES, "--reports", "each")
    outcome = run("check", "each", *CHECK_EXAMPLES[1:], "--anonymise")
    assert outcome.err.splitlines()[:-1] == ["Passed over 7 earlier results of dejalu's."]


@pytest.mark.skipif(os.name == "nt", reason="Windows forbids these names")
def test_names_and_text_stay_text(run, write, tmp_path):
    write("c/[bold]<img src=x>\x1b[2J.txt", f"<script>alert(1)</script> {PEAT}")
    write("c/b.txt", f"<script>alert(1)</script> {PEAT}")
    outcome = run("check", "c", "--fast")
    assert "[bold]<img src=x>\\x1b[2J.txt" in outcome.out
    report = (tmp_path / "dejalu-report.html").read_text(encoding="utf-8")
    assert "<script>alert" not in report and "<img" not in report
    assert "&lt;img src=x&gt;" in report


def test_text_prints_the_decoded_file_and_nothing_else(run, write):
    write("a.txt", "\ufeffcafé\r\n😀\x1b end".encode("utf-16-le"))
    assert run("text", "a.txt") == (0, "café\r\n😀\x1b end", "")


def test_stages_in_steps_show_one_numbered_bar(monkeypatch, capfd):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with showing_progress(in_steps=True) as progress:
        for stage in ("Aligning", "Saving", "Aligning"):
            progress(stage, 0, 2)
            progress(stage, 2, 2)
    last = capfd.readouterr().err.rpartition("Saving")[2]
    assert "Step 3: Aligning" in last and "Step 1" not in last


def test_sources_before_submissions_are_explained(run):
    outcome = run("check", "--against", EXAMPLES / "sources", EXAMPLES / "essays")
    assert outcome.status == 2
    assert "Name the submissions first" in outcome.err
    assert "submissions first" not in run("check", EXAMPLES / "essays", "--report").err


def test_a_forgotten_against_is_pointed_out(run):
    essay, sources = EXAMPLES / "essays" / "copied.txt", EXAMPLES / "sources"
    assert "after --against" in run("check", essay, "--fast").err
    assert "put --against before it" in run("check", essay, sources, "--fast").err
    assert "--against" not in run("check", essay, "--against", sources, "--fast").err


def test_a_forgotten_template_is_pointed_out(run, write):
    prompt = write("prompt.txt", PEAT_PARAGRAPHS[1])
    for number in range(4):
        write(f"class/{number}.txt", f"{PEAT_PARAGRAPHS[1]}\n\n{prose(number, 300)}")
    assert "--template" in run("check", "class", "--fast").err
    assert "--template" not in run("check", "class", "--fast", "--template", prompt).err


def test_a_collection_that_nothing_goes_into_is_pointed_out(run):
    assert "no effect without --add" in run(*CHECK_EXAMPLES, "--collection", "2026").err


def test_every_file_that_was_written_is_named(run):
    outcome = run(*CHECK_EXAMPLES, "--csv", "a.csv", "--json", "b.json", "--clusters", "c.csv")
    assert outcome.err.splitlines()[-3:] == ["Scores: a.csv", "Clusters: c.csv", "JSON: b.json"]


@pytest.mark.parametrize(
    ("option", "name"), [("--report", "a.PDF"), ("--csv", "a.xlsx"), ("--json", "a.docx")]
)
def test_output_does_not_take_the_name_of_an_office_file(run, write, option, name):
    essay = write(name, "an essay")
    outcome = run(*CHECK_EXAMPLES, option, name)
    assert outcome.status == 2
    assert "a name ending in" in outcome.err
    assert essay.read_text() == "an essay"


@pytest.mark.parametrize(
    ("arguments", "earlier"),
    [
        ("check a.txt --fast", "dejalu-report.html"),
        ("check empty.txt --against a.txt --fast", "dejalu-report.html"),
        ("check a.txt --fast --library shelf --add", "dejalu-report.html"),
        ("check a.txt --fast --report r.html", "r.html"),
        ("check a.txt --fast --json r.json", "r.json"),
        ("check a.txt --fast --csv r.csv", "r.csv"),
        ("check a.txt --fast --clusters r.jsonl", "r.jsonl"),
        ("check a.txt --fast --reports each", "each/report-a.txt.html"),
        ("style empty.txt --json r.json", "r.json"),
    ],
)
def test_a_run_that_checks_nothing_replaces_nothing(run, write, arguments, earlier):
    write("a.txt", PEAT), write("empty.txt", "")
    kept = write(earlier, content := '<meta name="generator" content="dejalu"> A review.')
    outcome = run(*arguments.split())
    assert outcome.status == (3 if "--add" in arguments else 2)
    assert kept.read_text() == content
    assert f"Left {earlier.partition('/')[0]} as it was" in outcome.err
    assert "Report:" not in outcome.err


def test_a_run_that_checks_nothing_still_gives_its_reasons_in_a_new_file(run, write):
    write("empty.txt", "")
    fresh = write("r.json", "")
    assert run("check", "empty.txt", "--fast", "--json", fresh).status == 2
    assert json.loads(fresh.read_bytes())["skipped"][0]["reason"] == "the file is empty"
