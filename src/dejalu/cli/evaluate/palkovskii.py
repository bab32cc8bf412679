"""`dejalu evaluate palkovskii`."""

import random
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter, validators

from dejalu.cli import status
from dejalu.cli.tables import print_figures
from dejalu.errors import DejaluError

if TYPE_CHECKING:
    from dejalu.annotation import Annotation

app = App(name="palkovskii", help="Tune and inspect the aligner of Palkovskii and Belov 2014.")

Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]
Share = Annotated[float, Parameter(validator=validators.Number(gte=0, lt=1))]


@app.command
def search(
    corpus: Path,
    out: Path,
    /,
    *,
    trials: Count = 500,
    sample: Count = 3000,
    held_out: Share = 0.3,
    seed: int = 0,
    parameters: Path | None = None,
) -> int:
    """Fit the parameters to a corpus by a genetic search, for dejalu align --parameters.

    Args:
        corpus: A folder in PAN's layout: the file pairs, the folders src and susp, and truth XML.
        out: The JSON file to write.
        trials: How many sets of parameters to try.
        sample: The most pairs to use.
        held_out: The share of the sources whose pairs are only scored, not fitted on.
        seed: The same seed gives the same result.
        parameters: Start from these, not from the shipped ones.
    """
    from dejalu.cli.console import show_error, showing_progress
    from dejalu.evaluation import palkovskii_search as genetic
    from dejalu.evaluation import pan
    from dejalu.evaluation.aligning import read_corpus
    from dejalu.methods.palkovskii.evidence import Evidence
    from dejalu.methods.palkovskii.parameters import Parameters, shipped_parameters
    from dejalu.report.files import require_writable
    from dejalu.storage.disk import write_whole

    require_writable(out, [corpus, *filter(None, [parameters])])
    start = Parameters.load(parameters) if parameters else shipped_parameters()
    listed, cases = pan.read_pairs(corpus / "pairs"), _read_cases(corpus)
    rng = random.Random(seed)
    with showing_progress() as progress:
        some = rng.sample(listed, min(sample, len(listed)))
        pairs, documents, sources, skipped = read_corpus(
            some, corpus / "src", corpus / "susp", progress
        )
        for file in skipped:
            show_error(DejaluError(f"{file.id} was left out: {file.reason}"))
        apart = set(rng.sample(sorted(sources), int(held_out * len(sources))))
        parts = {
            "Tuning": [pair for pair in pairs if pair[1] not in apart],
            "Held out": [pair for pair in pairs if pair[1] in apart],
        }
        if {case.pair for case in cases}.isdisjoint(parts["Tuning"]):
            raise DejaluError(f"{corpus}: no pair to fit on has a case in the truth XML")
        scorers = {
            name: genetic.scorer(Evidence.of(part, documents, sources, progress), cases)
            for name, part in parts.items()
            if part
        }
        fitted = genetic.search(scorers["Tuning"], start, trials, seed, progress)
    write_whole(out, fitted.to_json())
    print_figures(
        ["", "Pairs", "Plagdet", "Precision", "Recall", "Granularity"],
        (
            (f"{name}, {when}", len(parts[name]), *astuple(score(tried)))
            for name, score in scorers.items()
            for when, tried in (("before", start), ("after", fitted))
        ),
    )
    return status.INCOMPLETE if skipped else status.OK


@app.command
def plot(
    document: Path,
    source: Path,
    out: Path,
    /,
    *,
    truth: Path | None = None,
    parameters: Path | None = None,
) -> None:
    """Draw the shared n-grams of a pair and their clusters, with the truth laid over them.

    Args:
        document: The suspicious document.
        source: The source.
        out: The picture to write: PNG, SVG or PDF.
        truth: A folder with PAN XML at any depth. Cases are found by the two file names.
        parameters: The JSON that a search wrote, in place of the shipped presets.
    """
    from dejalu.cli.console import console, showing_progress
    from dejalu.evaluation.pictures import require_picture_name, write_picture
    from dejalu.methods.palkovskii import Parameters, align
    from dejalu.methods.palkovskii.plot import cluster_plot
    from dejalu.report.files import require_writable

    require_picture_name(out)
    require_writable(out, [document, source, *filter(None, [truth, parameters])])
    loaded = Parameters.load(parameters) if parameters else None
    names = document.name, source.name
    cases = [case for case in _read_cases(truth) if case.pair == names] if truth else []
    with showing_progress():
        alignment = align(_read_text(document), _read_text(source), loaded)
    write_picture(out, cluster_plot(alignment, cases))
    counts = f"Detected: {len(alignment.passages)}." + (f" True: {len(cases)}." if truth else "")
    console().print(f"Preset: {alignment.preset}. {counts}")


def _read_text(path: Path) -> str:
    from dejalu.evaluation.aligning import read_texts

    texts, skipped = read_texts(path.parent, [path.name], "source")
    if skipped:
        raise DejaluError(f"{path}: {skipped[0].reason}")
    return texts[path.name]


def _read_cases(folder: Path) -> "list[Annotation]":
    from dejalu.evaluation import pan

    files = pan.read_truth(folder)
    if not files:
        raise DejaluError(f"{folder} is not a folder that holds PAN XML files of the truth")
    return [case for file in files for case in file.annotations]
