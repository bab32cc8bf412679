"""What the methods that compare spellings share."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from dejalu.methods.pairing import Rows

_ACCENTS = re.compile("[\u0300-\u036f]")
_COLUMNS = 1 << 20


def plain(text: str) -> str:
    """In lower case and without accents."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    # The hasher takes only what UTF-8 can hold, which a command's arguments need not be.
    return bare.encode(errors="replace").decode()


def hashed(features: Iterable[Iterable[str]]) -> Rows:
    """Counts of each list. Hashed, so that what no earlier text had still has a column."""
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(_COLUMNS, input_type="string", dtype=np.float32, alternate_sign=False)
    return csr_array(hasher.transform(features))
