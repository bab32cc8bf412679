"""What must not be in a file that is passed on. All the names are made up."""

import json

import pytest

import dejalu
from dejalu.document import Skipped
from dejalu.report.names import Names
from dejalu.report.page_data import page_data
from dejalu.report.sharing import about_each
from tests.samples import PEAT, PEAT_PARAGRAPHS, edited, prose

SHARED, CROWDED, EARLIER = (prose(seed, 60) for seed in ("shared", "crowded", "earlier"))
OTHERS = ["Quillon", "Vexley", "Zorvath", "Ybarrow", "Thrumley", "Oskwith", "Pellmoor", "778899"]


@pytest.fixture
def course(write):
    def hand_in(name, number, file, text):
        write(f"class/{name}_{number}_assignsubmission_file/{file}", text)

    lab = "Written with Quillon Vexley, qv@school.example."
    hand_in(
        "Marisette Dunwoodie",
        1,
        "essay.txt",
        f"{lab} {prose(1, 50)}\n\n{SHARED}\n\n{CROWDED[:250]}\n\n{PEAT_PARAGRAPHS[0]}\n\n{EARLIER}",
    )
    hand_in(
        "Quillon Vexley",
        778899,
        "vexley.txt",
        f"VEXLEY, Quillon 778899 {prose(2, 50)}\n\n{SHARED}\n\n{prose(3, 50)}",
    )
    hand_in("Zorvath Ybarrow", 3, "broken.docx", b"PK\x03\x04")
    for number in range(12):
        write(f"class/oskwith-{number}.txt", f"{prose((number, 4), 50)}\n\n{CROWDED}")
    write("old/Thrumley Pellmoor_9_assignsubmission_file/old.txt", f"{prose(5, 50)}\n\n{EARLIER}")
    write("old/peat.txt", PEAT), write("old/Pellmoor-notes.txt", prose(6, 50))
    write(
        "authors.csv",
        "id,author,date\nPellmoor-notes.txt,T. Pellmoor,\nold.txt,,2030\nessay.txt,,2020\n",
    )
    return (
        "check",
        "class",
        "--against",
        "old",
        "--metadata",
        "authors.csv",
        "--ignore",
        "Pellmoor-*",
        "--fast",
    )


def test_a_students_report_holds_no_other_name_and_only_the_matched_text(run, course, tmp_path):
    assert run(*course, "--reports", "class/reports").status == 3
    reports = list((tmp_path / "class/reports").iterdir())
    assert len(reports) == 14
    (page,) = (path.read_text("utf-8") for path in reports if "Marisette" in path.name)
    assert [name for name in OTHERS if name.lower() in page.lower()] == []
    assert "qv@" not in page
    for private in (prose(2, 50), prose(3, 50), prose(5, 50), CROWDED[260:]):
        assert not [word for word in private.split() if len(word) > 5 and word in page]
    for kept in (
        "Marisette Dunwoodie",
        "Classmate 1",
        "Earlier work 2",
        "peat.txt",
        "12 classmates",
        "is dated 2030",
    ):
        assert kept in page
    assert page.count(SHARED) == 2
    assert len(run(*course, "--json", "-").json["documents"]) == 14


def test_anonymise_covers_every_output_and_the_plain_csv_is_its_key(run, course, tmp_path):
    outputs = (
        "--report",
        "out/r.html",
        "--csv",
        "out/r.csv",
        "--json",
        "out/r.json",
        "--reports",
        "out",
    )
    (tmp_path / "out").mkdir()
    outcome = run(*course, "--anonymise", *outputs)
    written = "".join(path.name + path.read_text("utf-8") for path in (tmp_path / "out").iterdir())
    everything = (written + outcome.out + outcome.err).lower()
    assert [
        name for name in (*OTHERS, "Marisette", "Dunwoodie") if name.lower() in everything
    ] == []

    scores = {
        d["id"]: d["score"] for d in json.loads((tmp_path / "out/r.json").read_bytes())["documents"]
    }
    plain = run(*course, "--csv", "key.csv", "--json", "-").json["documents"]
    lines = (tmp_path / "key.csv").read_text("utf-8").splitlines()
    key = {line.split(",")[0]: line.split(",")[-1] for line in lines}
    assert scores == {key[document["id"]]: document["score"] for document in plain}


def test_an_unknown_submission(tmp_path):
    with pytest.raises(dejalu.DejaluError, match="no checked submission b"):
        dejalu.check({"a": PEAT}, fast=True).write_report(tmp_path / "r.html", "b")


