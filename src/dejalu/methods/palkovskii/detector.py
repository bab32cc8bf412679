"""The detector of Palkovskii and Belov 2014, from texts to passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from dejalu.annotation import Annotation, Pair
from dejalu.methods.palkovskii.analysis import analyse
from dejalu.methods.palkovskii.evidence import Evidence
from dejalu.methods.palkovskii.parameters import Parameters, shipped_parameters
from dejalu.methods.palkovskii.strategy import PRESETS, Decision, decide
from dejalu.progress import Progress, silent


@dataclass(frozen=True)
class Alignment:
    passages: list[Annotation]
    preset: str  # the name of the one that found them
    evidence: Evidence = field(repr=False)
    parameters: Parameters = field(repr=False)


def align(document: str, source: str, parameters: Parameters | None = None) -> Alignment:
    """The passages of one text that come from another."""
    parameters = parameters or shipped_parameters()
    evidence = Evidence.of([("document", "source")], {"document": document}, {"source": source})
    presets, boxes = _detect(evidence, parameters)
    return Alignment(evidence.annotations(boxes), PRESETS[presets[0]], evidence, parameters)


def align_pairs(
    pairs: Sequence[Pair],
    documents: Mapping[str, str],
    sources: Mapping[str, str],
    parameters: Parameters | None = None,
    progress: Progress = silent,
) -> list[Annotation]:
    """The passages in pairs of named texts. No pair affects another."""
    evidence = Evidence.of(pairs, documents, sources, progress)
    return evidence.annotations(_detect(evidence, parameters or shipped_parameters()).boxes)


def _detect(evidence: Evidence, parameters: Parameters) -> Decision:
    return decide(evidence, parameters, partial(analyse, evidence))
