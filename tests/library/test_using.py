import json
import os
from dataclasses import replace
from unittest.mock import patch

import jsonschema
import pytest

import dejalu
from dejalu.document import Content, Hidden, Note
from dejalu.library import consulting, managing, segments
from dejalu.library.rows import Packed
from tests.samples import BEAVERS, EXAMPLES, HONEST, PEAT, PEAT_PARAGRAPHS, prose

ANN = "Ann Pemberton_{}_assignsubmission_file/essay.txt"
DRAFT = f"{PEAT_PARAGRAPHS[0]}\n\n{prose('new', 200)}"


@pytest.fixture
def library(tmp_path):
    return dejalu.Library(tmp_path / "library")


def found(result):
    return {d.id: [(m.source, m.source_role) for m in d.matches] for d in result.documents}


def as_sources(result):
    return [
        (
            d.score,
            [
                replace(m, source_role=m.source_role.replace("library", "source"), collection=None)
                for m in d.matches
            ],
        )
        for d in result.documents
    ]


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize("template", [{}, {"prompt": PEAT[:400]}])
@pytest.mark.parametrize("at_once", [10**9, 1000])
def test_a_library_gives_the_matches_that_the_same_sources_give(library, fast, template, at_once):
    sources = {"beavers": BEAVERS, "peat": PEAT} | {f"z{n}": prose(n, 40) for n in range(3)}
    with patch.object(segments, "_LARGEST", 1):
        for id, text in sources.items():
            library.add({id: text}, fast=True)
    options = {"fast": fast, "template": template}
    with patch.object(consulting, "_AT_ONCE", at_once):
        stored = dejalu.check(EXAMPLES / "essays", library=library, **options)
    assert as_sources(stored) == as_sources(dejalu.check(EXAMPLES / "essays", sources, **options))
    assert sum(document.score_parts.library > 0 for document in stored.documents) >= 3
    assert not any(document.score_parts.sources for document in stored.documents)


def test_a_short_copy_is_found_beside_a_passage_that_hundreds_hold(library):
    common, short = (
        prose("declaration", 300),
        "Zebra quokka narwhal pangolin the axolotl of tapir okapi and gecko ibex lemur marmot.",
    )
    texts = {f"thesis-{n}": f"{common} {prose(n, 30)}" for n in range(250)}
    library.add(texts | {"z": f"{prose('z', 90)} {short}"}, fast=True)
    essay = f"{common} {prose('own', 300)} {short}"
    sources = [
        source for source, _ in found(dejalu.check({"e": essay}, library=library, fast=True))["e"]
    ]
    assert (len(sources), sources[-1]) == (101, "z")


def test_content_is_stored_whole():
    content = Content(
        "a\ud800😀\0\r\n", (Hidden(0, 1, True),), ((1, 2),), (Note(1, 2, 3),), (4,), (0, 3), "why"
    )
    assert Packed.of(content).content() == content


def test_the_same_file_again_changes_nothing(library, write, tmp_path):
    path = write("class/a.txt", PEAT)
    assert library.add(path, fast=True).added == ["a.txt"]
    before = {p: p.read_bytes() for p in library.database.folder.rglob("*") if p.is_file()}
    for named in (path, path.parent, tmp_path):
        assert library.add(named, fast=True) == managing.Changes(unchanged=["a.txt"])
    assert library.add(write("moved/a.txt", PEAT), fast=True).unchanged == ["a.txt"]
    assert {p: p.read_bytes() for p in library.database.folder.rglob("*") if p.is_file()} == before


def test_a_changed_file_with_no_author_is_kept_beside_the_old_one(library, write):
    path = write("essay.txt", PEAT)
    library.add(path, fast=True)
    times = path.stat()
    write("essay.txt", PEAT.replace("carbon", "copper"))
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert library.add(path, fast=True).added == ["essay.txt (2)"]
    assert library.add(path, collection="2026", fast=True).added == ["2026/essay.txt"]
    assert library.text("essay.txt") == PEAT


