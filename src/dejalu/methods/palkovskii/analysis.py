"""Steps 10 to 17 of Palkovskii and Belov 2014: from evidence to clusters, under one preset."""

from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import in_order, lengths, merge, source_lengths, where, without_overlaps
from dejalu.arrays.frames import SIDES
from dejalu.arrays.kernels import Floats, Table
from dejalu.methods.palkovskii.ellipses import Ellipse, clusters
from dejalu.methods.palkovskii.evidence import Evidence
from dejalu.methods.palkovskii.ngrams import MOST_REPEATS, Kind
from dejalu.methods.palkovskii.parameters import Preset
from dejalu.methods.palkovskii.shapes import shapes
from dejalu.methods.palkovskii.tokens import Tokens


class Analysis(NamedTuple):
    boxes: Table
    shapes: Table


def analyse(evidence: Evidence, preset: Preset) -> Analysis:
    weights = _weights(preset)

    def measure(boxes: Table) -> Table:
        return shapes(boxes, evidence.points, evidence.point_bounds, weights)

    parts = clusters(evidence.points, weights, ellipse_of(preset))
    parts = where(parts, parts["weight"] >= preset.least_part_weight)
    # This merge also does away with a cluster that is inside another.
    parts = merge(in_order(parts, sentence_clusters(evidence, preset)), 0, 0)
    parts = where(parts, lengths(parts) >= preset.least_part_words)

    boxes = merge(parts, round(preset.gap), round(preset.source_gap))
    boxes = _to_sentence_ends(boxes, evidence.tokens, preset.sentence_reach)
    shape, slope = measure(boxes), source_lengths(boxes) / lengths(boxes)
    start, end, source_start, source_end = evidence.offsets(boxes)
    keep = (
        (np.minimum(end - start, source_end - source_start) >= preset.least_characters)
        & (shape["weight"] >= preset.least_weight)
        & (shape["spread"] >= preset.least_spread)
        & (shape["diagonal"] >= preset.least_diagonal)
        & (slope >= preset.least_slope)
        & (slope <= preset.most_slope)
    )
    # "Is vertical" is read both ways: a cluster that is too steep, and clusters in one column.
    boxes = without_overlaps(where(boxes, keep), shape["weight"][keep])
    return Analysis(boxes, measure(boxes))


def ellipse_of(preset: Preset) -> Ellipse:
    return Ellipse(preset.along, preset.across, preset.angle)


def sentence_clusters(evidence: Evidence, preset: Preset) -> Table:
    return where(evidence.sentences, evidence.sentences["weight"] > preset.least_cosine + 1e-9)


def _weights(preset: Preset) -> Floats:
    """By kind, and by the number of repeats."""
    repeats = np.arange(MOST_REPEATS + 1.0).clip(1)
    by_kind = [getattr(preset, kind.name.lower()) for kind in Kind]
    return np.outer(by_kind, repeats**-preset.repeat_penalty)


def _to_sentence_ends(boxes: Table, tokens: Tokens, reach: float) -> Table:
    widened = boxes.copy()
    for start, end in SIDES:
        first, last = tokens.sentence[boxes[start]], tokens.sentence[boxes[end] - 1]
        for edge, sentence in ((start, first), (end, last + 1)):
            target = tokens.sentence_starts[sentence]
            widened[edge] = np.where(abs(target - boxes[edge]) <= reach, target, boxes[edge])
    return widened
