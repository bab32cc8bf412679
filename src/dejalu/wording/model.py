"""The fitted weights that alignment uses. `python -m training` refits them."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from dejalu.arrays.classifier import Classifier
from dejalu.arrays.kernels import Floats
from dejalu.storage.digests import short_digest

MODEL_PATH = Path(__file__).parent / "data" / "model.json"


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
        passage, summary = self.passage.doubting(factor), self.summary.doubting(factor)
        return replace(self, passage=passage, summary=summary)


@cache
def shipped_model() -> Model:
    content = MODEL_PATH.read_bytes().strip()
    stored = json.loads(content)
    parts: dict[str, Any] = {name: np.array(weights) for name, weights in stored["ends"].items()}
    for name, layers in stored["classifiers"].items():
        parts[name] = Classifier.from_json(layers)
    return Model(**parts, digest=short_digest(content))
