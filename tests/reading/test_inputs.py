import json
import zipfile

import pytest

import dejalu
from dejalu.reading import limits, worker
from dejalu.reading.details import from_export, parse_date
from dejalu.reading.inputs import read_inputs
from dejalu.reading.items import ids_of
from tests.reading.files import docx, w_paragraph, zipped
from tests.samples import BEAVERS, HONEST, PEAT


def read(*paths, metadata=None):
    documents, skipped = read_inputs({"submission": paths}, metadata)
    return {d.id: d for d in documents}, {file.id: file.reason for file in skipped}


def test_a_zip_as_it_really_comes(write, tmp_path):
    inner = zipped({"draft.txt": "inner"})
    debris = ["__MACOSX/._a.txt", "x/.DS_Store", "x/~$essay.docx", "Thumbs.db", "empty/"]
    entries = {
        "x\\A.TXT": "a",
        "../../up.txt": "up",
        "Zoe\u0308.txt": "z",
        "x/more.zip": inner,
        "...and.md": "m",
    }
    others = {"photo.JPG": "?", "old.pages/index.xml": "", "old.pages/preview.jpg": ""}
    documents, skipped = read(
        write("in/class.ZIP", zipped(dict.fromkeys(debris, "") | entries | others))
    )
    assert {id: d.content.text for id, d in documents.items()} == {
        "x/A.TXT": "a",
        "up.txt": "up",
        "...and.md": "m",
        "Zoë.txt": "z",
        "x/more.zip/draft.txt": "inner",
    }
    assert list(skipped) == ["old.pages", "photo.JPG"]
    assert [path.name for path in tmp_path.rglob("*.*")] == ["class.ZIP"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("José Müller.txt", "cp850"), ("Dvořák Zdeněk.txt", "cp852"), ("Čeněk 李.txt", "utf-8")],
)
def test_names_that_do_not_say_their_encoding(write, name, encoding):
    stored = name.encode(encoding)
    placeholder = "?" * len(stored)
    archive = zipped({placeholder: "text"}).replace(placeholder.encode(), stored)
    assert list(read(write("a.zip", archive))[0]) == [name]


def test_two_entries_of_one_name_are_both_read(write):
    archive = zipped({"a.txt": "one", "b.txt": "two"}).replace(b"b.txt", b"a.txt")
    documents, _ = read(write("a.zip", archive))
    assert sorted(d.content.text for d in documents.values()) == ["one", "two"]


def test_limits(write, monkeypatch):
    nested = zipped({"a.txt": "deep"})
    for _ in range(limits.ARCHIVE_DEPTH):
        nested = zipped({"in.zip": nested})
    monkeypatch.setattr(limits, "FREELY_UNPACKED", 100_000)
    monkeypatch.setattr(limits, "TEXT_BYTES", limits.MB)
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 20)
    write("c/nested.zip", nested)
    write("c/bomb.zip", zipped({"big.txt": " " * 900_000, "fine.txt": "fine"}))
    write("c/bombs.zip", zipped({f"{n}.txt": " " * 90_000 for n in range(9)}))
    write("c/many.zip", zipped({f"{n}.txt": "" for n in range(21)}))
    write("c/odd.zip", zipped({"a.txt": "a"}, zipfile.ZIP_BZIP2))
    write("c/cut.zip", nested[:40])
    documents, skipped = read(write("c/large.txt", " " * (limits.MB + 1)).parent)
    assert list(documents) == ["bomb.zip/fine.txt"]
    expected = {
        "bomb.zip/big.txt": "100 times its size",
        "bombs.zip": "100 times its size",
        "cut.zip": "damaged",
        "large.txt": "limit of 1 MB",
        "many.zip": "more than 20 entries",
        "nested.zip/in.zip/in.zip/in.zip": "nested",
        "odd.zip/a.txt": "unzip it first",
    }
    assert skipped.keys() == expected.keys()
    assert all(reason in skipped[id] for id, reason in expected.items())


@pytest.mark.parametrize(
    ("misdeed", "reason"),
    [("os._exit(11)", "crashed"), ("time.sleep(60)", "longer than the limit")],
)
def test_a_reader_that_crashes_or_hangs_costs_one_file(write, monkeypatch, misdeed, reason):
    sabotage = (
        "import os, time, dejalu.reading.formats as f; parse = f.parse;"
        f"f.parse = lambda format, data: {misdeed} if data == b'bad' else parse(format, data); serve()"
    )
    monkeypatch.setattr(worker, "_START", worker._START.removesuffix("serve()") + sabotage)
    monkeypatch.setattr(limits, "READER_SECONDS", 5)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    paths = [
        write(name, content)
        for name, content in (("a.html", "bad"), ("b.docx", docx(w_paragraph("good"))))
    ]
    documents, skipped = read(*paths)
    assert documents["b.docx"].content.text == "good"
    assert reason in skipped["a.html"]


