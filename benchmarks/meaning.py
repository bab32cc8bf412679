"""Accuracy of the default check, on text that its weights were not fitted on."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import dejalu
from benchmarks import baseline, classroom, planting
from benchmarks.accuracy import (
    PAN_HEADINGS,
    as_documents,
    by_folder,
    listed,
    matches_of,
    show_calibration,
)
from benchmarks.corpora import (
    FOLDS,
    HELD_OUT_FOLDS,
    PLANTED_SETS,
    TUNING_FOLDS,
    Corpus,
    fold_of,
    load_pan,
)
from benchmarks.tables import show
from benchmarks.translating import plant_translations
from dejalu.annotation import Annotation
from dejalu.checking import check_documents
from dejalu.evaluation.aligning import align_pairs
from dejalu.evaluation.measures import evaluate
from dejalu.result import Match
from dejalu.settings import DEFAULT_MODEL, Settings
from dejalu.wording.model import shipped_model

Matches = dict[Annotation, Match]


def _figures(corpus: Corpus, detections: Iterable[Annotation]) -> list[float]:
    measures = evaluate(corpus.cases, detections).macro
    return [measures.plagdet, measures.precision, measures.recall]


def _cross_validated(sets: dict[str, Corpus], pan: Corpus, data: Path) -> dict[str, Matches]:
    """Each set is searched whole for each fold, and the matches with that fold's sources kept."""
    from training.meaning import Examples, fit_weights, training_corpus

    corpus = training_corpus(data, pan)
    examples = Examples.of(corpus)
    sources = [source.partition("/") for _, source in corpus.folders]
    folds = np.array([fold_of(source) if name in sets else -1 for name, _, source in sources])
    found: dict[str, Matches] = {name: {} for name in sets}
    for fold in range(FOLDS):
        weights = fit_weights(examples.only(folds != fold))
        for name, whole in sets.items():
            documents, settings = as_documents(whole), Settings(sources_only=True)
            matches = matches_of(check_documents(documents, [], settings, weights=weights))
            found[name] |= {at: m for at, m in matches.items() if fold_of(at.source) == fold}
    return found


def planted_sets(pan: Corpus, data: Path) -> None:
    sets = {name: load_pan(data / name) for name in PLANTED_SETS}
    rows, pairs, together, confidences = [], [], Corpus(), {}
    for name, found in _cross_validated(sets, pan, data).items():
        whole = sets[name]
        sides = [
            {path.name: whole.texts[path.name] for path in sorted((data / name / side).iterdir())}
            for side in ("susp", "src")
        ]
        fast = matches_of(dejalu.check(*sides, sources_only=True, fast=True))
        others = [_figures(whole, other)[0] for other in (baseline.detect(*sides), fast)]
        rows.append([f"`{name}`", len(whole.cases), *_figures(whole, found), *others])
        for folder in sorted(set(whole.folders.values())) if name == "translated" else ():
            some = whole.in_folder(folder)
            own = [at for at in found if at.document in some.texts]
            pairs.append([folder[3:], _figures(some, own)[0]])
        together |= whole.renamed(name)
        for at, match in found.items():
            renamed = at._replace(document=name + at.document, source=name + at.source)
            confidences[renamed] = match.confidence
    headings = ["", "cases", "plagdet", "precision", "recall", "baseline", "`--fast`"]
    show("Planted sets, five-fold cross-validation", headings, rows)
    languages, figures = zip(*pairs, strict=True)
    show("`translated`, by languages", languages, [figures])
    show_calibration(together, confidences)


def on_pan(pan: Corpus, data: Path) -> None:
    """The shipped wording weights have seen all of PAN, so they are refitted without this part."""
    from training.examples import training_corpus
    from training.wording import fit_model

    model = fit_model(training_corpus(pan.in_folds(*TUNING_FOLDS), data))
    part, rows = pan.in_folds(*HELD_OUT_FOLDS), []
    for option, encoder in (("", DEFAULT_MODEL), (" --fast", None)):
        aligned = align_pairs(list(part.folders), part.texts, part.texts, model, encoder)
        settings = Settings(sources_only=True, model=encoder)
        checked = matches_of(check_documents(as_documents(pan), [], settings, model=model))
        rows.append([f"`align{option}`", *by_folder(part, aligned)])
        rows.append([f"`check{option}`, listed pairs", *by_folder(part, checked)])
    show("PAN 2013, held-out part", ["", *PAN_HEADINGS], rows)


def _by_pair(corpus: Corpus, found: Iterable[Annotation], folder: str) -> str:
    part = corpus.in_folder(folder)
    own = listed(part, found)
    if not part.cases:
        return f"{len({at.pair for at in own})} of {len(part.folders)} flagged"
    _, precision, recall = _figures(part, own)
    return f"{recall:.2f} / {precision:.2f}" if own else "none found"


def translations(data: Path) -> None:
    corpus = plant_translations(data, planting.TEST_FILES, 1000, "test")
    texts = corpus.texts
    found = align_pairs(list(corpus.folders), texts, texts, shipped_model(), DEFAULT_MODEL)
    folders = [*sorted(set(corpus.folders.values()) - {"honest"}, key=int), "honest"]
    row = [_by_pair(corpus, found, folder) for folder in folders]
    show("Translations among text on their topic, by sentences: recall / precision", folders, [row])
    _many_languages()


def _many_languages() -> None:
    """The Universal Declaration of Human Rights, against its English. Needs NLTK's `udhr`."""
    from nltk.corpus import udhr

    def read(name: str) -> str:
        # Each paragraph is one line there, and so it is one sentence or more.
        return re.sub(r"\n+", "\n\n", udhr.raw(name))

    english = {"English": read("English-Latin1")}
    texts = {name: read(name) for name in udhr.fileids() if name != "English-Latin1"}
    result = dejalu.check(texts, english, sources_only=True)
    scores = {document.id.rpartition("-")[0]: document.score or 0 for document in result.documents}
    rows = [
        [band, len(some), ", ".join(sorted({name.split("_")[0] for name in some})) if low else ""]
        for band, low, high in (("0.8 or more", 0.8, 2), ("0.3 to 0.8", 0.3, 0.8), ("less", 0, 0.3))
        if (some := [name for name, score in scores.items() if low <= score < high])
    ]
    show("One text in many languages", ["score", "translations", "languages"], rows)


def in_the_classroom() -> None:
    corpus, rows = classroom.load("held-out"), []
    folders = sorted(set(corpus.folders.values()))
    for fast in (False, True):
        found = {}
        for source in sorted({source for _, source in corpus.in_folder(classroom.SOURCE).folders}):
            essays = {own: corpus.texts[own] for own, other in corpus.folders if other == source}
            against = {source: corpus.texts[source]}
            found |= matches_of(dejalu.check(essays, against, sources_only=True, fast=fast))
            honest = {name: essays[name] for name in essays if "honest" in name}
            found |= matches_of(dejalu.check(honest, fast=fast))
        rows.append([_by_pair(corpus, found, folder) for folder in folders])
    table = zip(folders, *rows, strict=True)
    show("Model-written essays: recall / precision", ["", "default", "`--fast`"], table)
