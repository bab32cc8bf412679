"""Model-written essays on shared questions: honest ones, and ones that reuse a source."""

import json
import random
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from benchmarks.corpora import Corpus
from dejalu.annotation import Annotation

SOURCE, CLASSMATES = "honest, against the source", "honest, against a classmate"
EXAM = "honest, short answers to several questions"

_EXAM_ANSWER = 500  # characters


def _topics(part: str) -> Iterator[tuple[str, list[dict]]]:
    topics: dict[str, list[dict]] = {}
    for line in (Path(__file__).parent / f"{part}.jsonl").read_text("utf-8").split("\n")[:-1]:
        row = json.loads(line)
        topics.setdefault(row["topic"], []).append(row)
    yield from topics.items()


def load(part: str) -> Corpus:
    """`development` or `held-out`. A pair with reuse is filed under its style."""
    corpus = Corpus()
    for topic, rows in _topics(part):
        paragraphs = next(row["paragraphs"] for row in rows if row["role"] == "source")
        source, honest = f"{topic}/source", []
        corpus.texts[source] = "\n\n".join(paragraphs)
        for number, row in enumerate(rows):
            name = f"{topic}/{row['role']}-{number}"
            if row["role"] == "honest":
                corpus.texts[name], corpus.folders[name, source] = row["text"], SOURCE
                honest.append(name)
            elif row["role"] == "reuse":
                corpus.texts[name] = row["before"] + row["passage"] + row["after"]
                corpus.folders[name, source] = row["style"]
                first, last = row["source_paragraphs"]
                own = len(row["before"]), len(row["before"] + row["passage"])
                start = len("\n\n".join([*paragraphs[:first], ""]))
                end = len("\n\n".join(paragraphs[: last + 1]))
                corpus.cases[Annotation(name, *own, source, start, end)] = row["kind"]
        corpus.folders |= dict.fromkeys(combinations(honest, 2), CLASSMATES)
    return corpus


def exam_papers(essays: Corpus, count: int = 60) -> Corpus:
    """Pairs of honest papers that answer the same five questions, half of them in another order."""
    answers: dict[str, list[str]] = {}
    for name, _ in essays.in_folder(SOURCE).folders:
        text = essays.texts[name]
        opening = text[: text.rfind(". ", 0, _EXAM_ANSWER) + 1]
        answers.setdefault(name.partition("/")[0], []).extend(filter(None, [opening]))
    rng, corpus = random.Random(0), Corpus()
    for number in range(count):
        drawn = [rng.sample(answers[topic], 2) for topic in rng.sample(sorted(answers), 5)]
        first, second = map(list, zip(*drawn, strict=True))
        if number % 2:
            rng.shuffle(second)
        pair = f"exam-{number}/first", f"exam-{number}/second"
        corpus.texts |= dict(zip(pair, map("\n\n".join, (first, second)), strict=True))
        corpus.folders[pair] = EXAM
    return corpus
