"""Refits everything that ships: `python -m training DATA`."""

import tempfile
from pathlib import Path

import cyclopts

from benchmarks.corpora import load_pan, unpack_pan
from training import (
    characters,
    meaning,
    palkovskii,
    paraphrase,
    rarity,
    style,
    vandalism,
    whitening,
    wording,
)
from training.examples import training_corpus


def main(data: Path, /) -> None:
    """Rebuild the character and rarity tables, and all the weights.

    Args:
        data: The folder of corpora that docs/benchmarks.md describes.
    """
    with tempfile.TemporaryDirectory() as scratch:
        pan = load_pan(unpack_pan(data, Path(scratch)))
    characters.build()
    rarity.build()
    style.build(data)  # before the slow ones, since it stops if NLTK's corpora are missing
    wording.save(wording.fit_model(training_corpus(pan, data)))
    whitening.build(data, pan)
    meaning.save(meaning.fit_weights(meaning.Examples.of(meaning.training_corpus(data, pan))))
    palkovskii.build(pan)
    paraphrase.build(data)
    vandalism.build(data)


cyclopts.run(main)