def test_only_the_same_author_in_the_same_collection_replaces(library, write):
    def add(author, text, collection="2026"):
        table = write("authors.csv", f"id,author\nessay,{author}")
        return library.add({"essay": text}, collection=collection, metadata=table, fast=True)

    assert add("Ann Lee", PEAT).added == ["essay"]
    assert add("Bo Ng", PEAT).added == ["2026/essay"]
    assert add("Ann Lee", HONEST, "2027").added == ["2027/essay"]
    assert add("ANN  LEE", BEAVERS).replaced == ["essay"]
    assert [library.text(entry.id) for entry in library.list()] == [PEAT, HONEST, BEAVERS]


def test_details_can_be_given_later_and_are_not_lost(library, write):
    path, table = write("a.txt", PEAT), write("authors.csv", "id,author,date\na.txt,Ann,2025")
    library.add(path, fast=True)
    assert library.add(path, metadata=table, fast=True).updated == ["a.txt"]
    assert library.add(path, fast=True).unchanged == ["a.txt"]
    assert [entry[:4] for entry in library.list()] == [("a.txt", "", "Ann", "2025")]


def test_a_file_is_not_reported_against_its_own_copy_but_anyone_elses_is(library, write):
    path = write("2025/a.txt", PEAT)
    library.add([path, write("2025/b.txt", BEAVERS)], fast=True)
    own = dejalu.check(path, library=library).documents[0]
    assert (own.score, own.matches) == (0, [])
    other = dejalu.check(write("2026/a.txt", PEAT), library=library).documents[0]
    assert (other.score_parts.library, other.matches[0].source) == (1, "a.txt")


def test_a_library_of_nothing_but_the_file_itself_is_no_comparison(library):
    library.add({"a": PEAT}, fast=True)
    (checked,) = dejalu.check({"a": PEAT}, library=library, fast=True).documents
    assert (checked.score, [flag.kind for flag in checked.flags]) == (
        None,
        ["stored-copy", "not-compared"],
    )


def test_a_moved_file_is_known_again_once_it_is_added_again(library, write, tmp_path):
    library.add([write("old/a.txt", PEAT), write("b.txt", BEAVERS)], fast=True)
    folder = (tmp_path / "old").rename(tmp_path / "new")
    assert library.add(folder, fast=True).unchanged == ["a.txt"]
    assert dejalu.check(folder, library=library, fast=True).documents[0].score == 0


def test_a_newcomer_is_matched_with_a_classmates_stored_copy(library, write):
    library.add(write("class/a.txt", PEAT), fast=True)
    result = dejalu.check(write("class/b.txt", PEAT).parent, library=library, fast=True)
    assert found(result) == {
        "a.txt": [("b.txt", "submission")],
        "b.txt": [("a.txt", "library"), ("a.txt", "submission")],
    }


def test_a_copy_that_is_stored_during_the_check_is_still_its_own(library, write):
    library.add({"b": BEAVERS}, fast=True)
    path, search = write("a.txt", PEAT), consulting.wording_leads

    def store_and_search(*arguments):
        library.add(path, fast=True)
        return search(*arguments)

    with patch.object(consulting, "wording_leads", store_and_search):
        assert dejalu.check(path, library=library, fast=True).documents[0].score == 0


@pytest.mark.parametrize(
    "name", ["Participant", "Teilnehmer_in", "Group 1", "Gruppe B", "Team Red"]
)
def test_a_placeholder_is_nobodys_name(library, write, name):
    old, new = (write(f"{name}_{n}_assignsubmission_file/e.txt", PEAT).parent for n in (11, 97))
    library.add(old, fast=True)
    assert dejalu.check(new, library=library, fast=True).documents[0].score == 1


def test_a_doubtful_version_replaces_nothing(library, write):
    def line(text, date="2026"):
        return json.dumps({"id": "1\0", "author": "Lee, Ann", "date": date, "text": text})

    library.add([write("a.jsonl", line(PEAT)), write("b.jsonl", line(BEAVERS))], fast=True)
    assert not library.add(write("b.jsonl", line(HONEST)), fast=True).replaced
    library.remove([entry.id for entry in library.list()][1:])
    assert not library.add(write("a.jsonl", line(DRAFT, "2024")), fast=True).replaced
    assert library.text("1\0") == PEAT
    table = write("authors.csv", "id,author\nnew,Ann Lee")
    result = dejalu.check({"new": f"{PEAT} More."}, library=library, metadata=table, fast=True)
    assert {role for _, role in found(result)["new"]} == {"own"}


