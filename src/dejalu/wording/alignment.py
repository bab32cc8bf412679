"""Turns regions of two texts that may share wording into passages with ends and kinds."""

import numpy as np

from dejalu.kernels import Ints, Table, joined
from dejalu.parallel import batches, run_batches
from dejalu.progress import Progress, silent
from dejalu.text.words import Words
from dejalu.wording.boxes import BOX, covered, lengths, source_lengths, where
from dejalu.wording.model import Model
from dejalu.wording.passages import find_passages
from dejalu.wording.seeds import find_runs, find_seeds
from dejalu.wording.summaries import find_summaries, is_condensed

PASSAGE = np.dtype([*BOX.descr, ("kind", np.int64)])
VERBATIM, EDITED, SUMMARISED = range(3)
SUMMARISED_THERE = 3  # a summary, seen from the side that it sums up

# Allows for a page number or a slip of the reader in a long copy.
_VERBATIM_SHARE = 0.97
_BATCH_WORDS = 400_000


def whole_texts(words: Words, texts: Ints, sources: Ints) -> Table:
    """Regions that set all of each text against all of its source, numbered as pairs."""
    regions = np.zeros(len(texts), BOX)
    regions["pair"] = np.arange(len(texts))
    regions["start"], regions["end"] = words.bounds[texts], words.bounds[texts + 1]
    regions["source_start"] = words.bounds[sources]
    regions["source_end"] = words.bounds[sources + 1]
    return where(regions, (lengths(regions) > 0) & (source_lengths(regions) > 0))


def align(words: Table, regions: Table, model: Model) -> Table:
    """The passages in regions that are given in order. Their weight is their confidence."""
    seeds = find_seeds(words, regions)
    runs = find_runs(words, seeds)
    passages = find_passages(words, seeds, runs, model)
    summaries = find_summaries(words, seeds, runs, passages, model)
    passages = where(passages, 2 * covered(passages, summaries) < lengths(passages))

    exact = covered(passages, runs) >= _VERBATIM_SHARE * lengths(passages)
    kinds = np.where(exact, VERBATIM, np.where(is_condensed(passages), SUMMARISED, EDITED))
    kinds = np.append(kinds, np.full(len(summaries), SUMMARISED))
    found = np.empty(len(kinds), PASSAGE)
    found[list(BOX.names or ())] = joined(passages, summaries)
    found["kind"] = kinds
    return found.take(np.lexsort((found["start"], found["pair"])))


def align_all(words: Words, regions: Table, model: Model, progress: Progress = silent) -> Table:
    """`align` on all cores."""
    firsts = np.append(np.flatnonzero(np.diff(regions["pair"], prepend=-1)), len(regions))
    spent = np.append(0, np.cumsum(lengths(regions) + source_lengths(regions)))

    def align_pairs(pairs: slice) -> Table:
        return align(words.table, regions[firsts[pairs.start] : firsts[pairs.stop]], model)

    parts = batches(np.diff(spent[firsts]), _BATCH_WORDS)
    return joined(*run_batches(align_pairs, parts, "Aligning", progress))
