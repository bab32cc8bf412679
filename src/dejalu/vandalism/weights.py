"""What training learns, and its file: NumPy arrays of numbers, with no text of any edit."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from dejalu.arrays.classifier import Classifier
from dejalu.arrays.kernels import Floats, Table
from dejalu.errors import DejaluError
from dejalu.storage.disk import write_whole
from dejalu.vandalism import trees
from dejalu.vandalism.detectors.evidence import Measures, Vectors
from dejalu.vandalism.edits import Edit
from dejalu.vandalism.examining import MEANING, examine
from dejalu.vandalism.lexicon import DATA

SHIPPED = DATA / "weights.npz"
_FORMAT = 1  # raise it when a detector measures anything differently


@dataclass(frozen=True)
class Weights:
    """The meta detectors give log odds for a world in which half of all edits are vandalism."""

    detectors: dict[str, Table]  # trees, or a linear model with its constant last
    metas: dict[str, Classifier]  # "fast", and "full" if there is a detector of meaning
    base_rate: float
    encoder_digest: str

    def save(self, path: str | PathLike[str]) -> None:
        arrays: dict[str, Any] = {f"detector/{name}": a for name, a in self.detectors.items()}
        for name, meta in self.metas.items():
            arrays |= {f"{name}/{layer}": array for layer, array in meta._asdict().items()}
        content = io.BytesIO()
        np.savez_compressed(
            content,
            format=_FORMAT,
            base_rate=self.base_rate,
            encoder_digest=self.encoder_digest,
            **arrays,
        )
        write_whole(Path(path), content.getvalue())

    @classmethod
    def load(cls, path: str | PathLike[str] = SHIPPED) -> "Weights":
        try:
            with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                return cls._from_arrays(dict(arrays))
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise DejaluError(
                f"{path} does not hold weights from this version of 'dejalu vandalism train'"
            ) from error

    @classmethod
    def _from_arrays(cls, arrays: dict[str, Any]) -> "Weights":
        if arrays["format"] != _FORMAT:
            raise ValueError("another format")
        detectors = {}
        for name, evidence in examine([Edit("sample")], None).items():
            fitted = detectors[name] = arrays[f"detector/{name}"]
            if not _fits(fitted, evidence):
                raise ValueError("other measures")
        if f"detector/{MEANING}" in arrays:
            detectors[MEANING] = arrays[f"detector/{MEANING}"]
        metas = {
            name: Classifier(*(arrays[f"{name}/{layer}"] for layer in Classifier._fields))
            for name in (("fast", "full") if MEANING in detectors else ("fast",))
        }
        for name, meta in metas.items():
            opinions = np.zeros((1, len(detectors) - (name == "fast" and MEANING in detectors)))
            # Layers that do not fit each other raise ValueError here, not in the midst of scoring.
            if meta.log_odds(opinions).shape != (1,) or not all(map(_is_finite, meta)):
                raise ValueError("a damaged meta detector")
        if MEANING in detectors and not _is_finite(detectors[MEANING]):
            raise ValueError("a damaged detector")
        return cls(detectors, metas, float(arrays["base_rate"]), str(arrays["encoder_digest"]))


def _fits(fitted: Table, evidence: Measures | Vectors) -> bool:
    if isinstance(evidence, Measures):
        return trees.is_sound(fitted, len(evidence.columns))
    return fitted.shape == (evidence.shape[1] + 1,) and _is_finite(fitted)


def _is_finite(numbers: Table) -> bool:
    return bool(np.isfinite(numbers).all())


def apply(fitted: Table, evidence: Measures | Vectors) -> tuple[float, Floats]:
    """A detector's log odds: its baseline, and what each measure adds for each edit.

    A vector counts as one measure.
    """
    if isinstance(evidence, Measures):
        return trees.baseline(fitted), trees.contributions(fitted, evidence.table())
    terms = evidence.values * fitted[evidence.slots].astype(float)
    sums = np.bincount(evidence.edits, terms, evidence.shape[0]).astype(float)
    return float(fitted[-1]), sums[:, None]


def log_odds_of(rate: float) -> float:
    if not 0 < rate < 1:
        raise DejaluError(f"the base rate must lie between 0 and 1, as 0.07 does, not {rate:g}")
    return float(np.log(rate / (1 - rate)))
