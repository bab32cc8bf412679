"""Groups words into sentences, by the gaps that splitting has already classified."""

from dataclasses import dataclass

import numpy as np

from dejalu.arrays.frames import owners
from dejalu.arrays.kernels import Ints, Table, collect, kernel
from dejalu.text.words import FULL_MASS, LINE, SENTENCE, STOP_BEFORE_LOWER, Words

# Longer stretches are lists, or have lost their full stops, and the encoder reads only their start.
_LONGEST = 64 * FULL_MASS
_USUAL = 22 * FULL_MASS
_SHORTEST_PIECE = 12 * FULL_MASS
_SHORTEST_GUESS = 5 * FULL_MASS


@dataclass(frozen=True)
class Sentences:
    """Sentence `i` is the words `starts[i]:starts[i + 1]`.

    Text `t` owns the sentences `bounds[t]:bounds[t + 1]`.
    """

    starts: Ints
    bounds: Ints
    mass: Ints  # of all the words before each sentence, with one more entry for the end

    def __len__(self) -> int:
        return len(self.starts) - 1

    def owners(self, sentences: Ints) -> Ints:
        return owners(self.bounds, sentences)

    def in_words(self, boxes: Table) -> Table:
        """Boxes of sentences as boxes of words."""
        converted = boxes.copy()
        for edge in ("start", "end", "source_start", "source_end"):
            converted[edge] = self.starts[boxes[edge]]
        return converted

    def around(self, boxes: Table) -> Table:
        """Boxes of words as the boxes of sentences that hold them."""
        converted = boxes.copy()
        for side in ("", "source_"):
            converted[f"{side}start"] = owners(self.starts, boxes[f"{side}start"])
            converted[f"{side}end"] = self.starts.searchsorted(boxes[f"{side}end"])
        return converted


def split_sentences(words: Words) -> Sentences:
    starts = collect(np.dtype(np.int64), len(words.table) // 8, _find_starts, words.table)
    masses = np.add.reduceat(words.table["mass"], starts, dtype=np.int64)
    return Sentences(starts, np.searchsorted(starts, words.bounds), np.cumsum(masses) - masses)


@kernel
def _find_starts(words: Table, starts: Ints) -> int:
    count = at = 0
    while at < len(words):
        if count < len(starts):
            starts[count] = at
        count += 1
        mass = strongest = cut = 0
        while True:
            mass += words[at].mass
            at += 1
            if at == len(words) or words[at].gap >= SENTENCE:
                break
            word, before = words[at], words[at - 1]
            in_lower_case = word.gap == STOP_BEFORE_LOWER and before.end - before.start > 3
            after_a_bullet = word.gap == LINE and word.start - before.end > 2
            if mass >= _SHORTEST_GUESS and (in_lower_case or after_a_bullet):
                break
            if mass > _LONGEST:
                at = cut
                break
            clearer = word.gap > strongest or (word.gap == strongest and mass <= _USUAL)
            if mass >= _SHORTEST_PIECE and clearer:
                strongest, cut = word.gap, at
    return count