@pytest.mark.parametrize(("number", "flags"), [(11, []), (57, ["same-name"])])
def test_own_earlier_work_is_shown_and_not_counted(library, write, number, flags):
    library.add(write(f"old/{ANN.format(11)}", PEAT).parent.parent, collection="2025", fast=True)
    write("new/Bo Ng_12_assignsubmission_file/essay.txt", DRAFT)
    folder = write(f"new/{ANN.format(number)}", DRAFT).parent.parent
    ann, bo = dejalu.check(folder, library=library, sources_only=True, fast=True).documents
    assert [(m.source_role, m.collection) for m in ann.matches] == [("own", "2025")]
    assert (ann.score, [flag.kind for flag in ann.flags]) == (0, flags)
    assert bo.score_parts.library > 0.1


def test_namesakes_in_canvas_and_teams_of_other_years_are_other_people(library, write):
    table = write("teams.csv", "id,team\nleeann_1_5_a.txt,red\nleeann_2_6_a.txt,red")
    library.add(write("leeann_1_5_a.txt", PEAT), metadata=table, fast=True)
    result = dejalu.check(
        write("leeann_2_6_a.txt", PEAT), library=library, metadata=table, fast=True
    )
    assert result.documents[0].score == 1


def test_checking_a_stored_class_again_gives_the_same_matches(library):
    library.add(EXAMPLES / "sources")
    first = dejalu.check(EXAMPLES / "essays", library=library)
    assert len(library.add(first).added) == 7
    assert dejalu.check(EXAMPLES / "essays", library=library).documents == first.documents
    twice = dejalu.check(EXAMPLES / "essays", EXAMPLES / "sources", library=library)
    assert as_sources(twice) == as_sources(first)
    apart = found(dejalu.check(EXAMPLES / "essays", library=library, sources_only=True))
    assert apart["borrowed.txt"] == [("copied.txt", "library")]


def test_library_documents_can_be_ignored(library):
    library.add({"handouts/peat": PEAT, "beavers": BEAVERS}, fast=True)
    result = dejalu.check({"e": PEAT + BEAVERS}, library=library, ignore="handouts/*", fast=True)
    assert found(result) == {"e": [("beavers", "library")]}
    with pytest.raises(dejalu.DejaluError, match="no source"):
        dejalu.check({"e": PEAT}, library=library, ignore="typo", fast=True)


def test_an_interrupted_addition_resumes(library, write):
    for number in range(6):
        folder = write(f"in/{number}.txt", prose(number, 100)).parent

    def interrupt(stage, done, total):
        if (stage, done) == ("Reading", 4):
            raise KeyboardInterrupt

    with patch.object(managing, "BATCH_BYTES", 1), pytest.raises(KeyboardInterrupt):
        library.add(folder, fast=True, progress=interrupt)
    changes = library.add(folder, fast=True)
    assert (len(changes.unchanged), changes.added) == (4, ["4.txt", "5.txt"])


def test_lines_with_one_id_are_all_kept(library, write):
    lines = [{"id": 1, "author": "A\ud800", "text": text} for text in (PEAT, BEAVERS)]
    path = write("a.jsonl", "\n".join([*map(json.dumps, lines), "no JSON"]))
    changes = library.add(path, fast=True)
    assert (changes.added, [file.id for file in changes.skipped]) == (
        ["1", "1 (2)"],
        ["a.jsonl/line 3"],
    )
    assert library.add(path, fast=True).unchanged == ["1", "1 (2)"]


def test_shared_outputs_name_no_earlier_student(library, write, tmp_path):
    stored = f"{PEAT_PARAGRAPHS[0]}\n\nA private remark on my health. {prose(1, 99)}"
    library.add({"Ann Pemberton.txt": stored}, collection="Thornbury's tutees", fast=True)
    result = dejalu.check({"essay": DRAFT}, library=library, fast=True)
    result.write_report(tmp_path / "one.html", "essay")
    result.anonymised().write_report(tmp_path / "blind.html")
    one, blind = ((tmp_path / name).read_text("utf-8") for name in ("one.html", "blind.html"))
    assert "private remark" not in one
    for output in (one, blind, result.anonymised().to_json()):
        assert "Earlier work 1" in output
        assert "Pemberton" not in output and "Thornbury" not in output