@pytest.mark.parametrize(
    ("id", "author", "text", "left"),
    [
        ("1.txt", "Éloise van Tarrow", "By Eloise Van Tarrow.", "By ."),
        ("1.txt", "Éloise van Tarrow", "By Éloise van Tarrow.", "By ."),
        ("1.txt", "Will Brownlet", "Will it? Will J. Brownlet asks.", "Will it?  asks."),
        ("1.txt", "Will Brownlet", "Brownlet 2", " 2"),
        ("brownlet_will_essay.docx", None, "Name: Will Brownlet\nA will", "Name: \nA will"),
        ("1.txt", "Jan Novák", "Esej Jana Nováka. jan novák. Od Nováka.", "Esej . . Od ."),
        ("1.txt", "Pavel Marek", "Esej Pavla Marka.", "Esej ."),
        ("1.txt", "Jörg Müller", "Joerg Mueller, JörgMüller_1", ", _1"),
        ("joerg_mueller.txt", None, "By Jörg Müller.", "By ."),
        ("1.txt", "Will May", "Name: Will\nNo\nMay 2\nIn May it", "Name: \nNo\n 2\nIn May it"),
        ("BobOkonkwo.txt", None, "By Bob Okonkwo.", "By ."),
        ("王小明.txt", None, "姓名：王小明同学", "姓名：同学"),
        ("20231187 essay 2024.txt", None, "Essay 20231187, 2024", "Essay , 2024"),
        ("Alice Thornbury.txt", None, "As Thornbury says", "As  says"),
        ("1.txt", "林雨桐", "作者林雨桐写道", "作者写道"),
    ],
)
def test_names_are_blacked_out_at_the_same_offsets(id, author, text, left):
    blacked = Names([Skipped(id, "submission", "", author)]).blacked_out(text)
    assert len(blacked) == len(text)
    assert blacked.replace("█", "") == left


def anonymised_openings(openings):
    """What is left of the opening of each file's text."""
    essays = {id: f"{text}\n\n{prose(id, 60)}" for id, text in openings.items()}
    result = dejalu.check(essays, fast=True).anonymised()
    return {result.text(d.id).partition("\n\n")[0].replace("█", "") for d in result.documents}


def test_names_that_canvas_runs_together(write):
    names = {
        "thornburyalice": "Alice Thornbury|THORNBURY, Alice",
        "garcialopezmaria": "María García López|López",
        "vantarroweloise": "Eloise van Tarrow|Tarrow",
        "okonkwobob": "Okonkwo|okonkwobob",
    }
    for number, (name, text) in enumerate(names.items(), 1000):
        path = write(f"class/{name}_{number}_77_essay.txt", f"{text}\n\n{prose(name, 60)}")
    result = dejalu.check(path.parent, fast=True).anonymised()
    assert {result.text(d.id).split("\n")[0].replace("█", "") for d in result.documents} == {"|"}


@pytest.mark.parametrize(
    "names",
    [
        {
            f"{first} Nguyen.txt": f"{first} Nguyen"
            for first in "Huy Minh Lan Mai Thu An Vy".split()
        },
        {f"Ann Pemberton/part{n}.txt": "Ann Pemberton" for n in range(7)} | {"b": ""},
        {f"Ann Pemberton part{n}.txt": "Pemberton" for n in range(7)} | {"b": ""},
    ],
    ids=["namesakes", "a folder", "several files"],
)
def test_a_name_in_many_file_names(names):
    assert anonymised_openings(names) == {""}


def test_topics_that_files_are_named_after_stay():
    openings = {
        "French Revolution.txt": "The French Revolution was long. " * 3,
        "beavers final essay.txt": "Final Essay. Beavers build, as beavers do and beavers must.",
        "Hamlet - Alice Thornbury.txt": "Hamlet waits, Hamlet talks and Hamlet dies.",
    }
    assert anonymised_openings(openings) == set(openings.values())


def pages_about_each(result, anonymous):
    findings = result.anonymised() if anonymous else result
    ids = [document.id for document in findings.documents]
    return [page_data(alone, True) for alone in about_each(findings, ids)]


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_students_report_lists_their_own_unread_file_and_no_namesakes(write, anonymous):
    write("class/Dan Whitlock_1_assignsubmission_file/cover.txt", prose(1, 40))
    write("class/Dan Whitlock_1_assignsubmission_file/essay.docx", b"PK\x03\x04")
    other = write("class/Dan Whitlock_2_assignsubmission_file/essay.txt", prose(2, 60))
    pages = pages_about_each(dejalu.check(other.parents[1], fast=True), anonymous)
    assert {p["documents"][0]["words"]: len(p["unread"]) for p in pages} == {40: 1, 60: 0}


