"""CL-C3G: character trigrams (McNamee and Mayfield 2004; Potthast et al. 2011)."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from dejalu.arrays.kernels import Floats
from dejalu.arrays.parallel import batches
from dejalu.methods.cross_language.bags import inverse_frequencies, weighted
from dejalu.methods.cross_language.spelling import hashed, plain
from dejalu.methods.pairing import Formula, Pairing, Rows
from dejalu.text.words import code_points

_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
_BATCH_CHARACTERS = 500_000
_POINT_BITS = 21


class CharacterTrigrams(Formula):
    """The cosine of TF-IDF vectors. Frequencies come from `background`, or else from the call."""

    def __init__(self, background: Sequence[str] = ()) -> None:
        self._weights = inverse_frequencies(_trigrams(background)) if background else None

    def figures(self, texts: Sequence[str], others: Sequence[str], pairing: Pairing) -> Floats:
        counts = _trigrams([*texts, *others])
        weights = inverse_frequencies(counts) if self._weights is None else self._weights
        vectors = weighted(counts, weights)
        return pairing.dot(vectors[: len(texts)], vectors[len(texts) :])


def _trigrams(texts: Sequence[str]) -> Rows:
    parts = batches(list(map(len, texts)), _BATCH_CHARACTERS)
    return vstack([_count(texts[part]) for part in parts], format="csr")


def _count(texts: Sequence[str]) -> Rows:
    """Only each distinct trigram becomes a string."""
    letters = [" ".join(_LETTERS_AND_DIGITS.findall(plain(text))) for text in texts]
    points = code_points(letters).astype(np.int64)
    owners = np.repeat(np.arange(len(texts)), list(map(len, letters)))
    starts = np.flatnonzero(owners[:-2] == owners[2:])
    packed = (points[:-2] << _POINT_BITS | points[1:-1]) << _POINT_BITS | points[2:]
    distinct, numbers = np.unique(packed[starts], return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[numbers] = starts
    whole = "".join(letters)
    # The hasher refuses an empty list, so one row more is asked for.
    table = hashed([*([whole[at : at + 3]] for at in examples.tolist()), []])
    entries = np.ones(len(starts), np.float32), (owners[starts], table.indices[numbers])
    return csr_array(entries, shape=(len(texts), table.shape[1]))
