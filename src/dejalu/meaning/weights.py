"""The fitted weights of the meaning stage. `python -m training` refits them."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dejalu.arrays.classifier import Classifier
from dejalu.storage.digests import short_digest

WEIGHTS_PATH = Path(__file__).parent / "data" / "weights.json"


class Weights(NamedTuple):
    """The rough classifiers have only word vectors to go by. The fine ones have the encoder too."""

    link: Classifier
    rough_end: Classifier
    rough_passage: Classifier
    fine_end: Classifier
    fine_passage: Classifier

    def doubting(self, factor: float) -> "Weights":
        return self._replace(
            rough_passage=self.rough_passage.doubting(factor),
            fine_passage=self.fine_passage.doubting(factor),
        )

    def to_json(self) -> str:
        stored = {name: classifier.to_json() for name, classifier in self._asdict().items()}
        return json.dumps(stored, separators=(",", ":"))

    @property
    def digest(self) -> str:
        return short_digest(self.to_json().encode())


@cache
def shipped_weights() -> Weights:
    stored = json.loads(WEIGHTS_PATH.read_bytes())
    return Weights(**{name: Classifier.from_json(layers) for name, layers in stored.items()})
