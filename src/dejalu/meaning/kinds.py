"""Says of each passage that is no exact copy how it was changed."""

import numpy as np

from dejalu.arrays.boxes import covered, flipped, in_order, lengths, merge, positions_in, where
from dejalu.arrays.kernels import Floats, Ints, Mask, Table, joined
from dejalu.meaning.reader import Reader
from dejalu.text.language import in_different_languages
from dejalu.text.passages import (
    EDITED,
    REWORDED,
    SUMMARISED,
    SUMMARISED_THERE,
    TRANSLATED,
    VERBATIM,
    is_condensed,
    touch_noise,
)
from dejalu.text.words import pair_hashes

# Shares of the pairs of neighbouring words that the other side has too.
_KEEPS_WORDING = 0.35
_SAME_LANGUAGE = 0.2


def with_kinds(
    reader: Reader, passages: Table, wording: Table, in_class: bool
) -> tuple[Table, Table]:
    """The passages, and their runs of sentences that keep wording: on both sides if `in_class`."""
    exact = passages["kind"] == VERBATIM
    loose = where(passages, ~exact)
    shares, close = _shared_wording(reader, loose)
    close_words = np.bincount(close["pair"], lengths(close), len(loose))
    # Misreading breaks most pairs of words, so there the wording stage's verdict stands.
    copied = covered(loose, where(wording, wording["kind"] <= EDITED))
    misread = touch_noise(reader.words, loose) & (2 * copied >= lengths(loose))
    close_words[misread], shares[misread] = copied[misread], 1
    loose["kind"] = np.select(
        [
            loose["kind"] >= SUMMARISED,
            is_condensed(loose),
            is_condensed(flipped(loose)) & in_class,
            2 * close_words >= lengths(loose),
        ],
        [loose["kind"], SUMMARISED, SUMMARISED_THERE, EDITED],
        REWORDED,
    )
    translated = _across_languages(reader, loose, shares)
    loose["kind"][translated & (loose["kind"] != SUMMARISED_THERE)] = TRANSLATED
    if in_class:
        close = joined(close, _shared_wording(reader, flipped(loose))[1])
    return in_order(where(passages, exact), loose), close


def across_languages(reader: Reader, spans: Table) -> Mask:
    return _across_languages(reader, spans, _shared_wording(reader, spans)[0])


def _across_languages(reader: Reader, spans: Table, shared_wording: Floats) -> Mask:
    # Naming languages is slow to start, and most passages show by their words that it is needless.
    unlike = shared_wording < _SAME_LANGUAGE
    sides = where(spans, unlike), flipped(where(spans, unlike))
    texts = (reader.read(side["start"], side["end"]) for side in sides)
    unlike[unlike] = list(map(in_different_languages, *texts))
    return unlike


def _shared_wording(reader: Reader, passages: Table) -> tuple[Floats, Table]:
    """Each passage's share of wording, and its runs of sentences that keep the wording. A run's
    `pair` is the number of its passage."""

    def word_pairs(side: Table) -> tuple[Ints, Ints, Ints]:
        numbers, at = positions_in(side)
        return numbers, at, numbers << 32 | pair_hashes(reader.words.table, at)

    numbers, at, keys = word_pairs(passages)
    others = np.sort(word_pairs(flipped(passages))[2])  # several times faster than np.isin
    shared = others.take(others.searchsorted(keys), mode="clip") == keys
    sentence = reader.sentences.starts.searchsorted(at, "right")
    firsts = np.flatnonzero(np.diff(sentence, prepend=-1) | np.diff(numbers, prepend=-1))
    sizes = np.diff(firsts, append=len(at))
    sentences = passages[numbers[firsts]]
    sentences["pair"], sentences["start"] = numbers[firsts], at[firsts]
    sentences["end"] = sentences["start"] + sizes
    kept = np.add.reduceat(shared, firsts, dtype=np.int64)
    close = merge(where(sentences, kept >= _KEEPS_WORDING * sizes), 0, 0)
    return np.bincount(numbers, shared, len(passages)) / lengths(passages), close
