"""One text for each edit of a batch, with sums over its words and characters."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dejalu.arrays.kernels import Floats, Ints, Mask
from dejalu.text.characters import characters
from dejalu.text.words import Words, code_points, split_words


class Texts:
    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.lengths = np.array([len(text) for text in texts], np.int64)
        self._starts = np.cumsum(self.lengths) - self.lengths

    @cached_property
    def points(self) -> Ints:
        return code_points(self.texts)

    @cached_property
    def roles(self) -> Ints:
        return characters().roles[self.points]

    def count(self, marked: Mask) -> Floats:
        """How many characters of each text are marked."""
        places = np.flatnonzero(marked)
        return np.diff(np.searchsorted(places, np.append(self._starts, len(marked)))).astype(float)

    @cached_property
    def _words(self) -> Words:
        return split_words(self.texts)

    @cached_property
    def owners(self) -> Ints:
        """The text that each word is in."""
        return np.repeat(np.arange(len(self.texts)), np.diff(self._words.bounds))

    def column(self, name: str) -> Ints:
        """A field of `text.words.WORD`, for each word."""
        return np.asarray(self._words.table[name][:-1])

    @cached_property
    def forms(self) -> tuple[Ints, Ints]:
        """The distinct forms in order, and each word's number among them."""
        return np.unique(self.column("form"), return_inverse=True)

    @cached_property
    def initials(self) -> Ints:
        """The role of each word's first character."""
        return self.roles[self._starts[self.owners] + self.column("start")]

    def total(self, values: NDArray[Any]) -> Floats:
        """Add up a value of each word, text by text."""
        return np.bincount(self.owners, values, len(self.texts)).astype(float)

    def mean(self, values: NDArray[Any]) -> Floats:
        return np.asarray(self.total(values) / np.maximum(np.diff(self._words.bounds), 1))
