"""Accuracy on text with the errors of OCR. The method was tuned on other folds than these."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from benchmarks import filler, lists, planting
from benchmarks.accuracy import as_documents, listed, matches_of
from benchmarks.corpora import HELD_OUT_FOLDS, PAN_HONEST, Corpus
from benchmarks.misreading import confused, in_one_half, misread, tesseract, uniform
from benchmarks.tables import show
from dejalu.annotation import Annotation
from dejalu.checking import check_documents
from dejalu.evaluation.aligning import align_pairs
from dejalu.evaluation.measures import evaluate
from dejalu.result import Match
from dejalu.settings import DEFAULT_MODEL, Settings
from dejalu.text.locating import Located
from dejalu.text.words import split_words
from dejalu.wording.model import shipped_model

_VERBATIM = "02-no-obfuscation"
_RATES = 0.02, 0.05, 0.1, 0.2
_HEADINGS = ["`align`", "`check`", "named `verbatim`", "honest pairs flagged"]
_MARGIN = 500  # characters

Found = Mapping[Annotation, Located | Match]


def _held_out(pan: Corpus, pairs: int | None = None) -> Corpus:
    copied, honest = (pan.in_folder(f).in_folds(*HELD_OUT_FOLDS) for f in (_VERBATIM, PAN_HONEST))
    return pan.only([*list(copied.folders)[:pairs], *list(honest.folders)[:pairs]])


def _both_ways(pairs: Corpus, collection: Corpus, encoder: str | None) -> tuple[Found, Found]:
    texts, settings = pairs.texts, Settings(sources_only=True, model=encoder)
    aligned = align_pairs(list(pairs.folders), texts, texts, shipped_model(), encoder)
    return aligned, matches_of(check_documents(as_documents(collection), [], settings))


def _figures(pairs: Corpus, collection: Corpus, encoder: str | None = None) -> list[object]:
    aligned, checked = _both_ways(pairs, collection, encoder)
    copied = pairs.only(case.pair for case in pairs.cases)
    honest = pairs.only(set(pairs.folders) - set(copied.folders))
    kinds = [checked[at].kind for at in listed(copied, checked)]
    flagged = {at.pair for at in listed(honest, [*aligned, *checked])}
    return [
        *(evaluate(copied.cases, listed(copied, f)).macro.plagdet for f in (aligned, checked)),
        f"{kinds.count('verbatim') / max(len(kinds), 1):.0%}",
        f"{len(flagged)} of {len(honest.folders)}",
    ]


def simulated(pan: Corpus, data: Path) -> None:
    pairs = _held_out(pan)
    trials = [(uniform, 0, 0), *((model, r, r) for model in (uniform, confused) for r in _RATES)]
    trials += [(uniform, *rates) for rates in ((0, 0.1), (0.1, 0), (0, 0.2))]
    rows = []
    for model, rate, source_rate in [*trials, (in_one_half, 0.1, 0.1)]:
        noisy = misread(pairs, model, rate, source_rate)
        rows.append([model.__name__, f"{rate:.0%}, {source_rate:.0%}", *_figures(noisy, noisy)])
    whole = misread(pan, uniform, 0.1, 0.1)
    rows.append(["uniform, all of PAN", "10%, 10%", *_figures(whole.only(pairs.folders), whole)])
    show("PAN's verbatim cases, `--fast`: plagdet", ["errors", "rates", *_HEADINGS], rows)
    _in_other_languages(data)
    _unrelated_lists(data)
    _taken_for_noisy(pan, data)


def _unrelated_lists(data: Path) -> None:
    clean = lists.unrelated_lists(planting.prose(data, planting.TEST_FILES, "en"), 20)
    flagged = []
    for rate in (0, *_RATES):
        texts = misread(clean, uniform, rate, rate).texts
        found = align_pairs(list(clean.folders), texts, texts, shipped_model(), None)
        flagged.append(len({at.pair for at, match in found.items() if match.kind == "summarised"}))
    title = f"Of {len(clean.folders)} pairs of unrelated lists, those taken for summaries"
    show(title, [f"{rate:.0%}" for rate in (0, *_RATES)], [flagged])


def _in_other_languages(data: Path) -> None:
    rows = []
    for language in planting.LANGUAGES:
        sentences = planting.prose(data, planting.TEST_FILES, language)
        row: list[object] = [language]
        for recipe in ("short", "mixed", "honest"):
            clean = planting.plant(sentences, recipe, 200, "ocr", same_topic=recipe == "honest")
            figures = []
            for corpus in (clean, misread(clean, uniform, 0.1, 0.1)):
                texts = corpus.texts
                found = align_pairs(list(corpus.folders), texts, texts, shipped_model(), None)
                plagdet = evaluate(corpus.cases, found).macro.plagdet
                figures.append(f"{plagdet:.2f}" if corpus.cases else len({a.pair for a in found}))
            row.append("{} / {}".format(*figures))
        rows.append(row)
    headings = ["", "15 to 40 words", "verbatim and edited", "of 200 on one topic, flagged"]
    show("Planted passages, `align --fast`: clean / with 10% errors", headings, rows)


def _taken_for_noisy(pan: Corpus, data: Path) -> None:
    from nltk.corpus import udhr2

    news = [
        " ".join(map(" ".join, planting.prose(data, planting.TEST_FILES, language)))
        for language in planting.LANGUAGES
    ]
    tables = lists.unrelated_lists(planting.prose(data, planting.TEST_FILES, "en"), 20)
    kinds = "figures", "doses", "people", "references"
    texts = {
        "PAN": list(pan.texts.values()),
        "NLTK's English": filler.real(),
        "news in five languages": news,
        "`udhr2`": [udhr2.raw(name) for name in udhr2.fileids()],
        "NumPy's source": [p.read_text("utf-8") for p in Path(np.__file__).parent.rglob("*.py")],
        "figures, names, references": [
            text for kind in kinds for text in tables.in_folder(kind).texts.values()
        ],
    }
    shares = [len(w.noise.positions) / w.bounds[-1] for w in map(split_words, texts.values())]
    show("Clean words taken for noisy", list(texts), [[f"{share:.1%}" for share in shares]])


def with_meaning(pan: Corpus) -> None:
    """On fewer pairs, since the encoder must learn every misspelling that it is given."""
    pairs, rows = _held_out(pan, 60), []
    for model, rate in [*((uniform, rate) for rate in (0, *_RATES)), (confused, 0.1)]:
        noisy = misread(pairs, model, rate, rate)
        rows.append([model.__name__, f"{rate:.0%}", *_figures(noisy, noisy, DEFAULT_MODEL)])
    show("PAN's verbatim cases, by default: plagdet", ["errors", "rate", *_HEADINGS], rows)


def _cropped(corpus: Corpus) -> Corpus:
    """Each pair's one case with the text around it, or the start of an honest pair."""
    cropped = Corpus()
    for number, pair in enumerate(corpus.folders):
        names = tuple(f"{name}-{number}" for name in pair)
        cases = [case for case in corpus.cases if case.pair == pair]
        if len(cases) > 1:
            continue
        spans = [(cases[0].start, cases[0].end), cases[0][4:]] if cases else [(0, 2 * _MARGIN)] * 2
        moved = []
        for old, name, (start, end) in zip(pair, names, spans, strict=True):
            origin = max(start - _MARGIN, 0)
            cropped.texts[name] = corpus.texts[old][origin : end + _MARGIN]
            moved += name, start - origin, end - origin
        cropped.folders[names] = corpus.folders[pair]
        cropped.cases |= {Annotation(*moved): "verbatim" for _ in cases}
    return cropped


def real(pan: Corpus) -> None:
    from rapidfuzz.distance import Levenshtein

    pairs, rows = _cropped(_held_out(pan, 35)), []
    for grain in (50, 60):
        noisy = misread(pairs, tesseract, grain, grain)
        rates = [
            Levenshtein.normalized_distance(*(" ".join(c.texts[n].split()) for c in (pairs, noisy)))
            for n in pairs.texts
        ]
        quartiles = ", ".join(f"{rate:.0%}" for rate in np.percentile(rates, [25, 50, 75]))
        rows.append([grain, len(noisy.cases), quartiles, *_figures(noisy, noisy)])
    show("Tesseract, `--fast`: plagdet", ["grain", "cases", "errors: quartiles", *_HEADINGS], rows)
