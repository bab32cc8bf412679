"""What each Unicode character does in a word, and what it is compared as.

The table ships with the package, so that words do not change with Python's Unicode version.
`training/characters.py` builds it.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TABLE_PATH = Path(__file__).parent / "data" / "characters.npz"
CODE_POINTS = 0x110000
FOLD_BITS = 21

# Roles between words.
SYMBOL = 0
SPACE = 1
NEWLINE = 2
FULL_STOP = 3
PAUSE = 4
HYPHEN = 5
# Roles that neither start nor end a word.
INVISIBLE = 6
ACCENT = 7
# Roles in scripts that put spaces between words.
LOWER = 8
UPPER = 9
UNCASED = 10
DIGIT = 11
# Roles in scripts that do not, where a character with its vowels stands in for a word.
IDEOGRAPH = 12
SYLLABLE = 13
LEADING = 14  # a vowel written before its consonant
TRAILING = 15  # a vowel or tone written after, above or below it


class Characters(NamedTuple):
    roles: NDArray[np.uint8]
    # Up to three code points of FOLD_BITS each, first one lowest; 0 where a character is itself.
    folds: NDArray[np.int64]


@cache
def characters() -> Characters:
    with np.load(TABLE_PATH) as table:
        folds = np.zeros(CODE_POINTS, np.int64)
        folds[table["folded"]] = table["folds"]
        return Characters(table["roles"], folds)
