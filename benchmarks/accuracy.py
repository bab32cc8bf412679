"""Accuracy on PAN 2013 by cross-validation, on students' answers and on planted passages."""

import csv
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import dejalu
from benchmarks import peers, planting
from benchmarks.corpora import FOLDS, PAN_HONEST, Corpus, with_embedded_sources
from benchmarks.tables import show
from dejalu.annotation import Annotation
from dejalu.checking import check_documents
from dejalu.document import Content, Document
from dejalu.evaluation.aligning import align_pairs
from dejalu.evaluation.measures import evaluate
from dejalu.reading.formats.plain import decode
from dejalu.result import Findings, Match
from dejalu.settings import Settings

_FLAGGED = 0.15
_ANSWERS = ("cut", "light", "heavy", "non")


def matches_of(findings: Findings) -> dict[Annotation, Match]:
    return {
        Annotation(document.id, m.start, m.end, m.source, m.source_start, m.source_end): m
        for document in findings.documents
        for m in document.matches
    }


def listed(corpus: Corpus, detections: Iterable[Annotation]) -> list[Annotation]:
    return [detection for detection in detections if detection.pair in corpus.folders]


def by_folder(corpus: Corpus, detections: Iterable[Annotation]) -> list[object]:
    """Plagdet overall and for each kind of reuse, then the share of honest pairs flagged."""
    row: list[object] = [evaluate(corpus.cases, listed(corpus, detections)).macro.plagdet]
    for folder in sorted(set(corpus.folders.values()) - {PAN_HONEST}):
        part = corpus.in_folder(folder)
        row.append(evaluate(part.cases, listed(part, detections)).macro.plagdet)
    honest = corpus.in_folder(PAN_HONEST)
    return [*row, f"{len({a.pair for a in listed(honest, detections)}) / len(honest.folders):.1%}"]


PAN_HEADINGS = ["plagdet", "verbatim", "random", "translation", "summary", "honest pairs flagged"]


def as_documents(pan: Corpus) -> list[Document]:
    return [
        Document(name, "submission" if name.startswith("susp") else "source", Content(text), name)
        for name, text in pan.texts.items()
    ]


def cross_validation(pan: Corpus, data: Path) -> None:
    from training.examples import training_corpus
    from training.wording import fit_model

    documents = as_documents(pan)
    aligned, checked, embedded, in_embedded = {}, [], Corpus(), {}
    for fold in range(FOLDS):
        held_out = pan.in_folds(fold)
        model = fit_model(training_corpus(pan.in_folds(*set(range(FOLDS)) - {fold}), data))
        aligned |= align_pairs(list(held_out.folders), held_out.texts, held_out.texts, model, None)
        checked += listed(
            held_out,
            matches_of(
                check_documents(documents, [], Settings(sources_only=True, model=None), model=model)
            ),
        )
        part = with_embedded_sources(held_out, seed=0)
        in_embedded |= align_pairs(list(part.folders), part.texts, part.texts, model, None)
        embedded |= part

    show(
        "PAN 2013, five-fold cross-validation",
        ["", *PAN_HEADINGS],
        [
            ["`align`", *by_folder(pan, aligned)],
            ["`check`, listed pairs", *by_folder(pan, checked)],
        ],
    )
    plagdet = evaluate(embedded.cases, in_embedded).macro.plagdet
    print(f"\nSummaries, with each source set among other articles: plagdet {plagdet:.3f}")

    show_calibration(pan, {at: found.confidence for at, found in aligned.items()})


def show_calibration(corpus: Corpus, confidences: dict[Annotation, float]) -> None:
    confidence = np.array(list(confidences.values()))
    cases = defaultdict(list)
    for case in corpus.cases:
        cases[case.pair].append(case)
    right = np.array([evaluate(cases[a.pair], [a]).macro.precision > 0 for a in confidences])
    rows = []
    for low, high in ((0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 1.0)):
        inside = (low <= confidence) & ((confidence < high) | (high == 1))
        rows.append(
            [f"{low} to {high}", inside.sum(), confidence[inside].mean(), right[inside].mean()]
        )
    show("Calibration", ["confidence", "detections", "mean", "share that overlap a case"], rows)