@pytest.mark.parametrize("anonymous", [False, True])
def test_an_earlier_students_work_has_no_context_but_ones_own_has(write, anonymous):
    essay = write("now/Ann Roe_1_assignsubmission_file/a.txt", f"{SHARED}\n\n{EARLIER}")
    write("past/Ann Roe_1_assignsubmission_file/b.txt", f"Mine alone.\n\n{SHARED}")
    old = write("past/Zoe Quill_2_assignsubmission_file/c.txt", f"Private words.\n\n{EARLIER}")
    result = dejalu.check(essay.parents[1], old.parents[1], fast=True)
    (page,) = pages_about_each(result, anonymous)
    held = [text["pieces"][0][1] for text in page["texts"][1:]]
    assert held == [f"Mine alone.\n\n{SHARED}", EARLIER]
    assert len({text["name"] for text in page["texts"]}) == 3


def test_a_group_passage_stands_beside_the_matched_part_of_a_classmates_copy():
    whole = f"{CROWDED} {SHARED} {EARLIER}"
    essays = {f"s{n:02}": f"{prose(n, 50)}\n\n{whole}" for n in range(12)}
    essays["s12"] = f"{prose(12, 50)}\n\n{edited(f'{CROWDED} {SHARED}', 9)}"
    page = pages_about_each(dejalu.check(essays, fast=True), False)[-1]
    (match,) = page["documents"][0]["matches"]
    assert page["texts"][match["source"]]["pieces"] == [(0, f"{CROWDED} {SHARED}".rstrip("."))]
    assert match["shared"]


@pytest.mark.parametrize(("year", "named"), [(1881, True), (2019, False)])
def test_a_supplied_source_is_still_supplied_once_names_are_gone(write, year, named):
    references = f"Darwin, C. ({year}). Mould and its worms. Murray.\n\nAsh, B. (2001). Fens. Hale."
    essay = write("a.txt", f"{prose(1, 50)}\n\n{PEAT_PARAGRAPHS[0]}\n\nReferences\n\n{references}")
    metadata = write("m.csv", f"id,author,date\nbook.txt,Charles Darwin,{year}\n")
    result = dejalu.check(essay, write("book.txt", PEAT), metadata=metadata, fast=True)
    whole = page_data(result.anonymised(), False)
    for page in (whole, *pages_about_each(result, False), *pages_about_each(result, True)):
        assert page["works"] == [("Ash, B. (2001). Fens. Hale.", [0])]
        assert ("Darwin" in str(page)) == named


@pytest.mark.parametrize("anonymous", [False, True])
def test_an_unread_joint_file_is_listed_without_the_other_author(write, anonymous):
    essay = write("class/a.txt", prose(1, 60))
    write("class/roe-and-quill.docx", b"PK\x03\x04")
    metadata = write("m.csv", "id,author\na.txt,Ann Roe\nroe-and-quill.docx,Ann Roe; Zoe Quill\n")
    result = dejalu.check(essay.parent, {"peat.txt": PEAT}, metadata=metadata, fast=True)
    (page,) = pages_about_each(result, anonymous)
    assert [file["name"] for file in page["unread"]] == ["Joint work 1"]


def test_the_member_whose_copy_is_the_groups_text_is_shown_anothers():
    essays = {f"s{n:02}": f"{prose(n, 50)}\n\n{edited(CROWDED, 14 + n)}" for n in range(13)}
    essays["first"] = f"{prose(99, 50)}\n\n{CROWDED}"
    result = dejalu.check(essays, fast=True)
    for page in (page_data(result, False), pages_about_each(result, False)[0]):
        assert [bool(m.get("shared")) for m in page["documents"][0]["matches"] if "group" in m] == [
            True
        ]


def everything_written(folder):
    return "".join(path.read_text("utf-8") for path in folder.iterdir()).lower()


