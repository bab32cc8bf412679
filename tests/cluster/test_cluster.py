"""A cluster gives exactly what one machine gives."""

import json
import os
import random
import signal
import socket
import time
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dejalu
from benchmarks.misreading import uniform
from tests.samples import BEAVER_PARAGRAPHS, EXAMPLES, PEAT_PARAGRAPHS, edited, example, prose

PROMPT, LICENCE, LECTURE = prose("prompt", 30), prose("licence", 40), prose("lecture", 90)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def same(one, other):
    assert json.loads(one.to_json()) == json.loads(other.to_json())


@pytest.fixture
def archive(write, tmp_path):
    """Copies, edits, crowds, series, faint leads and faults, in every kind of input."""
    rng = random.Random(0)

    def essay(number):
        parts = [prose(("own", number, n), 60) for n in range(3)]
        parts += [LECTURE] * (number % 4 == 0) + [LICENCE] * (number % 5 == 0)
        parts.append(edited(prose(("source", rng.randrange(300)), 80), rng.randint(3, 9)))
        parts.append(edited(prose(("own", rng.randrange(60), 0), 60), rng.randint(2, 20)))
        rng.shuffle(parts)
        return "\n\n".join([PROMPT, *parts])

    essays = [{"id": f"e{n}", "text": essay(n), "series": "x" * (n < 25)} for n in range(60)]
    essays[40:40] = [{"text": essay(99)}, {"id": "short", "text": "Too short."}, {"id": "e1"}]
    write("class/essays.jsonl", lines(essays) + "\n{broken\n")
    write("class/loose.txt", f"{essay(61)}\n\nReferences\n\nSmith, J. (1999). Peat. London: Fen.\n")
    with zipfile.ZipFile(tmp_path / "class" / "late.zip", "w") as late:
        late.writestr("ann.md", essay(62))
        late.writestr("scan.pdf", "not a PDF")
        for name in ("a.txt", "b.txt"):
            late.writestr(name, uniform(f"{prose(name, 150)} {example('peat')}", 0.1, rng)[0])
    sources = [{"id": str(n), "text": f"{prose(('source', n), 80)} {LICENCE}"} for n in range(300)]
    rng.shuffle(sources)
    pq.write_table(pa.Table.from_pylist(sources), tmp_path / "sources.parquet", row_group_size=20)
    return {
        "submissions": tmp_path / "class",
        "against": [tmp_path / "sources.parquet", tmp_path / "class"],
        "own": {"earlier": prose(("own", 7, 1), 60)},
        "template": write("prompt.txt", PROMPT),
        "metadata": write("people.csv", "id,team\ne30,t\ne31,t\n"),
        "ignore": "1?",
        "fast": True,
    }


def test_the_result_is_that_of_one_machine(client, archive, tmp_path):
    alone = dejalu.check(**archive, style=True)
    stages = set()
    spread = dejalu.check(
        **archive, style=True, client=client, work=tmp_path, progress=lambda s, *_: stages.add(s)
    )
    same(spread, alone)
    assert alone.groups and len(alone.skipped) > 3
    assert {m.source_role for d in alone.documents for m in d.matches} == {
        "source",
        "submission",
        "own",
    }
    assert {"Reading", "Searching", "Aligning", "Scoring"} <= stages
    assert spread.clusters() == alone.clusters()
    spread.write_report(tmp_path / "report.html")
    assert not list(tmp_path.glob("cluster-*"))


def test_so_is_that_by_meaning(client, tmp_path):
    paragraphs = [*PEAT_PARAGRAPHS, *BEAVER_PARAGRAPHS]
    essays = {path.stem: path.read_text("utf-8") for path in EXAMPLES.glob("essays/*.txt")}
    essays |= {f"copy {n}": f"{prose(n, 40)}\n\n{paragraphs[n % 3]}" for n in range(12)}
    essays["peat"] = example("peat")
    sources = {f"{n % 7}-{n}": paragraphs[n % 4] for n in range(200)} | {
        name: example(name) for name in ("peat", "beavers")
    }
    alone = dejalu.check(essays, sources)
    same(dejalu.check(essays, sources, client=client, work=tmp_path), alone)
    kinds = {(m.kind, m.source_role) for d in alone.documents for m in d.matches}
    assert {kind for kind, _ in kinds} >= {"translated", "reworded"}
    among_themselves = dejalu.check(essays)
    same(dejalu.check(essays, client=client, work=tmp_path), among_themselves)
    assert "translated" in {m.kind for d in among_themselves.documents for m in d.matches}


@pytest.mark.skipif(os.name != "posix", reason="kills by signal")
def test_killed_workers_change_nothing(client, archive, tmp_path):
    fatal = {"Matching fingerprints", "Finding groups"}

    def kill(stage, done, total):
        if stage in fatal:
            fatal.remove(stage)
            client.wait_for_workers(3)
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)

    same(
        dejalu.check(**archive, client=client, work=tmp_path, progress=kill),
        dejalu.check(**archive),
    )
    assert not fatal
    client.wait_for_workers(3)


