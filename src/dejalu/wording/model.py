"""The fitted weights that alignment uses. `python -m training` refits them."""

import json
import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dejalu.kernels import Floats

MODEL_PATH = Path(__file__).parent / "data" / "model.json"


class Classifier(NamedTuple):
    """A network with one hidden layer, from a box's measures to the probability of reuse."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probability(self, measures: Floats) -> Floats:
        # einsum, because BLAS rounds a row differently according to the rows beside it.
        hidden = np.tanh(np.einsum("bm,mh->bh", measures, self.hidden) + self.hidden_bias)
        log_odds = np.einsum("bh,h->b", hidden, self.output) + self.output_bias
        return np.asarray(1 / (1 + np.exp(-log_odds)))


@dataclass(frozen=True)
class Model:
    rough_ends: Floats
    fine_ends: Floats
    summary_ends: Floats
    summarised_ends: Floats  # of the section of the source that a summary stands for
    passage: Classifier
    summary: Classifier
    digest: str = "unsaved"  # identifies the weights in a result's signature

    def doubting(self, factor: float) -> "Model":
        """The same model where reuse is `factor` times less likely before any evidence is seen."""
        passage, summary = (
            classifier._replace(output_bias=classifier.output_bias - np.log(factor))
            for classifier in (self.passage, self.summary)
        )
        return replace(self, passage=passage, summary=summary)


@cache
def shipped_model() -> Model:
    content = MODEL_PATH.read_bytes().strip()
    stored = json.loads(content)
    parts: dict[str, Any] = {name: np.array(weights) for name, weights in stored["ends"].items()}
    for name, layers in stored["classifiers"].items():
        parts[name] = Classifier(**{layer: np.array(weights) for layer, weights in layers.items()})
    return Model(**parts, digest=f"{zlib.crc32(content):08x}")
