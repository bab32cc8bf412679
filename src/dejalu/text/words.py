"""Splits texts into words, with exact offsets, in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from dejalu.arrays.frames import owners
from dejalu.arrays.kernels import Ints, Mask, Table, collect, joined, kernel
from dejalu.arrays.parallel import batches, each_batch
from dejalu.progress import Progress, silent
from dejalu.text.characters import (
    ACCENT,
    DIGIT,
    FOLD_BITS,
    FULL_STOP,
    HYPHEN,
    IDEOGRAPH,
    INVISIBLE,
    LEADING,
    LOWER,
    NEWLINE,
    PAUSE,
    SPACE,
    SYMBOL,
    TRAILING,
    UNCASED,
    UPPER,
    characters,
)
from dejalu.text.noise import NO_NOISE, Noise, find_noise, joined_noise
from dejalu.text.rarity import SLOTS, UNLISTED, rarities

WORD = np.dtype(
    [
        ("start", np.int32),  # code points into its own text
        ("end", np.int32),
        ("form", np.uint32),  # hash of all its folded letters
        ("stem", np.uint32),  # hash of the first STEM_LETTERS of them
        ("rarity", np.uint8),
        ("key", np.bool_),  # whether fingerprints use it
        ("mass", np.uint8),  # FULL_MASS for a word, less for a character that stands in for one
        ("gap", np.uint8),  # what comes between it and the word before
    ],
    align=True,
)

STEM_LETTERS = 5
_PLURAL = ord("s")
_DOUBLE_HYPHEN = ord("⸗")  # of Fraktur
_LINE_END_HYPHENS = ord("\xad"), ord("¬"), ord("=")  # as OCR writes them
_KEY_RARITY = 11
# After this many common words in a row the next is a key anyway, so that no text goes unindexed.
_LONGEST_KEYLESS_RUN = 5
FULL_MASS = 10
_IDEOGRAPH_MASS = 6
_SYLLABLE_MASS = 4

# Gaps, by the evidence that they give of a sentence's end.
PLAIN = 0
BEFORE_CAPITAL = 1
CLAUSE = 2
CLAUSE_BEFORE_CAPITAL = 3
STOP_BEFORE_LOWER = 4
ABBREVIATION = 5
LINE = 6
SENTENCE = 7
PARAGRAPH = 8
EDGE = 9  # the start of a text, and so the end of the one before
GAPS = 10

_HASH_SEED = 0x2545F4914F6CDD1D
_HASH_FACTOR = 0x5851F42D4C957F2D
_BATCH_CHARACTERS = 500_000
_LEAST_USUAL_WIDTH = 4  # of a word and its gap; memory that words do not fill is never touched


@dataclass(frozen=True)
class Words:
    """The words of many texts, end to end. Text `i` owns `table[bounds[i]:bounds[i + 1]]`.

    One more row follows the last word, so that the gap after any word can be read.
    """

    table: Table
    bounds: Ints
    noise: Noise = NO_NOISE

    def owners(self, positions: Ints) -> Ints:
        return owners(self.bounds, positions)

    def positions(self, text: int, start: int, end: int) -> list[int]:
        """The span of the words that start within a span of code points of one text."""
        first, last = self.bounds[text : text + 2]
        return list(first + np.searchsorted(self.table["start"][first:last], (start, end)))

    def first(self, texts: int) -> "Words":
        end = self.bounds[texts]
        return Words(self.table[: end + 1], self.bounds[: texts + 1], self.noise.between(0, end))

    def followed_by(self, other: "Words") -> "Words":
        bounds = np.append(self.bounds[:-1], other.bounds + self.bounds[-1])
        noise = joined_noise(self.noise, other.noise.moved(self.bounds[-1]))
        return Words(joined(self.table[:-1], other.table), bounds, noise)

    def of_texts(self, numbers: Ints) -> "Words":
        starts, ends = self.bounds[numbers], self.bounds[numbers + 1]
        bounds = np.append(0, np.cumsum(ends - starts))
        spans = list(zip(starts.tolist(), ends.tolist(), bounds.tolist(), strict=False))
        table = joined(*(self.table[start:end] for start, end, _ in spans), self.table[-1:])
        noisy = compress(spans, self.noise.count_in(starts, ends))
        noises = (self.noise.between(start, end).moved(at - start) for start, end, at in noisy)
        return Words(table, bounds, joined_noise(NO_NOISE, *noises))

    def keep(self, texts: Mask, words: Mask) -> "Words":
        """Some of the texts, with some of their words. This uses up the table, to save a copy."""
        kept = words.copy()
        for text in np.flatnonzero(~texts):
            kept[self.bounds[text] : self.bounds[text + 1]] = False
        dropped = np.flatnonzero(~kept)
        bounds = self.bounds - np.searchsorted(dropped, self.bounds)
        table = self.table[: _close_gaps(self.table, kept)]
        table["gap"][dropped - np.arange(len(dropped))] = PARAGRAPH
        table["gap"][bounds] = EDGE
        noise = self.noise.only(kept[self.noise.positions])
        noise = noise.moved(-dropped.searchsorted(noise.positions))
        return Words(table, bounds[np.append(texts, True)], noise)


def pair_hashes(table: Table, positions: Ints) -> Ints:
    """32 bits for the word at each position together with the next."""
    forms = table["form"]
    return np.asarray(forms[positions] * np.uint32(0x9E3779B1) + forms[positions + 1])


def code_points(texts: Sequence[str]) -> Ints:
    # Lone surrogates can come from a caller's strings; they count as symbols.
    return np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)


def split_words(texts: Sequence[str], progress: Progress = silent) -> Words:
    tables = (*characters(), rarities())

    def split(batch: slice) -> tuple[Table, Ints, Noise]:
        points = code_points(texts[batch])
        ends = np.cumsum(lengths[batch])
        counts, guess = np.empty(len(ends), np.int64), len(points) // _LEAST_USUAL_WIDTH
        rows = collect(WORD, guess, _split, points, ends, *tables, counts)
        return rows, counts, find_noise(rows, counts, points, ends - lengths[batch])

    lengths = np.array([len(text) for text in texts], np.int64)
    parts = batches(lengths, _BATCH_CHARACTERS)
    # Each batch's rows are moved at once, so that the next can use their memory again.
    table, size = np.empty(lengths.sum() // _LEAST_USUAL_WIDTH + 1, WORD), 0
    bounds: list[Ints] = [np.zeros(1, np.int64)]
    noises = []
    for rows, counts, noise in each_batch(split, parts, "Finding words", progress):
        if size + len(rows) >= len(table):
            table.resize(2 * (size + len(rows)), refcheck=False)
        table[size : size + len(rows)].view(np.uint8)[:] = rows.view(np.uint8)  # see `joined`
        bounds.append(size + np.cumsum(counts))
        noises.append(noise.moved(size))
        size += len(rows)
    table.resize(size + 1, refcheck=False)
    table[size], table["gap"][size] = 0, EDGE
    return Words(table, np.concatenate(bounds), joined_noise(*noises))


@kernel
def _close_gaps(words: Table, kept: Mask) -> int:
    count = 0
    for at in range(len(words)):
        if kept[at]:
            words[count] = words[at]
            count += 1
    return count


@kernel
def widen(words: Table, start: int, end: int, reach: int) -> tuple[int, int]:
    """Add up to `reach` words at each end of a span, without leaving its text."""
    low, high = start, end
    while low > start - reach and words[low].gap != EDGE:
        low -= 1
    while high < end + reach and words[high].gap != EDGE:
        high += 1
    return low, high


@kernel
def mix(state: int, value: int) -> int:
    """One step of the hash that words and fingerprints use."""
    # Unsigned, because the compiler assumes that signed products never overflow.
    product = np.uint64(state ^ value) * np.uint64(_HASH_FACTOR)
    return int(np.int64(product ^ (product >> np.uint64(32))))


@kernel
def _gap(seen: int, newlines: int, role: int, after_initial: bool) -> int:
    """Classify a gap from the roles seen in it, as bits, and the role of the letter after it."""
    if newlines > 1:
        return PARAGRAPH
    if seen & (1 << FULL_STOP):
        spaced = seen & ((1 << SPACE) | (1 << NEWLINE))
        if not spaced and role in (LOWER, DIGIT):
            return PLAIN
        if role == LOWER:
            return STOP_BEFORE_LOWER
        if after_initial:
            return ABBREVIATION
        return PARAGRAPH if newlines else SENTENCE
    if newlines and role in (UPPER, DIGIT):
        return LINE
    if seen & (1 << PAUSE):
        return CLAUSE_BEFORE_CAPITAL if role == UPPER else CLAUSE
    return BEFORE_CAPITAL if role == UPPER else PLAIN


@kernel
def _ends_line(points: Ints, roles: NDArray[np.uint8], at: int, end: int) -> bool:
    """Whether a line ends here, with CR LF as one end."""
    if roles[points[at]] != NEWLINE:
        return False
    return not (points[at] == 13 and at + 1 < end and points[at + 1] == 10)


@kernel
def _after_hyphen(points: Ints, roles: NDArray[np.uint8], hyphen: int, end: int) -> int:
    """Where a word goes on after a hyphen and at most one line break, or 0 if it does not.

    "well-known" is one word, so it does not matter whether a hyphen at a line's end is real.
    """
    anywhere = roles[points[hyphen]] == HYPHEN or points[hyphen] == _DOUBLE_HYPHEN
    if not anywhere and points[hyphen] not in _LINE_END_HYPHENS:
        return 0
    at = hyphen + 1
    newlines = 0
    while at < end and roles[points[at]] in (SPACE, NEWLINE, INVISIBLE):
        if points[at] == points[hyphen]:  # or a row of soft hyphens would be read once for each
            return 0
        newlines += _ends_line(points, roles, at, end)
        at += 1
    if at == end or not LOWER <= roles[points[at]] <= UNCASED:
        return 0
    return at if (anywhere and at == hyphen + 1) or newlines == 1 else 0


@kernel
def _split(
    points: Ints,
    ends: Ints,
    roles: NDArray[np.uint8],
    folds: Ints,
    rarity: NDArray[np.uint8],
    counts: Ints,
    words: Table,
) -> int:
    count = 0
    origin = 0
    for text in range(len(ends)):
        at, end, first = origin, ends[text], count
        keyless, last_stem = 0, -1
        after_initial = False
        while True:
            seen = newlines = 0
            role = 0
            while at < end:
                role = roles[points[at]]
                if role >= LOWER:
                    break
                seen |= 1 << role
                newlines += _ends_line(points, roles, at, end)
                at += 1
            if at == end:
                break

            gap = EDGE if count == first else _gap(seen, newlines, role, after_initial)
            start = stop = at
            opening = previous = role
            form = stem = before_letter = _HASH_SEED
            letters = letter = 0
            while at < end:
                point = points[at]
                role = roles[point]
                if role < LOWER:
                    if role == ACCENT:
                        stop = at + 1
                    elif role in (HYPHEN, SYMBOL, INVISIBLE) and previous <= UNCASED:
                        resume = _after_hyphen(points, roles, at, end)
                        if not resume and role != INVISIBLE:
                            break
                        at = max(at, resume - 1)
                    elif role != INVISIBLE:
                        break
                    at += 1
                    continue
                if at > start and (role >= IDEOGRAPH or opening >= IDEOGRAPH):
                    attached = role == TRAILING or (previous == LEADING and role > IDEOGRAPH)
                    if not attached:
                        break
                folded = int(folds[point] or np.int64(point))
                while folded:
                    letter, before_letter = folded & ((1 << FOLD_BITS) - 1), form
                    form = mix(form, letter)
                    folded >>= FOLD_BITS
                    letters += 1
                    if letters <= STEM_LETTERS:
                        stem = form
                previous = role
                at += 1
                stop = at
            at = stop

            # From here on with few branches, which would be mispredicted.
            plural = (letter == _PLURAL) & (letters > 3) & (letters <= STEM_LETTERS)
            stem = (before_letter if plural else stem) & 0xFFFFFFFF  # too short to have lost it
            bits = int(np.int64(rarity[stem & (SLOTS - 1)]))
            mass, key_rarity = FULL_MASS, _KEY_RARITY
            if opening == IDEOGRAPH:
                mass, key_rarity = _IDEOGRAPH_MASS, _KEY_RARITY - 1
            elif opening > IDEOGRAPH:
                mass, key_rarity = _SYLLABLE_MASS, _KEY_RARITY - 2
                # Lao, Khmer and Burmese have no frequencies, and a syllable is seldom rare.
                bits = key_rarity if bits == UNLISTED else bits
            key = (bits >= key_rarity) & (stem != last_stem) | (keyless == _LONGEST_KEYLESS_RUN)
            keyless, last_stem = (keyless + 1) * (not key), stem
            after_initial = (opening == UPPER) & (letters <= 2)
            if count < len(words):
                word = words[count]
                word.start, word.end = start - origin, stop - origin
                word.form, word.stem = form & 0xFFFFFFFF, stem
                word.rarity, word.key, word.mass, word.gap = bits, key, mass, gap
            count += 1
        counts[text] = count - first
        origin = end
    return count
