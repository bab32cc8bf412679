"""Finds passages that were copied or edited, and so are about as long as their source."""

import numpy as np

from dejalu.kernels import Floats, Table
from dejalu.wording import evidence
from dejalu.wording.boxes import cluster, flipped, in_order, lengths, merge, where, without_overlaps
from dejalu.wording.ends import Reach, fit_in_turn
from dejalu.wording.model import Model

SHORTEST_PASSAGE = 12
FITTING = (("passage_ends", Reach(own=60, other=30)),) * 4
_SEED_GAP = 24
_LEAST_SEED_WEIGHT = 28
# Longer passages are fitted in pieces and joined: in a long enough text, every word is shared.
_PIECE = 150
_CERTAIN_RUN = 40
_ACCEPTED = 0.5
_EDITED_GAP = 12
_RUN_GAP = 3


def passage_cores(seeds: Table) -> Table:
    clusters = cluster(seeds, _SEED_GAP, _SEED_GAP, _PIECE)
    return where(clusters, clusters["weight"] >= _LEAST_SEED_WEIGHT)


def propose_passages(words: Table, seeds: Table, runs: Table, model: Model) -> tuple[Table, Floats]:
    """Boxes that may be reuse, with their measures: first fitted boxes, then exact runs."""
    fitted = fit_in_turn(words, passage_cores(seeds), model, FITTING)
    measures = evidence.measure(words, fitted)
    # Where exact runs explain all that is shared, the words beside them are the author's own.
    only_runs = (measures[:, evidence.IN_LONG_RUNS] >= 0.5) & (
        measures[:, evidence.SHARED_BESIDE_RUNS] < 0.25
    )
    runs = where(runs, runs["weight"] >= SHORTEST_PASSAGE)
    return (
        np.concatenate([where(fitted, ~only_runs), runs]),
        np.concatenate([measures[~only_runs], evidence.measure(words, runs)]),
    )


def find_passages(words: Table, seeds: Table, runs: Table, model: Model) -> Table:
    """The accepted passages, in order. Their weight is the probability that they are reuse."""
    boxes, measures = propose_passages(words, seeds, runs, model)
    exact = measures[:, evidence.IN_LONG_RUNS] == 1
    size = np.exp(measures[:, evidence.LENGTH])
    boxes["weight"] = np.where(exact & (size >= _CERTAIN_RUN), 1, model.passage.probability(measures))
    accepted = (boxes["weight"] >= _ACCEPTED) & (size >= SHORTEST_PASSAGE - 0.01)
    edited = merge(in_order(where(boxes, accepted & ~exact)), _EDITED_GAP)
    passages = merge(in_order(edited, where(boxes, accepted & exact)), _RUN_GAP)
    return without_overlaps(passages, lengths(passages) * passages["weight"] ** 4)