def test_the_commands(run, write):
    write("old/peat.txt", PEAT)
    write("old/scan.png", b"\x89PNG\r\n\x1a\n")
    added = run("library", "add", "lib", "old", "--collection", "2025", "--fast")
    assert (added.status, added.out) == (3, "Library: 1 added.\n")
    assert "Not stored: scan.png" in added.err

    write("new/a.txt", DRAFT)
    checked = run("check", "new", "--library", "lib", "--add", "--json", "-")
    jsonschema.validate(
        checked.json, json.loads((EXAMPLES.parent / "docs/result.schema.json").read_bytes())
    )
    assert checked.json["compared"]["summary"] == "0 sources, 1 library document; not the web"
    assert "Indexing the meaning of 1 library document" in checked.err
    (match,) = checked.json["documents"][0]["matches"]
    text = run("text", "lib", "--id", match["source"]).out
    assert text[match["source_start"] : match["source_end"]] == PEAT_PARAGRAPHS[0]
    assert [
        line.split("\t")[:2] for line in run("library", "list", "lib").out.splitlines()[1:]
    ] == [["a.txt", ""], ["peat.txt", "2025"]]

    refused = run("library", "remove", "lib", "a.txt", "typo")
    assert refused.status == 2 and "no document typo; nothing was removed" in refused.err
    assert run("library", "remove", "lib", "--collection", "2025").out == "Erased peat.txt.\n"
    assert run("library", "verify", "lib")[:2] == (0, "1 document whole; nothing to repair.\n")


def test_a_replacement_is_said(run, write):
    for text in (PEAT, BEAVERS):
        write(f"class/{ANN.format(1)}", text)
        outcome = run("library", "add", "lib", "class", "--fast")
    assert f"Replaced the earlier version of {ANN.format(1)}" in outcome.err
    write(f"class/{ANN.format(1)}", HONEST)
    outcome = run("check", "class", "--library", "lib", "--add", "--anonymise", "--fast")
    assert "1 replaced" in outcome.err and "Pemberton" not in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check essays --library typo --fast", "there is no library in"),
        ("library list typo", "there is no library in"),
        ("library add essays essays --fast", "holds other files"),
        ("library add essays/a.txt essays --fast", "is a file"),
        ("library add typo missing --fast", "no such file"),
        ("library add typo essays --model nowhere", "--fast"),
        ("check missing --library typo --add --fast", "no such file"),
        ("check essays --add", "--add needs a library"),
        ("check essays --against lib --fast", "--library"),
        ("check essays --library lib --json lib/dejalu-library.sqlite", "will not write over"),
        ("library remove lib", "name either"),
        ("library remove lib --collection typo", "no collection"),
    ],
)
def test_mistakes_change_nothing(run, write, tmp_path, arguments, message):
    dejalu.Library(tmp_path / "lib").add(write("essays/a.txt", PEAT), fast=True)
    before = sorted(tmp_path.rglob("*"))
    outcome = run(*arguments.split())
    assert outcome.status == 2 and message in outcome.err
    assert sorted(tmp_path.rglob("*")) == before


def test_the_first_check_starts_a_library_that_later_checks_pass_over(run, write):
    write("a.txt", PEAT)
    assert (
        run("check", ".", "--library", "lib", "--add", "--fast").status == 3
    )  # nothing to compare
    write("b.txt", PEAT)
    again = run("check", ".", "--library", "lib", "--fast", "--json", "-")
    assert (again.status, len(again.json["documents"]), again.json["skipped"]) == (0, 2, [])


def test_title_url_and_series_are_kept_listed_updated_and_erased(run, write, tmp_path):
    def add(**fields):
        path = write("a.jsonl", json.dumps({"id": "7", "text": PEAT, **fields}))
        return run("library", "add", "lib", path, "--fast").out

    add(title="Tourbi\ud800res", url="https://example.org/7")
    assert "1 given new details" in add(series="Gazette")
    assert "1 already there" in add()
    assert [line.split("\t")[5:] for line in run("library", "list", "lib").out.splitlines()] == [
        ["title", "url", "series"],
        ["Tourbi?res", "https://example.org/7", "Gazette"],
    ]
    library = dejalu.Library(tmp_path / "lib")
    assert library.search("TOURBI")[0] == 1
    library.remove("7")
    assert b"Tourbi" not in library.database.path.read_bytes()
