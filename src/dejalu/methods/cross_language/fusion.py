"""A learned fusion, for the question of Ferrero et al. 2017: are the methods complementary?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dejalu.arrays.kernels import Floats
from dejalu.errors import DejaluError
from dejalu.methods.cross_language.resources import Pairs, filled, sides
from dejalu.methods.pairing import Formula, Pairing
from dejalu.methods.similarity import Similarity

_FEWEST_PAIRS = 50
_MOST_HELD_OUT = 700
_HELD_OUT_SHARE = 0.2
_REGULARISATION = 100  # scikit-learn's C: weak, as there are few weights and many examples


@dataclass(frozen=True)
class Fusion(Formula):
    """A logistic regression on the members' figures: the chance that a pair is a translation,
    where pairs are as seldom so as in fitting."""

    members: Mapping[str, Similarity]
    weights: Mapping[str, float]
    bias: float

    @classmethod
    def fit(cls, parallel: Pairs, train: Callable[[Pairs], Mapping[str, Similarity]]) -> "Fusion":
        """`train` makes the members. It is not shown the opening pairs, on which they are weighed:
        a member would look too good on what it had learned from."""
        from sklearn.linear_model import LogisticRegression

        parallel = list(dict.fromkeys(filled(parallel)))
        if len(parallel) < _FEWEST_PAIRS:
            raise DejaluError(
                f"the fusion needs {_FEWEST_PAIRS} different pairs of parallel sentences or more, "
                f"and got {len(parallel)}"
            )
        count = min(int(len(parallel) * _HELD_OUT_SHARE), _MOST_HELD_OUT)
        members, held_out = train(parallel[count:]), sides(parallel[:count])
        features = np.column_stack([m.matrix(*held_out).ravel() for m in members.values()])
        regression = LogisticRegression(C=_REGULARISATION, solver="newton-cholesky", tol=1e-7)
        regression.fit(features.astype(np.float64), np.eye(count, dtype=bool).ravel())
        weights = dict(zip(members, regression.coef_[0].tolist(), strict=True))
        return cls(members, weights, float(regression.intercept_[0]))

    def figures(self, texts: Sequence[str], others: Sequence[str], pairing: Pairing) -> Floats:
        from scipy.special import expit

        # In double precision, since single would round every good pair to one.
        return np.asarray(expit(self.log_odds(texts, others, pairing), dtype=np.float64))

    def log_odds(self, texts: Sequence[str], others: Sequence[str], pairing: Pairing) -> Floats:
        terms = (
            self.weights[name] * pairing.apply(member, texts, others)
            for name, member in self.members.items()
        )
        return np.asarray(sum(terms, self.bias))
