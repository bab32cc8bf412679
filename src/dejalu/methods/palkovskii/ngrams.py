"""Steps 5 and 6 of Palkovskii and Belov 2014: every kind of n-gram, and those that a pair shares.

The stop-word n-grams are those of Stamatatos 2011. The contextual, surrounding-context and odd-even
ones are those of Rodríguez-Torrejón and Martín-Ramos.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from dejalu.arrays.kernels import Ints, Table, collect, kernel
from dejalu.methods.palkovskii.tokens import Tokens
from dejalu.text.words import ABBREVIATION, BEFORE_CAPITAL, CLAUSE_BEFORE_CAPITAL


class Kind(IntEnum):
    REGULAR = 0
    STOP_WORD = 1
    FREQUENT_WORD = 2
    NAMED_ENTITY = 3
    # These three match each other, and the match takes the later kind.
    CONTEXTUAL = 4
    SURROUNDING = 5
    ODD_EVEN = 6
    DELETION = 7


# A shared n-gram, as a span of words on each side. Its place in the plane is where it starts.
POINT = np.dtype(
    [
        ("pair", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("source_start", np.int32),
        ("source_end", np.int32),
        ("kind", np.uint8),
        ("repeats", np.uint8),  # in the text that has it more often, up to MOST_REPEATS
    ],
    align=True,
)
MOST_REPEATS = 8

_REGULAR_LENGTH = 4
_STOP_WORD_LENGTHS = 6, 8
_FREQUENT_WORD_LENGTH = 8
_FREQUENT_BITS = 9  # about one word in 500
_HASH_FACTOR = 0x5851F42D4C957F2D


class NGrams(NamedTuple):
    hashes: Ints
    starts: Ints
    ends: Ints
    kinds: Ints


def ngrams(tokens: Tokens, text: int) -> NGrams:
    """All the n-grams of one text, by hash."""
    columns = [np.concatenate(column) for column in zip(*_generate(tokens, text), strict=True)]
    order = _stable_order(columns[0])
    return NGrams(*(column[order] for column in columns))


def _stable_order(hashes: Ints) -> Ints:
    """NumPy's stable sort is slower than two of its vectorised ones. The second breaks the ties."""
    order = np.argsort(hashes)
    ordered = hashes[order]
    order[1:] += np.cumsum(ordered[1:] != ordered[:-1]) << 32
    order.sort()
    return order & 0xFFFFFFFF


def _generate(tokens: Tokens, text: int) -> Iterator[NGrams]:
    every = np.arange(*tokens.words.bounds[text : text + 2].tolist())
    stop = tokens.stop[every]
    frequent = tokens.words.table["rarity"][every] <= _FREQUENT_BITS
    yield _in_sequence(tokens, every, _REGULAR_LENGTH, Kind.REGULAR)
    for length in _STOP_WORD_LENGTHS:
        yield _in_sequence(tokens, every[stop], length, Kind.STOP_WORD)
    yield _in_sequence(tokens, every[frequent], _FREQUENT_WORD_LENGTH, Kind.FREQUENT_WORD)

    content = every[~stop]
    yield _named_entities(tokens, content)
    yield _in_any_order(tokens, content, (0, 1, 2), Kind.CONTEXTUAL, one_sentence=True)
    # The surrounding context reaches over a sentence's end, or over one word.
    yield _in_any_order(tokens, content, (0, 1, 2), Kind.SURROUNDING, one_sentence=False)
    yield _in_any_order(tokens, content, (0, 1, 3), Kind.SURROUNDING)
    yield _in_any_order(tokens, content, (0, 2, 3), Kind.SURROUNDING)
    yield _in_any_order(tokens, content, (0, 2, 4), Kind.ODD_EVEN, one_sentence=True)
    # What is left of the contextual n-grams when each word in turn is deleted.
    yield _in_any_order(tokens, content, (0, 1), Kind.DELETION, one_sentence=True)
    yield _in_any_order(tokens, content, (0, 2), Kind.DELETION, one_sentence=True)


