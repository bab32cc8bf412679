"""Finds windows of a few sentences that are about the same thing, in any two texts."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import BOX, ranks_within, where
from dejalu.arrays.kernels import Floats, Ints, Table, joined, kernel
from dejalu.arrays.parallel import THREADS, batches, run_batches
from dejalu.meaning.gists import Gists, sum_bags, words_in
from dejalu.meaning.vectors import (
    CODE_WORDS,
    Codes,
    codes_of,
    cosine_between,
    count_bits,
    write_direction,
)
from dejalu.meaning.whitening import DIMENSIONS, Vectors
from dejalu.progress import Progress
from dejalu.text.sentences import Sentences

_WINDOW_WORDS = 25
_LEAST_STEP = 13  # words from the start of one window to that of the next
SHORTLIST = 40  # windows with the nearest codes, which are then compared exactly
_LEAST_COSINE = 0.18
# Of the windows that are only fairly close to one, the closest few are followed up.
CLOSE_COSINE = 0.65
_FAIRLY_CLOSE_KEPT = 4
_BLOCK = 64  # source codes at a time: one word has a bit for each, set if it is near
_QUERIES, _QUERIES_IN_PAIRS = 256, 2560  # in a batch
_STAGE = "Searching by meaning"
_FAR = 1 << 62


class Windows(NamedTuple):
    """Spans of sentences, in order. Text `t` owns the windows `bounds[t]:bounds[t + 1]`."""

    starts: Ints
    ends: Ints
    owners: Ints
    bounds: Ints
    directions: Vectors
    codes: Codes

    def of_texts(self, texts: range) -> range:
        return range(self.bounds[texts.start], self.bounds[texts.stop])


def find_windows(gists: Gists, sentences: Sentences) -> Windows:
    starts, ends = np.empty((2, len(sentences)), np.int64)
    directions = np.empty_like(gists.bags)
    count = _fill_windows(gists, np.empty(DIMENSIONS, np.float32), starts, ends, directions)
    starts, ends, directions = starts[:count], ends[:count], directions[:count]
    owners, bounds = sentences.owners(starts), starts.searchsorted(sentences.bounds)
    return Windows(starts, ends, owners, bounds, directions, codes_of(directions))


@kernel
def _fill_windows(
    gists: Gists, total: Floats, starts: Ints, ends: Ints, directions: Vectors
) -> int:
    count = 0
    for start in range(len(starts)):
        if gists.opens[start] or words_in(gists, starts[count - 1], start) >= _LEAST_STEP:
            end = start + 1
            while not gists.opens[end] and words_in(gists, start, end) < _WINDOW_WORDS:
                end += 1
            starts[count], ends[count] = start, end
            sum_bags(gists, start, end, total)
            write_direction(total, directions[count])
            count += 1
    return count


class Pile(NamedTuple):
    """Windows laid out to be searched."""

    starts: Ints
    ends: Ints
    owners: Ints
    directions: Vectors
    blocks: Codes


def blocks_of(codes: Codes) -> Codes:
    """Each word of a block's codes is in a row of its own, so that several are compared at once."""
    padded = np.zeros((-(-len(codes) // _BLOCK) * _BLOCK, CODE_WORDS), np.uint64)
    padded[: len(codes)] = codes
    return np.ascontiguousarray(padded.reshape(-1, _BLOCK, CODE_WORDS).transpose(0, 2, 1))


def _pile_of(windows: Windows, texts: range) -> Pile:
    some = slice(windows.bounds[texts.start], windows.bounds[texts.stop])
    starts, ends, owners = windows.starts[some], windows.ends[some], windows.owners[some]
    return Pile(starts, ends, owners, windows.directions[some], blocks_of(windows.codes[some]))


def find_hits(
    windows: Windows, texts: range, sources: range, circles: Ints, progress: Progress
) -> Table:
    """Boxes, in sentences, of a window in `texts` and a like one in `sources`, of a text that has
    another number in `circles`."""
    pile = _pile_of(windows, sources)
    pile = pile._replace(owners=circles[pile.owners])
    return search_pile(windows, texts, pile, circles, progress)


def search_pile(
    windows: Windows, texts: range, pile: Pile, barred: Ints, progress: Progress
) -> Table:
    """Hits whose `pair` is their owner in the pile. Text `t` gets none from `barred[t]`."""
    search = partial(_search, windows, pile=pile, barred=barred)
    return in_query_batches(search, windows.of_texts(texts), progress)


def in_query_batches(search: Callable[[range], Table], queries: range, progress: Progress) -> Table:
    parts = batches(np.ones(len(queries)), min(_QUERIES, len(queries) // THREADS + 1))
    return joined(*run_batches(lambda part: search(queries[part]), parts, _STAGE, progress))


def find_hits_in_pairs(windows: Windows, texts: Ints, sources: Ints, progress: Progress) -> Table:
    """`find_hits` for each text in its own source alone. Pairs keep their numbers."""
    everyone = np.arange(len(windows.bounds))

    def search(batch: slice) -> Table:
        found = [np.empty(0, BOX)]
        for pair in range(batch.start, batch.stop):
            text, source = (range(t, t + 1) for t in (texts[pair], sources[pair]))
            found.append(
                _search(windows, windows.of_texts(text), _pile_of(windows, source), everyone)
            )
            found[-1]["pair"] = pair
        return joined(*found)

    parts = batches(np.diff(windows.bounds)[texts], _QUERIES_IN_PAIRS)
    return joined(*run_batches(search, parts, _STAGE, progress))


def as_from_one_pile(hits: Table) -> Table:
    """Of the hits from several piles, those that one pile of all their windows would give."""
    close = hits["weight"] >= CLOSE_COSINE
    ranks = ranks_within(hits["start"], np.where(close, 0, hits["weight"]))
    return where(hits, close | (ranks < _FAIRLY_CLOSE_KEPT))


def nearest_windows(
    windows: Windows, queries: range, pile: Pile, barred: Ints
) -> tuple[Ints, Ints, Floats]:
    """For each query, its shortlist: places in the pile or -1, their distances and cosines."""
    some = slice(queries.start, queries.stop)
    nearest = np.full((len(queries), SHORTLIST), _FAR)
    distances, cosines = np.empty(_BLOCK, np.int64), np.empty(nearest.shape)
    owners = barred[windows.owners[some]]
    _shortlist(windows.codes[some], owners, pile.blocks, pile.owners, distances, nearest)
    others = np.where(nearest < _FAR, nearest & 0xFFFFFFFF, -1)
    _compare(windows.directions[some], pile.directions, others, cosines)
    return others, nearest >> 32, cosines


def worth_following(cosines: Floats) -> tuple[Ints, ...]:
    """The rows and columns of the shortlists' entries that are hits."""
    fairly_close = np.sort(np.where(cosines < CLOSE_COSINE, cosines, -1), axis=1)
    least = np.maximum(fairly_close[:, -_FAIRLY_CLOSE_KEPT], _LEAST_COSINE)
    return np.nonzero(cosines >= least[:, None])


def _search(windows: Windows, queries: range, pile: Pile, barred: Ints) -> Table:
    some = slice(queries.start, queries.stop)
    others, _, cosines = nearest_windows(windows, queries, pile, barred)
    rows, columns = worth_following(cosines)
    hits, found = np.empty(len(rows), BOX), others[rows, columns]
    hits["start"], hits["end"] = windows.starts[some][rows], windows.ends[some][rows]
    hits["source_start"], hits["source_end"] = pile.starts[found], pile.ends[found]
    hits["pair"], hits["weight"] = pile.owners[found], cosines[rows, columns]
    return hits


@kernel
def _shortlist(
    codes: Codes, barred: Ints, blocks: Codes, owners: Ints, distances: Ints, nearest: Ints
) -> None:
    """Each row of `nearest` stays sorted. An entry is a distance above a window's number."""
    for number in range(len(blocks)):
        block, origin = blocks[number], number * _BLOCK
        for row in range(len(codes)):
            code, best = codes[row], nearest[row]
            limit, near = best[-1] >> 32, np.uint64(0)
            for at in range(_BLOCK):
                total = 0
                for word in range(CODE_WORDS):
                    total += count_bits(code[word] ^ block[word, at])
                distances[at] = total
                near |= np.uint64(total < limit) << np.uint64(at)
            while near:
                below_lowest = ~near & (near - np.uint64(1))
                near &= near - np.uint64(1)
                at = count_bits(below_lowest)
                if origin + at < len(owners) and owners[origin + at] != barred[row]:
                    _insert(best, distances[at] << 32 | (origin + at))


@kernel
def _insert(best: Ints, entry: int) -> None:
    """Keeps the least entries, in order. With no branch to mispredict, it beats stopping early."""
    before = 0
    for place in range(SHORTLIST):
        here = best[place]
        best[place] = max(before, min(here, entry))
        before = here


@kernel
def _compare(queries: Vectors, directions: Vectors, others: Ints, cosines: Floats) -> None:
    for row in range(len(queries)):
        for column in range(SHORTLIST):
            other = others[row, column]
            cosines[row, column] = (
                cosine_between(queries[row], directions[other]) if other >= 0 else -1
            )
