"""What Palkovskii and Belov 2014 gather about pairs of texts before any parameter comes in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from dejalu.annotation import Annotation, Pair
from dejalu.arrays.boxes import BOX, NO_BOXES, lengths, source_lengths
from dejalu.arrays.kernels import Ints, Table, joined
from dejalu.arrays.parallel import batches, run_batches
from dejalu.methods.palkovskii.ngrams import POINT, NGrams, ngrams, shared
from dejalu.methods.palkovskii.tokens import Tokens
from dejalu.methods.palkovskii.vectors import similar_sentences
from dejalu.progress import Progress, silent

_BATCH_WORDS = 200_000
_KEPT_WORDS = 200_000  # of sources whose n-grams stay in memory, at some 250 bytes a word


@dataclass(frozen=True)
class Evidence:
    names: Sequence[Pair]
    tokens: Tokens
    pairs: Table  # a box of two whole texts for each
    points: Table  # the shared n-grams, in order
    point_bounds: Ints  # pair `i` owns `points[point_bounds[i]:point_bounds[i + 1]]`
    sentences: Table  # boxes of similar sentences, in order

    @classmethod
    def of(
        cls,
        pairs: Sequence[Pair],
        documents: Mapping[str, str],
        sources: Mapping[str, str],
        progress: Progress = silent,
    ) -> "Evidence":
        names = sorted(set(pairs))  # so that a document's n-grams serve all its pairs in a row
        numbers: dict[str, int] = {}
        sides = [
            [numbers.setdefault(text, len(numbers)) for text in (documents[a], sources[b])]
            for a, b in names
        ]
        tokens = Tokens.of(list(numbers), progress)
        own, other = np.array(sides, np.int64).reshape(-1, 2).T
        whole, bounds = np.zeros(len(names), BOX), tokens.words.bounds
        whole["pair"] = np.arange(len(names))
        whole["start"], whole["end"] = bounds[own], bounds[own + 1]
        whole["source_start"], whole["source_end"] = bounds[other], bounds[other + 1]

        kept, kept_ngrams = _most_used(other, np.diff(bounds)), cache(partial(ngrams, tokens))

        def gather(batch: slice) -> tuple[list[Table], Table]:
            recent_ngrams = lru_cache(2)(partial(ngrams, tokens))

            def ngrams_of(text: int) -> NGrams:
                return kept_ngrams(text) if text in kept else recent_ngrams(text)

            points = [
                shared(pair, ngrams_of(own[pair]), ngrams_of(other[pair]))
                for pair in range(batch.start, batch.stop)
            ]
            return points, similar_sentences(tokens, whole[batch])

        parts = batches(lengths(whole) + source_lengths(whole), _BATCH_WORDS)
        gathered = run_batches(gather, parts, "Matching n-grams", progress)
        by_pair = [points for batch, _ in gathered for points in batch]
        return cls(
            names,
            tokens,
            whole,
            joined(np.empty(0, POINT), *by_pair),
            np.cumsum([0, *map(len, by_pair)]),
            joined(NO_BOXES, *(sentences for _, sentences in gathered)),
        )

    def offsets(self, boxes: Table) -> tuple[Ints, Ints, Ints, Ints]:
        """The start and end of boxes or points on each side, in code points."""
        return (
            *self.tokens.offsets(boxes["start"], boxes["end"]),
            *self.tokens.offsets(boxes["source_start"], boxes["source_end"]),
        )

    def annotations(self, boxes: Table) -> list[Annotation]:
        columns = (column.tolist() for column in (boxes["pair"], *self.offsets(boxes)))
        return [
            Annotation(self.names[pair][0], start, end, self.names[pair][1], *source_span)
            for pair, start, end, *source_span in zip(*columns, strict=True)
        ]


def _most_used(texts: Ints, sizes: Ints) -> set[int]:
    """Of the texts that come more than once, the commonest that fit in `_KEPT_WORDS`."""
    uses = np.bincount(texts)
    order = np.argsort(-uses, kind="stable")
    return set(order[(uses[order] > 1) & (np.cumsum(sizes[order]) <= _KEPT_WORDS)].tolist())
