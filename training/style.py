"""Fits the weights of the style check, and the limit that keeps false alarms rare."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.style_corpora import MAIN_AUTHORS, PAN, Sample, training_samples
from dejalu.arrays.kernels import Floats
from dejalu.document import Content, Document
from dejalu.preparation.preparing import prepare
from dejalu.progress import silent
from dejalu.style.judging import tiling, weighed, windows_to_judge
from dejalu.style.prose import Prose
from dejalu.style.stage import prose_of
from dejalu.style.weights import WEIGHTS_PATH, Weights
from dejalu.style.windows import MEASURES, Windows

# Of the single-author documents of any one kind. It leaves room below 10% for other kinds.
_FALSE_ALARMS = 0.05
_REAL_CASE_WEIGHT = 3.0  # against a planted one
_NEGATIVES = 60  # windows from each document
# Within one document these rank as well as all the measures, and vary less from fit to fit.
_PLACING = np.array(["relative" in name or name == "window's words" for name in MEASURES])


class Example(NamedTuple):
    sample: Sample
    prose: Prose
    windows: Windows | None

    def overlaps(self) -> tuple[Floats, Floats]:
        """For each window, the share of it that is in a case, and its best F1 with one case."""
        first, last = self.windows.spans.T
        starts, ends = self.prose.sentences["start"][first], self.prose.sentences["end"][last - 1]
        low, high = np.array(self.sample.cases or [(0, 0)]).T[:, :, None]
        shared = np.clip(np.minimum(ends, high) - np.maximum(starts, low), 0, None)
        fit = 2 * shared / (ends - starts + high - low)
        return shared.sum(axis=0) / (ends - starts), fit.max(axis=0)

    @property
    def weight(self) -> float:
        return _REAL_CASE_WEIGHT if self.sample.kind in (PAN, MAIN_AUTHORS) else 1.0


def measured(samples: Sequence[Sample]) -> list[Example]:
    documents = [
        Document(str(n), "submission", Content(sample.text), n) for n, sample in enumerate(samples)
    ]
    texts, words, _ = prepare(documents, silent)
    proses = (prose_of(texts, words, number) for number in range(len(texts)))
    return [
        Example(samples[int(text.document.id)], prose, windows_to_judge(prose))
        for text, prose in zip(texts, proses, strict=True)
    ]


def fit_weights(examples: Sequence[Example]) -> Weights:
    examples = [example for example in examples if example.windows]
    place = _fit_place(examples)
    verdict = _fit_verdict(examples, place)
    highest = defaultdict(list)
    for sample, _, windows in examples:
        if not sample.cases:
            tiles = tiling(windows, weighed(windows, place))
            highest[sample.kind].append(weighed(windows, verdict)[tiles].max())
    limit = max(np.quantile(verdicts, 1 - _FALSE_ALARMS) for verdicts in highest.values())
    return Weights(place, verdict, round(float(limit), 4))


def _fit_place(examples: Sequence[Example]) -> Floats:
    """Tells windows that fit a case from those outside any. Each document has the same say."""
    rng, rows, labels, weights = np.random.default_rng(0), [], [], []
    for example in examples:
        inside, fit = example.overlaps()
        fitting = np.flatnonzero((fit > 0.6) & (inside > 0.7))
        outside = rng.permutation(np.flatnonzero(inside < 0.2))[:_NEGATIVES]
        for label, chosen in ((True, fitting), (False, outside)):
            rows.append(example.windows.measures[chosen] * _PLACING)
            labels += [label] * len(chosen)
            weights += [example.weight / max(len(chosen), 1)] * len(chosen)
    return _logistic(np.vstack(rows), labels, weights)


def _fit_verdict(examples: Sequence[Example], place: Floats) -> Floats:
    """Tells whether a document's highest-ranking window is in a case."""
    tops = [(example, weighed(example.windows, place).argmax()) for example in examples]
    return _logistic(
        np.array([example.windows.measures[top] for example, top in tops]),
        [example.overlaps()[0][top] > 0.5 for example, top in tops],
        [example.weight for example in examples],
    )


def _logistic(rows: Floats, labels: Sequence[bool], weights: Sequence[float]) -> Floats:
    """With no constant, since ranks need none and the limit stands in for it."""
    spread = rows.std(axis=0) + 1e-9
    model = LogisticRegression(C=0.3).fit((rows - rows.mean(axis=0)) / spread, labels, weights)
    return np.round(model.coef_[0] / spread, 4)


def build(data: Path) -> None:
    weights = fit_weights(measured(training_samples(data)))
    WEIGHTS_PATH.write_text(weights.to_json() + "\n", encoding="utf-8")