def test_json_lines(run, write):
    lines = [
        json.dumps({"id": 7, "text": "a\u2028b", "author": "A"}, ensure_ascii=False),
        "",
        "{",
        '{"id": "x"}',
    ]
    documents, skipped = read(write("corpus.jsonl", "\ufeff" + "\r\n".join(lines)))
    assert [(id, d.content.text, d.details.author) for id, d in documents.items()] == [
        ("7", "a\u2028b", "A")
    ]
    assert list(skipped) == ["corpus.jsonl/line 3", "corpus.jsonl/line 4"]
    assert run("text", "corpus.jsonl", "--id", "7").out == "a\u2028b"
    assert "--id" in run("text", "corpus.jsonl").err


@pytest.mark.parametrize(
    ("path", "author"),
    [
        ("Zoé Test_123_assignsubmission_file/essay.docx", "Zoé Test"),
        ("Zoé Test_123_assignsubmission_file_/sub/essay.docx", "Zoé Test"),
        ("Zoé Test_123_assignsubmission_file_essay.docx", "Zoé Test"),
        ("Zoé Test_123_assignsubmission_onlinetext/onlinetext.html", "Zoé Test"),
        ("Zoé Test_123_assignsubmission_file/draft_10_20_final.docx", "Zoé Test"),
        ("testzoe_123_456_essay.docx", "testzoe"),
        ("testzoe_LATE_123_456_my_essay.docx", "testzoe"),
        ("testzoe_123_text.html", "testzoe"),
        ("essay_2024_10_ann.docx", None),
        ("essay_15_10_2024_ann.docx", None),
        ("essay_1.docx", None),
        ("essay_1_20231234_ann.docx", None),
    ],
)
def test_course_exports_name_the_student(path, author):
    assert from_export(path.split("/")).author == author


def test_one_students_files_are_not_matched_but_a_namesakes_are(run, write):
    entries = {
        "Ann Test_1_assignsubmission_file/draft.txt": PEAT,
        "Ann Test_1_assignsubmission_onlinetext/onlinetext.html": f"<p>{PEAT}{BEAVERS}",
        "Ann Test_2_assignsubmission_file/essay.txt": BEAVERS,
        "Bo Test_3_assignsubmission_file/essay.pages": "",
    }
    write("export.zip", zipped(entries))
    documents = run("check", "export.zip", "--fast", "--json", "-").json["documents"]
    assert [[m["source"][:10] for m in d["matches"]] for d in documents] == [
        [],
        ["Ann Test_2"],
        ["Ann Test_1"],
    ]
    outcome = run("check", "export.zip", "--fast")
    assert "Ann Test: draft.txt" in outcome.out
    assert "Not checked: Bo Test: essay.pages" in outcome.err


@pytest.mark.parametrize(
    "table",
    [
        "id,author,team,date\nann/a.txt,Zoé,red,2024-03-05\n",
        "\ufeffClass list\r\n\r\n Date ;File;AUTHOR;Team\r\n5. 3. 2024;c\\ann\\a.txt;Zoé;red\r\n;;;\r\n",
        "file\tauthor\tteam\tdate\nann/\tZoé\tblue\t2024-03-05 10:00\nb.txt\t\t\t\nc/ann/a.txt\t\tred\t\n",
    ],
)
def test_metadata_as_spreadsheets_save_it(write, table):
    folder = write("c/ann/a.txt", HONEST).parent.parent
    documents, skipped = read(folder, metadata=write("c/list.csv", table))
    details = documents["ann/a.txt"].details
    assert (details.author, details.team, details.date, skipped) == ("Zoé", "red", "2024-03-05", {})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,date\na.txt,01/02/2024\n", "line 2: write the date 01/02/2024 as year-month-day"),
        ("id,author\na.txt,A\na.txt,B\n", "line 3: a.txt is listed twice"),
        ("a.txt,A\n", "needs a header row"),
    ],
)
def test_bad_metadata_is_explained(write, table, message):
    with pytest.raises(dejalu.DejaluError, match=message):
        read(write("a.txt", HONEST), metadata=write("list.csv", table))


def test_dates_keep_their_precision():
    assert list(map(parse_date, ["2020", "2020-5", "2020/05/17", "2020-02-30"])) == [
        "2020",
        "2020-05",
        "2020-05-17",
        None,
    ]


def test_an_id_that_reaches_the_root_starts_with_one_slash():
    paths = [(("/", "srv", "a.txt"), 0), (("/", "backup", "srv", "a.txt"), 0)]
    assert ids_of(paths) == ["/srv/a.txt", "backup/srv/a.txt"]
