"""The library's two kinds of index. A segment of either is what a check builds in memory."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dejalu.arrays.kernels import Ints, Table
from dejalu.document import Document
from dejalu.library.arrays import Arrays
from dejalu.preparation.preparing import as_seen
from dejalu.progress import Progress
from dejalu.storage.digests import short_digest
from dejalu.text import characters, rarity
from dejalu.text.words import Words, split_words
from dejalu.wording.index import Index, build_index, joined_index, overlaid_index, without_texts
from dejalu.wording.schemes import SCHEMES

if TYPE_CHECKING:
    from dejalu.meaning.store import StoredModel

# Raise it when words, fingerprints, windows or these arrays change. Old segments are then rebuilt.
RULES = 3


class Indexer(NamedTuple):
    kind: str
    rules: str  # a segment that was made by any others is of no use
    build: Callable[[Mapping[int, Document], Progress], Arrays]


class Surgery(NamedTuple):
    """How segments of one kind change, with no need of their texts or of a model."""

    joined: Callable[[Sequence[Arrays]], Arrays]
    keeping: Callable[[Arrays, Ints], Arrays]  # the documents with these numbers


@cache
def text_rules() -> str:
    tables = b"".join(table.TABLE_PATH.read_bytes() for table in (characters, rarity))
    return f"{RULES}-{short_digest(tables)}"


def _read(documents: Mapping[int, Document]) -> tuple[Ints, list[str], Words]:
    texts = [as_seen(document).text for document in documents.values()]
    return np.array(list(documents), np.int64), texts, split_words(texts)


def wording_indexer() -> Indexer:
    def build(documents: Mapping[int, Document], progress: Progress) -> Arrays:
        numbers, texts, words = _read(documents)
        layers = [build_index(words, range(len(texts)), scheme) for scheme in SCHEMES]
        return _as_arrays(overlaid_index(layers), numbers)

    return Indexer("wording", text_rules(), build)


# Checks would take a third more room, only to save a few faint leads.
_STORED = "postings", "buckets", "bounds"


def as_index(arrays: Arrays) -> Index:
    return Index(*(arrays[name] for name in _STORED))


def _as_arrays(index: Index, numbers: Ints) -> Arrays:
    return {name: getattr(index, name) for name in _STORED} | {"numbers": numbers}


def _joined_wording(parts: Sequence[Arrays]) -> Arrays:
    numbers = np.concatenate([part["numbers"] for part in parts])
    return _as_arrays(joined_index(list(map(as_index, parts))), numbers)


def _keeping_wording(arrays: Arrays, numbers: Ints) -> Arrays:
    kept = np.isin(arrays["numbers"], numbers)
    return _as_arrays(without_texts(as_index(arrays), kept), arrays["numbers"][kept])


def meaning_indexer(model: "StoredModel") -> Indexer:
    """Its segments are piles of windows, by document number and in each document's own words."""
    from dejalu.meaning.piles import pile_of

    def build(documents: Mapping[int, Document], progress: Progress) -> Arrays:
        numbers, texts, words = _read(documents)
        pile = pile_of(texts, words, model, progress)
        return pile._replace(owners=numbers[pile.owners])._asdict()

    return Indexer("meaning", f"{text_rules()}-{model.digest}-{model.whitening.digest}", build)


_WINDOW = "starts", "ends", "owners", "directions"


def _pile(columns: Sequence[Table]) -> Arrays:
    from dejalu.meaning.search import blocks_of
    from dejalu.meaning.vectors import codes_of

    return dict(zip(_WINDOW, columns, strict=True)) | {"blocks": blocks_of(codes_of(columns[-1]))}


def _joined_meaning(parts: Sequence[Arrays]) -> Arrays:
    return _pile([np.concatenate([part[name] for part in parts]) for name in _WINDOW])


def _keeping_meaning(arrays: Arrays, numbers: Ints) -> Arrays:
    kept = np.isin(arrays["owners"], numbers)
    return _pile([arrays[name][kept] for name in _WINDOW])


SURGERY = {
    "wording": Surgery(_joined_wording, _keeping_wording),
    "meaning": Surgery(_joined_meaning, _keeping_meaning),
}