def peer_accuracy(pan: Corpus, scratch: Path) -> None:
    rows = []
    for name, peer, corpus in (
        ("sim_text", peers.sim_text, pan),
        ("text-matcher, a fifth of the pairs", peers.text_matcher, pan.in_folds(0)),
    ):
        start = time.perf_counter()
        detections = list(peer(corpus, scratch))
        speed = round(len(corpus.folders) / (time.perf_counter() - start))
        rows.append([name, *by_folder(corpus, detections), speed])
    show("PAN 2013, peers on the given pairs", ["", *PAN_HEADINGS, "pairs a second"], rows)


def short_answers(data: Path) -> None:
    folder = data / "short-answers"
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        labels = {row["File"]: row["Category"] for row in csv.DictReader(file)}
    honest = [folder / "susp" / name for name in labels if labels[name] == "non"]
    rows = []
    for fast in (False, True):
        result = dejalu.check(folder / "susp", folder / "src", sources_only=True, fast=fast)
        flagged = Counter(labels[d.id] for d in result.documents if d.score >= _FLAGGED)
        counts = [f"{flagged[kind]} of {list(labels.values()).count(kind)}" for kind in _ANSWERS]
        top = max(d.score for d in dejalu.check(honest, folder / "src", fast=fast).documents)
        rows.append(["`--fast`" if fast else "default", *counts, top])
    headings = ["", *_ANSWERS, "top score of a `non`, with classmates too"]
    show(f"Students' short answers that score {_FLAGGED} or more", headings, rows)


def _check_pairs(corpus: Corpus) -> dict[Annotation, Match]:
    """Each pair on its own, through the whole search."""
    found = {}
    for pair in corpus.folders:
        found |= matches_of(dejalu.check(*({name: corpus.texts[name]} for name in pair), fast=True))
    return found


def planted(data: Path) -> None:
    rows = []
    for language in planting.LANGUAGES:
        sentences = planting.prose(data, planting.TEST_FILES, language)
        row: list[object] = [language]
        for recipe in ("short", "mixed", "with digest"):
            corpus = planting.plant(sentences, recipe, 200, f"test-{language}", same_topic=False)
            found = _check_pairs(corpus)
            long_enough = [
                c
                for c in corpus.cases
                if len(corpus.texts[c.document][c.start : c.end].split()) >= 20
            ]
            recall = evaluate(long_enough, found).macro.recall
            row.append(f"{recall:.3f} / {evaluate(corpus.cases, found).macro.precision:.3f}")
        named = [
            evaluate(
                [c for c, k in corpus.cases.items() if c.pair == a.pair and k == match.kind], [a]
            )
            for a, match in found.items()
        ]
        row.append(float(np.mean([evaluation.macro.precision > 0 for evaluation in named])))
        honest = planting.plant(sentences, "honest", 200, f"test-{language}", same_topic=True)
        rows.append([*row, f"{len({a.pair for a in _check_pairs(honest)}) / 200:.1%}"])
    headings = ["short", "verbatim and edited", "those and a digest", "kind right"]
    show(
        "Planted passages: recall / precision",
        ["", *headings, "halves of the same articles flagged"],
        rows,
    )


def other_languages() -> None:
    """The first quarter of one formulaic text against its last two thirds. Needs NLTK's `udhr`."""
    from nltk.corpus import udhr

    scores = []
    for name in udhr.fileids():
        if name.endswith(("UTF8", "Latin1")):
            text = decode(Path(udhr.abspath(name)).read_bytes())
            halves = {"start": text[: len(text) // 4]}, {"rest": text[len(text) // 3 :]}
            scores += (
                document.score or 0 for document in dejalu.check(*halves, fast=True).documents
            )
    row = [len(scores), sum(score > 0 for score in scores), max(scores)]
    show("Other languages", ["translations", "with a false match", "top score"], [row])
