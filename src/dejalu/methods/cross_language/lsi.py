"""CL-LSI: latent semantic indexing across languages (Dumais et al. 1997)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import hstack

from dejalu.arrays.kernels import Floats
from dejalu.methods.cross_language.collection import Collection
from dejalu.methods.cross_language.resources import Pairs, filled, sides
from dejalu.methods.pairing import Formula, Pairing

_DIMENSIONS = 500
_NOISE = 1e-4  # of the largest singular value


class LatentSemantics(Formula):
    """Each document is joined to its translation, and an SVD gives the words of both languages
    places in one space. A text is the sum of its words there; the figure is the cosine."""

    def __init__(self, documents: Pairs) -> None:
        from sklearn.utils.extmath import randomized_svd

        self._first, self._second = map(Collection, sides(filled(documents)))
        joined = hstack([self._first.documents, self._second.documents], format="csr")
        rank = min(_DIMENSIONS, *joined.shape)
        _, strengths, axes = randomized_svd(joined, rank, n_iter=2, random_state=0)
        places = axes[strengths > _NOISE * strengths[0]].T.copy()
        self._first_places, self._second_places = np.split(places, [self._first.documents.shape[1]])

    def figures(self, texts: Sequence[str], others: Sequence[str], pairing: Pairing) -> Floats:
        from sklearn.preprocessing import normalize

        own = self._first.vectors(texts) @ self._first_places
        other = self._second.vectors(others) @ self._second_places
        return pairing.dot(normalize(own), normalize(other))
