"""PAN's measures of text alignment.

Potthast, Stein, Barrón-Cedeño and Rosso, "An Evaluation Framework for Plagiarism Detection", 2010.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from statistics import fmean

from dejalu.annotation import Annotation


@dataclass(frozen=True)
class Scores:
    plagdet: float
    precision: float
    recall: float
    granularity: float

    @classmethod
    def of(cls, precision: float, recall: float, granularity: float) -> "Scores":
        f1 = 2 * precision * recall / (precision + recall) if precision and recall else 0.0
        return cls(f1 / math.log2(1 + granularity), precision, recall, granularity)


@dataclass(frozen=True)
class CharacterScores:
    """Which characters of a document were marked, whatever their source."""

    f1: float  # these three are means over the documents that have a case
    precision: float
    recall: float
    documents: int
    clean_documents: int  # those with no case
    false_alarms: int  # those of them with a detection


@dataclass(frozen=True)
class Evaluation:
    cases: int
    detections: int
    macro: Scores  # every case and every detection counts the same
    micro: Scores  # every character counts the same
    characters: CharacterScores | None = None


def evaluate(cases: Iterable[Annotation], detections: Iterable[Annotation]) -> Evaluation:
    """Score detections against cases. A detection counts where it overlaps a case on both sides,
    or in the document alone if one of the two names no source."""
    truth, found = sorted(set(cases)), sorted(set(detections))
    if not truth or not found:
        # As in PAN's own script, finding nothing where there is nothing is perfect.
        agreed = float(not truth and not found)
        scores = Scores.of(agreed, agreed, 1.0)
        return Evaluation(len(truth), len(found), scores, scores)
    detected, confirmed = _overlaps(truth, found), _overlaps(found, truth)
    granularity = fmean([len(parts) for parts in detected if parts] or [1])
    shared = _characters([part for parts in detected for part in parts])
    return Evaluation(
        len(truth),
        len(found),
        macro=Scores.of(_mean_share(found, confirmed), _mean_share(truth, detected), granularity),
        micro=Scores.of(
            shared / max(_characters(found), 1), shared / max(_characters(truth), 1), granularity
        ),
    )


def by_character(
    cases: Iterable[Annotation], detections: Iterable[Annotation], documents: Iterable[str]
) -> CharacterScores:
    """`documents` names all that were labelled, with or without a case."""
    truth, found = (_by_document(map(Annotation.without_source, a)) for a in (cases, detections))
    rows = []
    for document, own in truth.items():
        marked = found.get(document, [])
        true_size, marked_size = _characters(own), _characters(marked)
        shared = true_size + marked_size - _characters([*own, *marked])
        sizes = (true_size + marked_size) / 2, marked_size, true_size
        rows.append([shared / size if size else 0.0 for size in sizes])
    f1, precision, recall = map(fmean, zip(*rows or [[0.0] * 3], strict=True))
    clean = set(documents) - truth.keys()
    return CharacterScores(f1, precision, recall, len(rows), len(clean), len(clean & found.keys()))


def _by_document(annotations: Iterable[Annotation]) -> dict[str, list[Annotation]]:
    filed = defaultdict(list)
    for annotation in annotations:
        filed[annotation.document].append(annotation)
    return filed


def _overlaps(wholes: Sequence[Annotation], others: Sequence[Annotation]) -> list[list[Annotation]]:
    """For each of `wholes`, its intersections with `others`, which are sorted."""
    by_document = _by_document(others)
    reaches = {
        document: list(accumulate((other.end for other in some), max))
        for document, some in by_document.items()
    }

    def near(whole: Annotation) -> list[Annotation]:
        some = by_document[whole.document]
        first = bisect_right(reaches.get(whole.document, ()), whole.start)
        return some[first : bisect_left(some, whole.end, key=attrgetter("start"))]

    return [
        [part for other in near(whole) if (part := _intersection(whole, other))] for whole in wholes
    ]


def _intersection(a: Annotation, b: Annotation) -> Annotation | None:
    start, end = max(a.start, b.start), min(a.end, b.end)
    if start >= end:
        return None
    if not (a.source and b.source):
        return Annotation(a.document, start, end)
    source_start, source_end = max(a.source_start, b.source_start), min(a.source_end, b.source_end)
    if a.source != b.source or source_start >= source_end:
        return None
    return Annotation(a.document, start, end, a.source, source_start, source_end)


def _mean_share(wholes: Sequence[Annotation], overlaps: Sequence[Sequence[Annotation]]) -> float:
    return fmean(
        _characters(parts) / _characters([whole]) if parts else 0.0
        for whole, parts in zip(wholes, overlaps, strict=True)
    )


def _characters(annotations: Sequence[Annotation]) -> int:
    """The number of distinct characters that the annotations cover, on both sides."""
    return _distinct((a.document, a.start, a.end) for a in annotations) + _distinct(
        (a.source, a.source_start, a.source_end) for a in annotations
    )


def _distinct(spans: Iterable[tuple[str, int, int]]) -> int:
    total, current, reached = 0, None, 0
    for name, start, end in sorted(spans):
        if name != current:
            current, reached = name, 0
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total
