"""Evens out an encoder's vectors, so that a likeness of language or of topic counts for little."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dejalu.arrays.kernels import Floats
from dejalu.storage.digests import short_digest

DIMENSIONS = 384
Vectors = NDArray[np.int8]  # whole numbers, so that sums and products are exact in any order

_SCALE = 28  # of one standard deviation
_FLOOR = 0.05  # share of the mean variance that is added in every direction, lest noise be blown up
_GRID = 2.0**12


class Whitening(NamedTuple):
    mean: Floats
    matrix: Floats

    @classmethod
    def fit(cls, mean: Floats, covariance: Floats) -> "Whitening":
        variances, axes = np.linalg.eigh(covariance)
        matrix = axes / np.sqrt(variances + _FLOOR * variances.mean()) @ axes.T
        # Repeats columns for a narrow model, and leaves some out for a wide one.
        columns = np.arange(DIMENSIONS) % len(matrix)
        return cls(mean.astype(np.float32), np.rint(matrix[:, columns] * _SCALE).astype(np.int16))

    @classmethod
    def load(cls, path: Path) -> "Whitening":
        with np.load(path) as stored:
            return cls(**stored)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, mean=self.mean, matrix=self.matrix)

    @property
    def digest(self) -> str:
        return short_digest(self.mean.tobytes() + self.matrix.tobytes())

    def apply(self, vectors: Floats) -> Vectors:
        # On a grid, the product is exact, and so the same whatever rows stand beside a row.
        whitened = np.rint((vectors - self.mean) * _GRID, dtype=np.float64) @ self.matrix / _GRID
        return np.asarray(np.rint(whitened).clip(-127, 127), np.int8)
