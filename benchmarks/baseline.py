"""The plain way to match by meaning: encode every sentence, and chain the best margins.

A pair's margin is its cosine over the mean cosine of each sentence's nearest neighbours (Artetxe
and Schwenk 2019). The threshold was chosen on the tuning folds.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from dejalu.annotation import Annotation
from dejalu.arrays.boxes import BOX, cluster, in_order, where
from dejalu.arrays.kernels import Floats, Table
from dejalu.meaning.store import load_model
from dejalu.meaning.terms import words_as_read
from dejalu.text.locating import locate
from dejalu.text.passages import REWORDED, as_passages, number_pairs
from dejalu.text.sentences import split_sentences
from dejalu.text.words import split_words

_NEIGHBOURS = 4
_LEAST_CHAIN = 0.3  # the sum of its links' margins above one
_GAP = 2


def encode_all(texts: Sequence[str]) -> Floats:
    words = split_words(texts)
    starts = split_sentences(words).starts
    return load_model().encoder.encode(words_as_read(texts, words, starts[:-1], starts[1:]))


def _best_margins(own: Floats, other: Floats) -> Table:
    cosines = own @ other.T
    near_own = np.partition(cosines, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS:].mean(axis=1)
    near_other = np.partition(cosines, -_NEIGHBOURS, axis=0)[-_NEIGHBOURS:].mean(axis=0)
    margins = 2 * cosines / (near_own[:, None] + near_other)
    links = np.zeros(len(own), BOX)
    links["start"], links["source_start"] = np.arange(len(own)), len(own) + margins.argmax(axis=1)
    links["end"], links["source_end"] = links["start"] + 1, links["source_start"] + 1
    links["weight"] = margins.max(axis=1) - 1
    return where(links, links["weight"] > 0)


def detect(documents: Mapping[str, str], sources: Mapping[str, str]) -> list[Annotation]:
    names, texts = [*documents, *sources], [*documents.values(), *sources.values()]
    words = split_words(texts)
    sentences = split_sentences(words)
    links = _best_margins(*np.split(encode_all(texts), [sentences.bounds[len(documents)]]))
    links["pair"] = number_pairs(words, sentences.in_words(links))[0]
    chains = cluster(in_order(links), _GAP, _GAP)
    chains = where(
        chains, (chains["weight"] >= _LEAST_CHAIN) & (chains["end"] - chains["start"] > 1)
    )
    return [
        Annotation(names[at.text], at.start, at.end, names[at.source], *at[4:6])
        for at in locate(texts, words, as_passages(sentences.in_words(chains), REWORDED))
    ]
