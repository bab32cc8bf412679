"""Builds the table of stem rarities from wordfreq and the Thai National Corpus."""

from collections.abc import Iterator

import numpy as np
import wordfreq
from pythainlp.corpus import tnc

from dejalu.text import rarity as table
from dejalu.text.words import FULL_MASS, split_words

# Lao, Khmer and Myanmar have no frequency list, and a lone syllable is never as rare as a word.
UNLISTED_SYLLABLES = (range(0x0E81, 0x0EC5), range(0x1000, 0x1022), range(0x1780, 0x17A3))
SYLLABLE_BITS = 7


def frequency_lists() -> Iterator[dict[str, float]]:
    for language in sorted(wordfreq.available_languages("small")):
        listed = wordfreq.get_frequency_dict(language, "small")
        yield {word: share for word, share in listed.items() if not word[0].isdigit()}
    # wordfreq lists numbers by their shape and estimates each one on request.
    numbers = [*map(str, range(3000)), *(f"{n:02}" for n in range(10)), "000"]
    yield {number: wordfreq.word_frequency(number, "en") for number in numbers}
    thai = tnc.word_freqs()
    total = sum(count for _, count in thai)
    yield {word: count / total for word, count in thai}


def stem_frequencies(listed: dict[str, float]) -> np.ndarray:
    words = split_words(list(listed))
    rows = words.table[:-1]
    shares = np.repeat(list(listed.values()), np.diff(words.bounds))
    # Where characters stand in for words, there are more of them than the list has words.
    extra = shares[rows["mass"] < FULL_MASS].sum()
    return np.bincount(rows["stem"] % table.SLOTS, shares, table.SLOTS) / max(1.0, extra)


def build() -> None:
    if not table.TABLE_PATH.exists():  # splitting needs some table, though stems do not
        np.savez(table.TABLE_PATH, steps=[0], bits=[table.UNLISTED])
    highest = np.zeros(table.SLOTS)
    highest_lists = (
        *frequency_lists(),
        {chr(point): 2.0**-SYLLABLE_BITS for block in UNLISTED_SYLLABLES for point in block},
    )
    for listed in highest_lists:
        np.maximum(highest, stem_frequencies(listed), out=highest)
    bits = np.rint(-np.log2(np.maximum(highest, 2.0**-table.UNLISTED))).astype(np.uint8)
    slots = np.flatnonzero(bits < table.UNLISTED)
    steps = np.diff(slots, prepend=0)
    np.savez_compressed(table.TABLE_PATH, steps=steps.astype(np.uint16), bits=bits[slots])
    table.rarities.cache_clear()
