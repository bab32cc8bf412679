"""Passages in another hand: accuracy, false alarms and speed."""

import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import dejalu
from benchmarks.corpora import FOLDS
from benchmarks.style_corpora import PAN, PLANTED, Sample, training_samples, unseen_samples
from benchmarks.tables import show
from dejalu.annotation import Annotation
from dejalu.document import Span
from dejalu.evaluation.measures import by_character, evaluate
from dejalu.result import Style
from dejalu.style.judging import judge
from dejalu.style.weights import shipped_weights

_LENGTHS = (250, 500, 1000, 2000, 5000, 15_000)  # words

Judged = tuple[Sample, Style, list[Span]]


def main_job(data: Path) -> None:
    fitted_on, unseen = training_samples(data), list(unseen_samples())
    judged = [*_cross_validated(fitted_on, unseen)]
    show(
        "Passages in another hand, cross-validated by document",
        ["Documents", "Marked", "Character F1", "Precision", "Recall", "Plagdet", "With a mark"],
        (row for kind in (PAN, PLANTED) for row in _accuracy(kind, judged)),
    )
    show("Flags on single-author documents", ["Kind", "Judged", "Flagged"], _false_alarms(judged))

    texts = {str(n): sample.text for n, sample in enumerate(fitted_on)}
    rows = []
    for name, named in (
        ("As documents", texts),
        ("As one text", {"": "\n\n".join(texts.values())}),
    ):
        size = sum(len(text.encode()) for text in named.values()) / 1e6
        start = time.process_time()
        dejalu.check_style(named)
        rows.append((name, size, size / (time.process_time() - start)))
    show("Speed of check_style", ["Input", "MB", "MB per CPU second"], rows)


def _cross_validated(fitted_on: Sequence[Sample], unseen: Sequence[Sample]) -> Iterator[Judged]:
    from training.style import fit_weights, measured

    examples = measured(fitted_on)
    folds = [
        (fit_weights([e for e in examples if e.sample.fold != fold]), fold) for fold in range(FOLDS)
    ]
    trials = [(weights, e) for weights, fold in folds for e in examples if e.sample.fold == fold]
    trials += ((shipped_weights(), example) for example in measured(unseen))
    for weights, (sample, prose, windows) in trials:
        style, flags = judge(prose, windows, weights)
        yield sample, style, [(flag.start, flag.end) for flag in flags if style.curve]


def _accuracy(kind: str, judged: Sequence[Judged]) -> Iterator[Sequence[object]]:
    def annotations(spans: Sequence[Sequence[Span]]) -> list[Annotation]:
        return [Annotation(str(n), *span) for n, some in enumerate(spans) for span in some]

    samples, styles, flags = zip(*(row for row in judged if row[0].kind == kind), strict=True)
    cases = annotations([sample.cases for sample in samples])
    for name, spans in (
        ("flags", flags),
        ("least typical", [style.least_typical for style in styles]),
        ("everything", [[(0, len(sample.text))] for sample in samples]),
    ):
        found = annotations(spans)
        mean, plagdet = by_character(cases, found, ()), evaluate(cases, found).macro.plagdet
        marked = f"{sum(map(bool, spans))} of {len(spans)}"
        yield kind, name, mean.f1, mean.precision, mean.recall, plagdet, marked


def _false_alarms(judged: Sequence[Judged]) -> Iterator[Sequence[object]]:
    by_kind, by_length = defaultdict(list), {length: [] for length in _LENGTHS}
    for sample, style, flags in judged:
        if style.curve and not sample.cases:
            by_kind[sample.kind].append(bool(flags))
            by_length[_LENGTHS[bisect(_LENGTHS, style.words) - 1]].append(bool(flags))
    by_kind |= {f"all from {length:,} words": some for length, some in by_length.items()}
    for name, flagged in by_kind.items():
        yield name, len(flagged), f"{sum(flagged) / len(flagged):.1%}"
