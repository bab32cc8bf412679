"""Fits the meaning stage's classifiers, each on the output of those before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks import classroom, planting
from benchmarks.corpora import PAN_HONEST, PAN_SUMMARY, PLANTED_SETS, TUNING_FOLDS, Corpus, load_pan
from benchmarks.lists import unrelated_lists
from benchmarks.translating import plant_translations
from dejalu.annotation import Annotation
from dejalu.arrays.boxes import covered, flipped, in_order, lengths, where
from dejalu.arrays.classifier import Classifier
from dejalu.arrays.kernels import Floats, Ints, Mask, Table
from dejalu.meaning import alignment, ends, evidence, links
from dejalu.meaning.gists import widened
from dejalu.meaning.reader import Reader
from dejalu.meaning.search import find_hits_in_pairs, find_windows
from dejalu.meaning.store import load_model
from dejalu.meaning.weights import WEIGHTS_PATH, Weights, shipped_weights
from dejalu.progress import silent
from dejalu.wording.alignment import align_all, whole_texts
from dejalu.wording.model import shipped_model
from training import classifier
from training.examples import closest_cases, in_words

# By folder and by whether it is reuse. Free rewording is the hardest kind and has the fewest
# examples. A search of many foreign texts meets more near misses than these pairs hold.
_EMPHASIS = {
    ("rewritten", True): 12,
    **{(style, True): 3 for style in ("chatbot", "plain", "loose", "synonyms", "student")},
    (PAN_HONEST, False): 10,
    # One model wrote both, so they are far more alike than real students' answers and sources.
    (classroom.SOURCE, False): 0.1,
    # Between classmates, a check asks for stronger evidence as well.
    (classroom.CLASSMATES, False): 0.05,
    (classroom.EXAM, False): 0.1,
    **{(name, False): 6 for name in ("translated", "abstracts")},
}
_PAN_FOLDERS = (
    PAN_HONEST,
    "02-no-obfuscation",
    "03-random-obfuscation",
    "04-translation-obfuscation",
)
_NEWS = ("wmt-news/newstest2008.{}", "wmt-news/newstest2009.{}")


def training_corpus(data: Path, pan: Corpus) -> Corpus:
    essays = classroom.load("development")
    corpus = (
        essays
        | _bare(essays)
        | classroom.exam_papers(essays)
        | plant_translations(data, _NEWS, 600, "training")
    )
    corpus |= unrelated_lists(planting.prose(data, _NEWS, "en"), 20)
    # Copies beside text on their own topic, and web pages that only share a topic.
    web = pan.in_folds(TUNING_FOLDS[0])
    corpus |= web.only(pair for pair, folder in web.folders.items() if folder != PAN_SUMMARY)
    corpus |= pan.in_folds(*TUNING_FOLDS).in_folder(PAN_HONEST)
    for name in PLANTED_SETS:
        part = load_pan(data / name)
        # Every case is labelled, so all other pairs are honest.
        documents, sources = (sorted(set(side)) for side in zip(*part.folders, strict=True))
        part.folders = dict.fromkeys(product(documents, sources), name)
        corpus |= part.renamed(f"{name}/")
    return corpus


def _bare(corpus: Corpus) -> Corpus:
    """Each case as a whole essay, for half of them against nothing but what it was taken from."""
    bare = Corpus()
    for number, (case, kind) in enumerate(corpus.cases.items()):
        pair = f"bare-{number}/essay", f"bare-{number}/source"
        essay, source = (
            corpus.texts[case.document][case.start : case.end],
            corpus.texts[case.source],
        )
        start, end = case.source_start, case.source_end
        if number % 2:
            source, start, end = source[start:end], 0, end - start
        bare.texts |= dict(zip(pair, (essay, source), strict=True))
        bare.folders[pair] = corpus.folders[case.pair]
        bare.cases[Annotation(pair[0], 0, len(essay), pair[1], start, end)] = kind
    return bare


@dataclass(frozen=True)
class Examples:
    reader: Reader
    hits: Table
    cases: Table  # in sentences, by pair
    wording: Table  # what the wording stage finds
    folders: np.ndarray  # by pair

    def only(self, pairs: Mask) -> "Examples":
        """Some of the pairs. What the encoder has read is shared with the whole."""
        return replace(self, hits=where(self.hits, pairs[self.hits["pair"]]))

    @classmethod
    def of(cls, corpus: Corpus) -> "Examples":
        words, sides, cases = in_words(corpus)
        reader = Reader.of(texts := list(corpus.texts.values()), words, load_model())
        starts = reader.sentences.starts
        for edge in ("start", "end", "source_start", "source_end"):
            cases[edge] = ((starts[:-1] + starts[1:]) // 2).searchsorted(cases[edge])
        hits = find_hits_in_pairs(find_windows(reader.gists, reader.sentences), *sides, silent)
        wording = align_all(texts, words, whole_texts(words, *sides), shipped_model())
        return cls(reader, in_order(hits), cases, wording, np.array(list(corpus.folders.values())))


def _fit(measures: Floats, labels: Mask, directions: Ints, emphasis: Sequence[float]) -> Classifier:
    weights = np.array(emphasis, np.float32)
    return classifier.average(
        [classifier.fit(measures, labels, directions, 6, 6, seed, weights) for seed in range(3)]
    )


def _fit_links(examples: Examples, regions: Table) -> Classifier:
    found, measures = links.propose_links(examples.reader.gists, regions)
    found["pair"] = regions["pair"][found["pair"]]
    inside = closest_cases(examples.cases, found)[1] > 0
    # Unrelated texts give most of the links, and a sample of those is enough.
    kept = np.isin(found["pair"], examples.cases["pair"]) | (np.arange(len(found)) % 8 == 0)
    # Copies need no help, and would teach that a link must be that close.
    kept &= ~np.isin(examples.folders[found["pair"]], _PAN_FOLDERS)
    return classifier.fit(measures[kept], inside[kept], np.array([1, 1, 1, 1, 1, 0, 0, 0]), units=4)


def _fit_ends(examples: Examples, boxes: Table, reach: int, encoded: bool) -> Classifier:
    """Learn from the steps that the truth takes, and then from those that the classifier takes."""
    gists, cases = examples.reader.gists, examples.cases
    closest, held = closest_cases(cases, boxes)
    boxes, truths = where(boxes, held > 0.3), cases[closest[held > 0.3]]
    boxes["pair"] = np.arange(len(boxes))
    seen: list[tuple[Floats, Mask, Ints]] = []
    fitted = None

    def judge(some: Table, beside: Ints, measures: Floats) -> Mask:
        truth = truths[some["pair"]]
        owners = examples.reader.sentences.owners
        own = owners(beside) == owners(truth["start"])
        truth = np.where(own, truth, flipped(truth))
        belongs = (truth["start"] <= beside) & (beside < truth["end"])
        seen.append((measures, belongs, truth["pair"]))
        return fitted.log_odds(measures) > 0 if fitted else belongs

    by_terms, by_vectors = [1, 1, 1, 1, 0, 0, 0, 0, -1, -1], [1, 1, 1, 0, 0, 1, 1]
    directions = np.array(by_terms + by_vectors * (1 + encoded))
    for _ in range(2):
        ends.fit_ends(gists, boxes, widened(gists, boxes, reach), judge, encoded)
        measures, labels, pairs = (np.concatenate(column) for column in zip(*seen, strict=True))
        measures, firsts = np.unique(measures, axis=0, return_index=True)
        emphasis = [_EMPHASIS.get((folder, True), 1) for folder in examples.folders[pairs[firsts]]]
        fitted = _fit(measures, labels[firsts], directions, emphasis)
    return fitted


def _fit_passages(examples: Examples, boxes: Table, encoded: bool) -> Classifier:
    boxes = _distinct(boxes)
    held = closest_cases(examples.cases, boxes)[1]
    in_words = examples.reader.sentences.in_words(boxes)
    # Outside the cases, shared wording is reuse that nobody labelled.
    honest = (held == 0) & (3 * covered(in_words, examples.wording) < lengths(in_words))
    clear = honest | (held >= 0.6)
    measures = evidence.measure(examples.reader.gists, where(boxes, clear), encoded)
    by_terms, by_vectors = [0, 0, 1, 1, 1, 0, -1, -1, -1], [1, 1, 1, 1, -1, 1, 1]
    directions = np.tile(by_terms + by_vectors * (1 + encoded), 2)
    reuse, folders = held[clear] > 0, examples.folders[boxes["pair"][clear]]
    emphasis = [_EMPHASIS.get(kind, 1) for kind in zip(folders, reuse, strict=True)]
    return _fit(measures, reuse, directions, emphasis)


def _distinct(boxes: Table) -> Table:
    boxes = boxes.copy()
    boxes["weight"] = 0
    return np.unique(boxes)


def fit_weights(examples: Examples) -> Weights:
    gists = examples.reader.gists
    regions = links.link_regions(gists, examples.hits)
    link = _fit_links(examples, regions)
    boxes = links.find_chains(gists, regions, link)
    fitted = []
    for reach, encoded in ((alignment.ROUGH_REACH, False), (alignment.FINE_REACH, True)):
        limits = widened(gists, boxes, reach)
        if encoded:
            examples.reader.encode(limits)
        end = _fit_ends(examples, boxes, reach, encoded)
        boxes = ends.fit_ends(gists, boxes, limits, alignment.judge_by(end), encoded)
        passage = _fit_passages(examples, boxes, encoded)
        boxes["weight"] = passage.probability(evidence.measure(gists, boxes, encoded))
        boxes = where(boxes, boxes["weight"] >= alignment.PLAUSIBLE)
        fitted += (end, passage)
    return Weights(link, *fitted)


def save(weights: Weights) -> None:
    WEIGHTS_PATH.write_text(weights.to_json() + "\n", encoding="utf-8")
    shipped_weights.cache_clear()
