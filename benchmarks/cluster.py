"""100 MB and 1 GB against themselves: on one machine, and on three workers of 2 GB each.

Needs 12 GB of memory for the run on one machine, and 15 GB of disk.
"""

import json
import logging
import os
import random
import resource
import shutil
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from threading import Event, Thread

import psutil
import pyarrow.parquet as pq
from distributed import Client, LocalCluster

import dejalu
from benchmarks import dumps, filler, speed
from benchmarks.tables import show

MB = 1_000_000
_SIZES = 100, 1000
_WORKERS, _MEMORY = 3, "2GB"
_COPYING, _COPIED_WORDS, _WITH_NOTICE = 0.1, 150, 0.1
_KILLED_AT = "Trying faint leads"


def texts(megabytes: int) -> Iterator[tuple[str, str]]:
    """Generated text that keeps English's pairs of words. A tenth of the documents copy a passage
    from an earlier one, half of them with edits, and a tenth end on one and the same notice."""
    rng, written = random.Random(0), 0
    notice = " ".join(filler.honest_essays(60)[0].split())
    earlier: deque[list[str]] = deque(maxlen=100_000)
    for number, text in enumerate(filler.generated(filler.real(), megabytes * 200, goes_on=0)):
        passage = text.split(maxsplit=_COPIED_WORDS)[:-1]
        if earlier and rng.random() < _COPYING:
            copy = [word for at, word in enumerate(rng.choice(earlier)) if number % 2 or at % 7]
            text = f"{text}\n\n{' '.join(copy)}"
        text += f"\n\n{notice}" * (rng.random() < _WITH_NOTICE)
        earlier.append(passage)
        yield str(number), text
        if (written := written + len(text)) >= megabytes * MB:
            return


def on_one_machine(corpus: Path) -> dict[str, float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = f"{speed.DEJALU} check {corpus.name} --fast --json o.json"
    seconds, peak = speed.measure(command, corpus.parent)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "one machine, seconds": seconds,
        "one machine, CPU seconds": sum(after[:2]) - sum(before[:2]),
        "one machine, peak MB": peak,
    }


def on_a_cluster(corpus: Path, kill: bool = False) -> dict[str, float]:
    """The scheduler and the client are this process, and count."""
    shutil.rmtree(corpus.parent / "tables", ignore_errors=True)
    options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": _MEMORY}
    options |= {"n_workers": _WORKERS, "threads_per_worker": 1, "silence_logs": logging.ERROR}
    with (
        LocalCluster(**options) as cluster,
        Client(cluster) as client,
    ):
        workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
        victims, peaks, ended = workers[:kill], [0], Event()

        def progress(stage: str, done: int, total: int) -> None:
            if stage == _KILLED_AT and done and victims:
                workers.remove(victim := victims.pop())
                victim.kill()

        def watch() -> None:
            while not ended.wait(0.2):
                peaks.append(max(worker.memory_info().rss for worker in workers))

        def used() -> tuple[float, float, float]:
            cpu = sum(sum(process.cpu_times()[:2]) for process in (psutil.Process(), *workers))
            return time.perf_counter(), cpu, psutil.net_io_counters(pernic=True)["lo"].bytes_sent

        Thread(target=watch, daemon=True).start()
        before = used()
        dejalu.check_to_parquet(
            corpus, client=client, folder=corpus.parent / "tables", fast=True, progress=progress
        )
        seconds, cpu, sent = (end - start for start, end in zip(before, used(), strict=True))
        ended.set()
    if victims:
        raise RuntimeError("no worker was killed")
    return {
        "cluster, seconds": seconds,
        "cluster, CPU seconds": cpu,
        "cluster, peak MB of a worker": max(peaks) / MB,
        "cluster, MB sent between processes": sent / MB,
    }


def differences(folder: Path) -> int:
    """Rows of the Parquet tables that are not as in the JSON."""
    result = json.loads((folder / "o.json").read_text(encoding="utf-8"))
    expected = {
        "matches": [{"id": d["id"], **m} for d in result["documents"] for m in d.pop("matches")],
        "documents": result["documents"],
        "groups": [{"id": group["id"], "text": group["text"]} for group in result["groups"]],
    }
    count = 0
    for name, rows in expected.items():
        found = sorted(pq.read_table(folder / "tables" / name).to_pylist(), key=lambda r: r["id"])
        count += abs(len(rows) - len(found)) + sum(map(dict.__ne__, rows, found))
    return count


def measure(corpus: Path) -> dict[str, float]:
    figures = on_one_machine(corpus) | on_a_cluster(corpus)
    about = json.loads((corpus.parent / "tables" / "check.json").read_text(encoding="utf-8"))
    return figures | {
        "CPU seconds, cluster over one machine": figures["cluster, CPU seconds"]
        / figures["one machine, CPU seconds"],
        "documents": about["submissions"],
        "matches": about["matches"],
        "Parquet, MB": sum(p.stat().st_size for p in corpus.parent.glob("tables/*/*")) / MB,
        "rows that differ": differences(corpus.parent),
    }


def main_job(folder: Path) -> None:
    corpus, columns = folder / "corpus.jsonl", []
    for megabytes in _SIZES:
        dumps.write_jsonl(corpus, texts(megabytes))
        columns.append(measure(corpus))
        if megabytes == _SIZES[0]:
            on_a_cluster(corpus, kill=True)
            after_a_kill = differences(folder)
    small, large = columns
    show(
        f"A collection against itself, `--fast`, on {os.cpu_count()} cores",
        ["", *(f"{size:,} MB" for size in _SIZES), "growth"],
        [
            [
                name,
                *(f"{c[name]:,.{2 * (0 < c[name] < 10)}f}" for c in columns),
                f"{large[name] / small[name]:.1f}×" if small[name] else "",
            ]
            for name in small
        ],
    )
    print(f"\nRows that differ at {_SIZES[0]} MB when a worker is killed: {after_a_kill}")
