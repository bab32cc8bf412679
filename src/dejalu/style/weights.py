"""The fitted weights of the style check. `python -m training` refits them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from dejalu.arrays.kernels import Floats
from dejalu.storage.digests import short_digest
from dejalu.style.windows import MEASURES

WEIGHTS_PATH = Path(__file__).parent / "data" / "weights.json"


@dataclass(frozen=True)
class Weights:
    """Two weighted sums of `MEASURES`."""

    place: Floats  # ranks the windows of one document
    verdict: Floats  # judges a window that ranks first where it lies
    limit: float  # the verdict that few single-author documents reach

    def to_json(self) -> str:
        pairs = zip(self.place.tolist(), self.verdict.tolist(), strict=True)
        return json.dumps({"limit": self.limit, "weights": dict(zip(MEASURES, pairs, strict=True))})

    @property
    def digest(self) -> str:
        return short_digest(self.to_json().encode())


@cache
def shipped_weights() -> Weights:
    stored = json.loads(WEIGHTS_PATH.read_bytes())
    place, verdict = np.array([stored["weights"][measure] for measure in MEASURES]).T
    return Weights(place, verdict, stored["limit"])
