"""Cognateness (Simard, Foster and Isabelle 1992)."""

import re
from collections.abc import Iterator, Sequence

from dejalu.arrays.kernels import Floats
from dejalu.methods.cross_language.bags import weighted
from dejalu.methods.cross_language.spelling import hashed, plain
from dejalu.methods.pairing import Formula, Pairing

_TOKEN = re.compile(r"[^\W_]+|[^\w\s]")
_LETTERS = 4


class Cognateness(Formula):
    """The cosine of the counts of likely cognates: words that share their first four letters,
    and numbers and punctuation marks that are the same."""

    def figures(self, texts: Sequence[str], others: Sequence[str], pairing: Pairing) -> Floats:
        return pairing.dot(*(weighted(hashed(map(_keys, side))) for side in (texts, others)))


def _keys(text: str) -> Iterator[str]:
    for token in _TOKEN.findall(plain(text)):
        if not token.isalpha():
            yield token
        elif len(token) >= _LETTERS:
            yield token[:_LETTERS]
