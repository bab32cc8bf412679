"""What is known of English words: which lists they are on, and how common they are.

The rarity in `text/` belongs to a word's first five letters in any language, so it cannot tell a
word from a misspelling. `training/vandalism.py` builds this table of whole words.
"""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from dejalu.arrays.kernels import Ints, Mask
from dejalu.vandalism.texts import Texts

DATA = Path(__file__).parent / "data"
ENGLISH_PATH = DATA / "english.npz"
ZIPF_STEPS = 4  # frequencies are kept in quarters of a power of ten


def listed(texts: Texts, *lists: str) -> Mask:
    """Whether each word is on one of the lists in `word-lists.toml`."""
    forms = np.sort(np.concatenate([_word_lists()[name] for name in lists]))
    return _find(forms, texts)[1]


def commonness(texts: Texts) -> np.ndarray:
    """The logarithm of each word's uses in a billion, or zero if it is not in the table."""
    forms, steps = _english()
    at, found = _find(forms, texts)
    return np.where(found, steps[at] / ZIPF_STEPS, 0)


def _find(forms: Ints, texts: Texts) -> tuple[Ints, Mask]:
    """Each word's place among sorted forms, and whether it is really there."""
    wanted, numbers = texts.forms
    at = np.minimum(np.searchsorted(forms, wanted), len(forms) - 1)
    return at[numbers], (forms[at] == wanted)[numbers]


@cache
def _word_lists() -> dict[str, Ints]:
    lists = tomllib.loads((DATA / "word-lists.toml").read_text("utf-8"))
    return {name: Texts([words]).column("form") for name, words in lists.items()}


@cache
def _english() -> tuple[Ints, Ints]:
    with np.load(ENGLISH_PATH) as table:
        return np.cumsum(table["form_gaps"], dtype=np.uint32), table["steps"]
