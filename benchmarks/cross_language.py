"""The protocol of Ferrero et al. 2017 on NTREX and FLORES-200, with nothing learned from either."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

from benchmarks.tables import show
from dejalu.evaluation.cross_language.corpora import LEVELS, read_corpora
from dejalu.evaluation.cross_language.resources import read_resources
from dejalu.evaluation.cross_language.study import Result, directions_of, run_study
from dejalu.evaluation.cross_language.tables import paper_tables
from dejalu.methods.cross_language.catalogue import NAMES
from dejalu.methods.encoder import EncoderCosine

_LANGUAGES = "en", "fr", "es"
_PAIRS = "en-fr", "en-es", "fr-es"
_TESTS = {"ntrex/ntrex": "DOCUMENT_IDS.tsv", "flores200/devtest": "metadata_devtest.tsv"}
# The fusion is weighed on the opening lines, and the encoder's whitening has seen those of 2008.
_NEWS = "wmt-news/newstest2009", "wmt-news/newstest2008"


def protocol(data: Path) -> None:
    root = data / "parallel"
    tests = [root / f"{name}.{language}" for name in _TESTS for language in _LANGUAGES]
    corpora = read_corpora(tests, [(root / name).with_name(ids) for name, ids in _TESTS.items()])
    corpora = [
        replace(c, name=Path(name).parent.name) for c, name in zip(corpora, _TESTS, strict=True)
    ]
    training = [root / f"{name}.{language}" for name in _NEWS for language in _LANGUAGES]
    for folder in ("europarl", "tatoeba"):
        training += [path for pair in _PAIRS for path in sorted(root.glob(f"{folder}/{pair}.*"))]
    dictionaries = [data / f"dictionaries/{pair}.tsv" for pair in _PAIRS]
    resources = read_resources(
        directions_of(corpora), cache(EncoderCosine), training, dictionaries=dictionaries
    )
    results = run_study(corpora, resources)
    fixed = run_study(corpora, resources, ["cl-fusion"], ["sentence"], threshold=0.5)
    for table in paper_tables(results):
        show(*table)
    for title, headings, rows in paper_tables(fixed):
        show(f"{title}, at the threshold 0.5", headings, rows)
    show(
        "Mean F1 of both corpora and all directions",
        ["Method", *map(str.capitalize, LEVELS), "CPU seconds"],
        (_summary(name, [result for result in results if result.method == name]) for name in NAMES),
    )


def _summary(name: str, results: list[Result]) -> list[object]:
    means = (fmean(result.f1 for result in results if result.level == level) for level in LEVELS)
    return [name, *means, round(sum(result.cpu_seconds for result in results))]