def test_a_failed_run_resumes_and_the_workers_write_parquet(client, archive, tmp_path, caplog):
    def fail(stage, done, total):
        if stage == "Finding groups":
            raise KeyboardInterrupt

    expected = json.loads(dejalu.check(**archive).to_json())
    # The same files, through fsspec.
    archive["submissions"] = archive["submissions"].as_uri()
    archive["against"][1] = archive["submissions"]
    folder, stages = tmp_path / "out", []
    with pytest.raises(KeyboardInterrupt):
        dejalu.check_to_parquet(**archive, client=client, folder=folder, progress=fail)
    assert not (folder / "check.json").exists()
    (folder / f"cluster-{'0' * 32}").mkdir()
    next(folder.glob("cluster-*/the wording of the submissions-1.npz")).write_text("damaged")
    summary = dejalu.check_to_parquet(
        **archive, client=client, folder=folder, progress=lambda stage, *_: stages.append(stage)
    )
    assert "Searching" not in stages and caplog.text.count("Going on") == 2

    def table(name):
        return sorted(pq.read_table(folder / name).to_pylist(), key=lambda row: row["id"])

    matches = [
        {"id": d["id"], **match} for d in expected["documents"] for match in d.pop("matches")
    ]
    assert table("matches") == matches
    assert table("documents") == expected["documents"]
    assert table("groups") == [{"id": g["id"], "text": g["text"]} for g in expected["groups"]]
    about = json.loads((folder / "check.json").read_text())
    assert all(about[key] == expected[key] for key in ("signature", "compared", "skipped"))
    assert summary.matches == len(matches)
    assert {path.name for path in folder.iterdir()} == {
        ".dejalu",
        "check.json",
        "documents",
        "groups",
        "matches",
    }


def test_the_command_line(client, run, write, tmp_path):
    write("class/a.txt", LECTURE)
    write("class/b.txt", f"{LECTURE} {PROMPT}")
    write("class/c.txt", f"{LICENCE} {LICENCE.replace('a', 'а')}")
    theirs = write("theirs/documents/part-0.parquet", "as pyarrow names it")
    command = "check", "class", "--fast", "--scheduler", client.scheduler.address
    outcome = run(*command, "--parquet", "out", "--fail-above", 80)
    assert (outcome.status, outcome.out.split()[:2]) == (1, ["100%", "a.txt"])
    assert "1 submission with the flag lookalike-letters" in outcome.err
    for options, message in {
        ("--parquet", "class/out"): "among the inputs",
        ("--parquet", "."): "holds other files",
        ("--parquet", "out", "--json", "-"): "no other output",
        ("--parquet", "class/../class/out"): "among the inputs",
        ("--work", "class/work"): "among the inputs",
        ("--parquet", "theirs"): "holds other files",
        ("--library", "shelf"): "cannot be used",
        ("--against", "nonesuch://x"): "cannot be opened",
    }.items():
        assert message in run(*command, *options).err
    assert "cannot be loaded" in run(*command[:2], *command[3:], "--model", "nonesuch").err
    assert "need a cluster" in run("check", "class", "--parquet", "out").err
    assert "were kept" in run("check", "class/a.txt", *command[2:], "--parquet", "out").err
    assert (tmp_path / "out" / "check.json").exists() and theirs.exists()
    write("dejalu.toml", f'scheduler = "{client.scheduler.address}"')
    assert "cannot name a scheduler" in run("check", "class").err


def test_a_port_that_is_not_a_scheduler(run, write, monkeypatch):
    monkeypatch.setattr("dejalu.cli.cluster._PATIENCE", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        outcome = run("check", write("a.txt", LECTURE), "--scheduler", address)
        no_keys = run("check", "a.txt", "--scheduler", f"tls://{address}")
    assert no_keys.err.startswith("dejalu: cannot connect")
    assert outcome.status == 2 and "there is no Dask scheduler" in outcome.err


def test_a_checkpoint_is_not_for_another_text_of_the_same_size_and_time(client, write, tmp_path):
    essay, source = write("essay.txt", f"{LECTURE} {PROMPT}"), write("source.txt", LECTURE)
    options = {"against": source, "fast": True, "client": client, "work": tmp_path / "work"}

    def fail(stage, done, total):
        if stage == "Collecting shared text":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        dejalu.check(essay, **options, progress=fail)
    deadline = time.monotonic() + 30
    while any(client.has_what().values()) or any(client.processing().values()):
        assert time.monotonic() < deadline, f"{stopped} keeps tasks on the workers"
        time.sleep(0.1)
    before = essay.stat()
    essay.write_text(f"{PROMPT} {LECTURE}")
    os.utime(essay, ns=(before.st_atime_ns, before.st_mtime_ns))
    same(dejalu.check(essay, **options), dejalu.check(essay, source, fast=True))
