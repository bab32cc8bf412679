"""Pairs sentences that may say the same, and chains the pairs into boxes."""

import numpy as np

from dejalu.arrays.boxes import BOX, cluster, in_order, where
from dejalu.arrays.classifier import Classifier
from dejalu.arrays.kernels import Floats, Ints, Table, collect, joined, kernel
from dejalu.meaning.gists import Gists, widened, words_in
from dejalu.meaning.likeness import cover
from dejalu.meaning.vectors import cosine

MEASURES = 8
# Longer passages are aligned in pieces and joined, so that the work grows with their length.
_PIECE = 64
_CONTEXT = 3  # sentences around a hit
_LEAST_COSINE = 0.15
_WEAKEST = -4
# Strong links alone mark a passage among text on its topic. Weak ones are needed for a loose one.
# A level is a link's least log odds, a chain's least sum above that, and the sentences that the
# writer may add and drop between two links.
_LEVELS = (-0.5, 2, (2, 3)), (_WEAKEST, 4, (1, 1))


def link_regions(gists: Gists, hits: Table) -> Table:
    """The stretches to look for links in. Hits must be in order, and so are the stretches."""
    return widened(gists, cluster(hits, _CONTEXT, _CONTEXT, _PIECE), _CONTEXT)


def propose_links(gists: Gists, regions: Table) -> tuple[Table, Floats]:
    """Each sentence with the likest one on the other side of its region, and their measures.

    A link's `pair` is the number of its region.
    """
    widest = int((regions["source_end"] - regions["source_start"]).max(initial=0))
    scratch = np.empty(widest), np.empty(widest, np.int64), np.empty(widest, np.int64)
    links = collect(BOX, 24 * len(regions), _find_likest, gists, regions, *scratch)
    measures = np.empty((len(links), MEASURES))
    _measure(gists, links, measures)
    return links, measures


def likely_links(gists: Gists, boxes: Table, classifier: Classifier) -> Table:
    """The links within boxes that are known to be reuse, where a weak link is enough."""
    links, measures = propose_links(gists, boxes)
    return where(links, classifier.log_odds(measures) >= _WEAKEST)


def find_chains(gists: Gists, regions: Table, classifier: Classifier) -> Table:
    """Boxes around links that lie close together on both sides, in any order."""
    links, measures = propose_links(gists, regions)
    log_odds, found = classifier.log_odds(measures), []
    for least, least_chain, gaps in _LEVELS:
        links["weight"] = log_odds - least
        chains = cluster(in_order(where(links, links["weight"] > 0)), *gaps)
        found.append(where(chains, chains["weight"] >= least_chain))
    chains = joined(*found)
    chains["pair"], chains["weight"] = regions["pair"][chains["pair"]], 0
    return np.unique(chains)


@kernel
def _add_link(links: Table, count: int, region: int, own: int, other: int, likeness: float) -> int:
    if likeness < _LEAST_COSINE:
        return count
    if count < len(links):
        link = links[count]
        link.pair, link.weight = region, likeness
        link.start, link.end, link.source_start, link.source_end = own, own + 1, other, other + 1
    return count + 1


@kernel
def _find_likest(
    gists: Gists, regions: Table, highest: Floats, likest: Ints, linked: Ints, links: Table
) -> int:
    count = 0
    for number in range(len(regions)):
        region = regions[number]
        origin, width = region.source_start, region.source_end - region.source_start
        highest[:width] = -1
        linked[:width] = 0
        for own in range(region.start, region.end):
            best, best_at = -1.0, 0
            for at in range(width):
                likeness = cosine(gists.bags, own, origin + at)
                if likeness > best:
                    best, best_at = likeness, at
                if likeness > highest[at]:
                    highest[at], likest[at], linked[at] = likeness, own, 0
            linked[best_at] |= likest[best_at] == own
            count = _add_link(links, count, number, own, origin + best_at, best)
        for at in range(width):
            if not linked[at]:
                count = _add_link(links, count, number, likest[at], origin + at, highest[at])
    return count


@kernel
def _measure(gists: Gists, links: Table, measures: Floats) -> None:
    for number in range(len(links)):
        link, row = links[number], measures[number]
        own, other = link.start, link.source_start
        before = after = 0.0
        if not gists.opens[own] and not gists.opens[other]:
            before = cosine(gists.bags, own - 1, other - 1)
        if not gists.opens[own + 1] and not gists.opens[other + 1]:
            after = cosine(gists.bags, own + 1, other + 1)
        ahead = cover(gists, own, own + 1, other, other + 1)
        back = cover(gists, other, other + 1, own, own + 1)
        size, other_size = words_in(gists, own, own + 1), words_in(gists, other, other + 1)
        row[0], row[1], row[2] = link.weight, min(ahead, back), max(ahead, back)
        row[3], row[4] = min(before, after), max(before, after)
        row[5], row[6] = np.log(min(size, other_size)), np.log(max(size, other_size))
        row[7] = min(size, other_size) / max(size, other_size)
