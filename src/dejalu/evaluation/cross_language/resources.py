"""The files that the methods may learn from, sorted out by direction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from dejalu.evaluation.cross_language.corpora import Direction, read_corpora, read_dictionaries
from dejalu.methods.cross_language.catalogue import Resources
from dejalu.methods.cross_language.tma import Program
from dejalu.methods.similarity import Similarity


def read_resources(
    directions: Sequence[Direction],
    encoder: Callable[[], Similarity],
    parallel: Sequence[Path] = (),
    comparable: Sequence[Path] = (),
    dictionaries: Sequence[Path] = (),
    translator: Program | None = None,
) -> dict[Direction, Resources]:
    """{source} and {target} in the translator's command become the direction's languages."""
    sentences, documents = read_corpora(parallel), read_corpora(comparable)
    entries = read_dictionaries(dictionaries)
    return {
        direction: Resources(
            parallel=[pair for corpus in sentences for pair in corpus.pairs(direction)],
            comparable=[pair for corpus in documents for pair in corpus.pairs(direction)],
            dictionary=entries.get(direction, ()),
            translator=translator and _directed(translator, *direction),
            encoder=encoder,
        )
        for direction in directions
    }


def _directed(program: Program, source: str, target: str) -> Program:
    words = [w.replace("{source}", source).replace("{target}", target) for w in program.command]
    return replace(program, command=words)
