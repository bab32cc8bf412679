"""From like windows to boxes of sentences, by steps that each cost more and see fewer boxes."""

import numpy as np

from dejalu.arrays.boxes import flipped, where
from dejalu.arrays.classifier import Classifier, as_probability
from dejalu.arrays.kernels import Floats, Ints, Mask, Table
from dejalu.arrays.parallel import by_pairs
from dejalu.meaning import evidence
from dejalu.meaning.ends import Judge, fit_ends
from dejalu.meaning.gists import Gists, widened
from dejalu.meaning.links import find_chains, link_regions
from dejalu.meaning.reader import Reader
from dejalu.meaning.weights import Weights
from dejalu.progress import Progress
from dejalu.text.words import FULL_MASS

ROUGH_REACH, FINE_REACH = 4, 1  # sentences that an end may move outwards
PLAUSIBLE = 0.02
_CONCEIVABLE = 0.005  # before the ends are fitted
_ROUGH_SAY = 0.4
_LEAST_MASS = 18 * FULL_MASS
_BATCH_SENTENCES = 30_000


def judge_by(classifier: Classifier) -> Judge:
    def judge(boxes: Table, beside: Ints, measures: Floats) -> Mask:
        return classifier.log_odds(measures) > 0

    return judge


def align_roughly(gists: Gists, hits: Table, weights: Weights, progress: Progress) -> Table:
    """The boxes that word vectors make plausible, in order, with the probability of reuse."""

    def align(some: Table) -> Table:
        chains = find_chains(gists, link_regions(gists, some), weights.link)
        chances = weights.rough_passage.probability(evidence.measure(gists, chains, False))
        return judge_roughly(gists, where(chains, chances >= _CONCEIVABLE), ROUGH_REACH, weights)

    return by_pairs(align, hits, _BATCH_SENTENCES, "Aligning by meaning", progress)


def judge_roughly(gists: Gists, boxes: Table, reach: int, weights: Weights) -> Table:
    """Those of the boxes that are plausible once their ends are fitted."""
    boxes = _fitted(gists, boxes, reach, weights.rough_end, encoded=False)
    boxes["weight"] = weights.rough_passage.probability(evidence.measure(gists, boxes, False))
    return where(boxes, boxes["weight"] >= PLAUSIBLE)


def align_finely(reader: Reader, boxes: Table, weights: Weights, progress: Progress) -> Table:
    """The same boxes judged anew, once the encoder has read them."""
    reader.encode(widened(reader.gists, boxes, FINE_REACH), progress)
    gists = reader.gists
    boxes = _fitted(gists, boxes, FINE_REACH, weights.fine_end, encoded=True)
    # The two classifiers make different mistakes.
    rough = weights.rough_passage.log_odds(evidence.measure(gists, boxes, encoded=False))
    fine = weights.fine_passage.log_odds(evidence.measure(gists, boxes, encoded=True))
    boxes["weight"] = as_probability(_ROUGH_SAY * rough + (1 - _ROUGH_SAY) * fine)
    return boxes


def _fitted(gists: Gists, boxes: Table, reach: int, end: Classifier, encoded: bool) -> Table:
    """The boxes with their ends moved, less those that are then too short to tell anything by."""
    boxes = fit_ends(gists, boxes, widened(gists, boxes, reach), judge_by(end), encoded)
    masses = (
        gists.mass[side["end"]] - gists.mass[side["start"]] for side in (boxes, flipped(boxes))
    )
    return where(boxes, np.minimum(*masses) >= _LEAST_MASS)