def _of_kind(kind: Kind, hashes: Ints, firsts: Ints, lasts: Ints) -> NGrams:
    return NGrams(hashes, firsts, lasts + 1, np.full(len(hashes), kind, np.uint8))


def _in_sequence(tokens: Tokens, positions: Ints, length: int, kind: Kind) -> NGrams:
    """Each run of `length` of the words at `positions`, unstemmed."""
    forms = tokens.words.table["form"][positions]
    count = max(0, len(positions) - length + 1)
    hashes = np.full(count, kind + 1, np.int64)
    for offset in range(length):
        hashes = hashes * _HASH_FACTOR + forms[offset : offset + count]
    return _of_kind(kind, hashes, positions[:count], positions[length - 1 :])


def _in_any_order(
    tokens: Tokens,
    positions: Ints,
    pattern: tuple[int, ...],
    kind: Kind,
    one_sentence: bool | None = None,
) -> NGrams:
    """The stems that `pattern` picks, at each place. Adding hashes does what sorting would."""
    stems = tokens.stems[positions]
    count = max(0, len(positions) - pattern[-1])
    hashes = np.sum([stems[offset : offset + count] for offset in pattern], axis=0)
    firsts, lasts = positions[:count], positions[pattern[-1] :]
    if one_sentence is None:
        return _of_kind(kind, hashes, firsts, lasts)
    keep = (tokens.sentence[firsts] == tokens.sentence[lasts]) == one_sentence
    return _of_kind(kind, hashes[keep], firsts[keep], lasts[keep])


def _named_entities(tokens: Tokens, content: Ints) -> NGrams:
    """Runs of capitalised words, other than the first of a sentence."""
    gaps = tokens.words.table["gap"][content]
    capital = (gaps == BEFORE_CAPITAL) | (gaps == CLAUSE_BEFORE_CAPITAL) | (gaps == ABBREVIATION)
    names = content[capital]
    after_a_break = (np.diff(names, prepend=-2) > 1) | (gaps[capital] == CLAUSE_BEFORE_CAPITAL)
    firsts = np.flatnonzero(after_a_break)
    hashes = np.add.reduceat(tokens.stems[names], firsts) * _HASH_FACTOR
    return _of_kind(Kind.NAMED_ENTITY, hashes, names[firsts], np.maximum.reduceat(names, firsts))


def shared(pair: int, document: NGrams, source: NGrams) -> Table:
    """The n-grams that both texts have, as points, by their start on each side."""
    points = collect(POINT, len(source.hashes), _match, pair, document, source)
    return points.take(np.lexsort((points["source_start"], points["start"])))


@kernel
def _run_end(hashes: Ints, start: int) -> int:
    end = start + 1
    while end < len(hashes) and hashes[end] == hashes[start]:
        end += 1
    return end


@kernel
def _match(pair: int, document: NGrams, source: NGrams, points: Table) -> int:
    count = own = other = 0
    while own < len(document.hashes) and other < len(source.hashes):
        if document.hashes[own] < source.hashes[other]:
            own += 1
            continue
        if document.hashes[own] > source.hashes[other]:
            other += 1
            continue
        own_end, other_end = _run_end(document.hashes, own), _run_end(source.hashes, other)
        partners = other_end - other
        for at in range(own, own_end):
            first, last = other, other_end
            if partners > MOST_REPEATS:  # pair them off in order, or the work would be quadratic
                first = other + (at - own) % partners
                last = first + 1
            for partner in range(first, last):
                if count < len(points):
                    point = points[count]
                    point.pair = pair
                    point.start, point.end = document.starts[at], document.ends[at]
                    point.source_start = source.starts[partner]
                    point.source_end = source.ends[partner]
                    point.kind = max(document.kinds[at], source.kinds[partner])
                    point.repeats = min(max(own_end - own, partners), MOST_REPEATS)
                count += 1
        own, other = own_end, other_end
    return count
