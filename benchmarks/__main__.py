"""Prints the figures of docs/benchmarks.md: `python -m benchmarks DATA`."""

import tempfile
from pathlib import Path
from typing import Literal, get_args

import cyclopts

from benchmarks import (
    accuracy,
    cluster,
    commands,
    documents,
    everywhere,
    faults,
    library,
    meaning,
    meaning_speed,
    ocr,
    report,
    reprints,
    server,
    speed,
    stream,
    style,
)
from benchmarks.corpora import load_pan, unpack_pan
from benchmarks.cross_language import protocol as cross_language
from benchmarks.palkovskii import palkovskii
from benchmarks.paraphrase import paraphrases
from benchmarks.svdplag import ablations
from benchmarks.vandalism import vandalism_folds, vandalism_test

Part = Literal[
    "speed",
    "class",
    "growth",
    "everywhere",
    "commands",
    "answers",
    "planted",
    "languages",
    "files",
    "attribution",
    "peers",
    "pan",
    "meaning",
    "meaning-pan",
    "meaning-speed",
    "translations",
    "classroom",
    "ocr",
    "ocr-meaning",
    "ocr-tesseract",
    "report",
    "reprints",
    "style",
    "library",
    "library-faults",
    "stream",
    "cluster",
    "server",
    "palkovskii",
    "cross-language",
    "svdplag",
    "paraphrase",
    "vandalism",
    "vandalism-folds",
]


def main(data: Path, /, *parts: Part) -> None:
    """Measure dejalu.

    Args:
        data: The folder of corpora that docs/benchmarks.md describes.
        parts: The parts to run. The default is all of them.
    """
    with tempfile.TemporaryDirectory() as scratch:
        root = unpack_pan(data, Path(scratch))
        pan = load_pan(root)
        runs = {
            "speed": lambda: speed.main_job(pan, root),
            "growth": lambda: speed.growth(pan, root),
            "everywhere": lambda: everywhere.main_job(Path(scratch, "everywhere")),
            "commands": lambda: commands.main_job(Path(scratch, "commands")),
            "answers": lambda: accuracy.short_answers(data),
            "planted": lambda: accuracy.planted(data),
            "languages": accuracy.other_languages,
            "files": lambda: documents.real_files(data, Path(scratch)),
            "attribution": documents.attribution,
            "class": lambda: documents.class_speed(data, root),
            "peers": lambda: accuracy.peer_accuracy(pan, Path(scratch)),
            "pan": lambda: accuracy.cross_validation(pan, data),
            "meaning": lambda: meaning.planted_sets(pan, data),
            "meaning-pan": lambda: meaning.on_pan(pan, data),
            "meaning-speed": lambda: meaning_speed.main_job(pan, root, data),
            "translations": lambda: meaning.translations(data),
            "classroom": meaning.in_the_classroom,
            "ocr": lambda: ocr.simulated(pan, data),
            "ocr-meaning": lambda: ocr.with_meaning(pan),
            "ocr-tesseract": lambda: ocr.real(pan),
            "report": lambda: report.size_and_speed(pan, root),
            "reprints": lambda: reprints.main_job(pan),
            "style": lambda: style.main_job(data),
            "library": lambda: library.growth(pan, root),
            "server": lambda: server.latency_and_load(Path(scratch)),
            "cluster": lambda: cluster.main_job(root),
            "stream": lambda: stream.main_job(pan, root),
            "library-faults": lambda: faults.kill_at_random(Path(scratch)),
            "palkovskii": lambda: palkovskii(pan, root),
            "cross-language": lambda: cross_language(data),
            "svdplag": lambda: ablations(data, root),
            "paraphrase": lambda: paraphrases(data),
            "vandalism": lambda: vandalism_test(data, Path(scratch)),
            "vandalism-folds": lambda: vandalism_folds(data),
        }
        for part in parts or get_args(Part):
            runs[part]()


if __name__ == "__main__":  # Dask's workers import it again
    cyclopts.run(main)