@pytest.mark.parametrize("sources", ["class", "copy"])
@pytest.mark.parametrize("options", [(), ("--sources-only",)])
def test_a_class_that_is_among_the_sources_too(run, write, tmp_path, sources, options):
    for folder in ("class", "copy"):
        write(f"{folder}/dunwoodie.txt", f"By Dunwoodie. {prose(1, 50)}\n\n{SHARED}")
        write(f"{folder}/vexley.txt", f"Private words.\n\n{SHARED}\n\n{prose(2, 50)}")
        write(f"{folder}/ybarrow.docx", b"PK\x03\x04")
    check = "check", "class", "--against", sources, "--fast", *options
    run(*check, "--reports", "each")
    page = (tmp_path / "each/report-dunwoodie.txt.html").read_text("utf-8")
    assert [word for word in ("vexley", "ybarrow", "Private words") if word in page] == []
    assert "By Dunwoodie" in page

    outcome = run(*check, "--anonymise", "--reports", "blind", "--report", "r.html")
    shown = everything_written(tmp_path / "blind") + (tmp_path / "r.html").read_text("utf-8")
    shown += outcome.out + outcome.err
    assert [name for name in ("dunwoodie", "vexley", "ybarrow") if name in shown] == []


def test_a_students_name_in_the_id_or_details_of_a_source(run, write, tmp_path):
    write("class/Ann Roe_1_assignsubmission_file/a.txt", f"{SHARED}\n\n{EARLIER}\n\n{CROWDED}")
    write("class/Quillon Vexley_2_assignsubmission_file/b.txt", prose(1, 60))
    write("old/Quillon Vexley.txt", SHARED), write("old/Vexley Quillon.txt", EARLIER)
    write("old/Vexley's scan.docx", b"PK\x03\x04"), write("old/notes.txt", CROWDED)
    write(
        "m.csv",
        "id,title,url,series,date\na.txt,,,,2020\n"
        "notes.txt,Notes by Vexley,https://school.example/Quillon%20Vexley,Vexley's blog,2030\n",
    )
    check = "check", "class", "--against", "old", "--metadata", "m.csv", "--fast"
    run(*check, "--reports", "each")
    (own,) = (tmp_path / "each").glob("*Ann*")
    assert "Vexley" not in own.read_text("utf-8")

    (tmp_path / "out").mkdir()
    names = {"report": "r.html", "json": "r.json", "csv": "r.csv", "clusters": "c.jsonl"}
    outputs = [f"--{option}=out/{name}" for option, name in names.items()]
    outcome = run(*check, "--anonymise", *outputs)
    assert (
        "vexley" not in everything_written(tmp_path / "out") + (outcome.out + outcome.err).lower()
    )
    documents = json.loads((tmp_path / "out/r.json").read_bytes())["documents"]
    assert {(m["source"], m["source_title"]) for d in documents for m in d["matches"]} == {
        (f"{'█' * 14}.txt", None),
        (f"{'█' * 14}.txt (2)", None),
        ("notes.txt", f"Notes by {'█' * 6}"),
    }


def test_a_classmates_passage_that_ends_inside_an_address():
    essays = {
        "a": f"{SHARED} Write to quillon.vexley {prose(1, 40)}",
        "b": f"{SHARED} Write to quillon.vexley@school.example {prose(2, 40)}",
    }
    page = pages_about_each(dejalu.check(essays, fast=True), False)[0]
    ((_, passage),) = page["texts"][1]["pieces"]
    assert passage == f"{SHARED} Write to {'█' * 14}"


@pytest.mark.parametrize("letter", ["a", "\N{CYRILLIC SMALL LETTER A}"])
def test_a_groups_passage_that_ends_inside_an_address(letter):
    shared = f"{CROWDED.replace('a', letter, 9)} Write to quillon.vexley"
    essays = {
        f"s{n:02}": f"{prose(n, 50)}\n\n{shared}@{host * 5}.{host * 2} {prose((n, 2), 40)}"
        for n, host in enumerate("abcdefghijklm")
    }
    essays["s13"] = f"{prose(13, 50)}\n\n{CROWDED} Write to me soon. {prose(14, 40)}"
    result = dejalu.check(essays, fast=True)
    assert result.groups[0].text.endswith("quillon.vexley@")
    blind = result.anonymised()
    assert blind.groups[0].text.endswith(f"Write to {'█' * 15}")
    pages = [page_data(blind, False), *pages_about_each(result, False)]
    assert "quillon" not in str([blind.to_json(), pages, pages_about_each(result, True)])


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_long_reference_that_is_cut_inside_an_address(anonymous):
    reference = (
        f"Ash, B. (2001). {'Fens and mires, ' * 23}"[:383] + " quillon.vexley@school.example"
    )
    essay = f"{prose(1, 60)}\n\nReferences\n\n{reference}\n\nHale, C. (2002). Bogs. Murray."
    (page,) = pages_about_each(dejalu.check({"a": essay}, {"b": PEAT}, fast=True), anonymous)
    assert page["works"][0][0] == reference[:384] + "█" * 16
