"""`dejalu check`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from cyclopts import Parameter, Token, validators

import dejalu
from dejalu.cli import status
from dejalu.cli.cluster import conclude, connected
from dejalu.cli.library import print_changes
from dejalu.cli.options import Output, Switch
from dejalu.cli.outputs import STANDARD_OUTPUT, require_outputs, unless_taken
from dejalu.cli.startup import load_numba
from dejalu.settings import DEFAULT_MODEL

if TYPE_CHECKING:
    from rich.console import Console

DEFAULT_REPORT = Path("dejalu-report.html")
SETTINGS_FILE = Path("dejalu.toml")
ORDER_OF_PATHS = (
    "Name the submissions first, since an option takes all the paths after it: "
    "dejalu check essays/ --against sources/"
)
_OFFICE_SUFFIXES = {".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods"}


def _percentage(_: type, tokens: Sequence[Token]) -> float:
    try:
        return float(tokens[0].value.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        raise ValueError("give a percentage, such as 15 or 15%") from None


# Not paths, which would mangle an address such as s3://bucket/folder.
Locations = Annotated[list[str] | None, Parameter(consume_multiple=1)]
Percent = Annotated[
    float | None, Parameter(converter=_percentage, validator=validators.Number(gte=0, lte=100))
]


def check(
    paths: list[str],
    /,
    *,
    against: Locations = None,
    library: Path | None = None,
    add: Switch = False,
    collection: str = "",
    template: Locations = None,
    own: Locations = None,
    metadata: Path | None = None,
    sources_only: Switch = False,
    min_words: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0,
    ignore: Annotated[list[str] | None, Parameter(consume_multiple=1)] = None,
    count_quotations: Switch = False,
    style: Switch = False,
    fast: Switch = False,
    model: str = DEFAULT_MODEL,
    report: Path | None = None,
    reports: Path | None = None,
    json: Output = None,
    csv: Path | None = None,
    clusters: Path | None = None,
    anonymise: Annotated[Switch, Parameter(alias="--anonymize")] = False,
    fail_above: Percent = None,
    scheduler: str | None = None,
    parquet: str | None = None,
    work: str | None = None,
) -> int:
    """Check submissions against sources and against each other.

    dejalu check moodle-export.zip --template assignment.docx
    dejalu check manuscript.pdf --against papers/

    Name the submissions first: an option takes all the paths after it.
    Prints a ranked table. With no output option, it also writes dejalu-report.html.
    Options can also be set in a file dejalu.toml in the current folder.

    Args:
        paths: The submissions: files, folders or ZIPs.
        against: The sources: files, folders or ZIPs.
        library: Compare with the documents of this library too.
        add: Store the submissions in the library after the check.
        collection: With --add, a name for this set, such as a course and a year.
        template: The assignment's prompt or form. Its words are taken out of every document.
        own: The authors' own earlier work. It is shown but not counted.
        metadata: A CSV file with the columns id and author, team, date, series, title or url.
        sources_only: Do not compare the submissions with each other.
        min_words: Leave out matches of fewer words than this.
        ignore: Sources whose matches are left out. Wildcards work.
        count_quotations: Count words that are quoted and cited, too.
        style: Also flag passages in another style than the rest. The scores do not change.
        fast: Compare wording only. That needs no model, and misses translation and rewording.
        model: The sentence encoder: a name on Hugging Face, or a local folder.
        report: Write the HTML report to this file.
        reports: Write a report for each submission into this folder. Each names no other student.
        json: Write the result as JSON to this file, or to standard output with -.
        csv: Write the scores to this file, for a gradebook.
        clusters: Write each passage with all its reprints to this .jsonl or .csv file.
        anonymise: Put labels in place of students' names, in every output.
        fail_above: Exit with status 1 if a score is over this percentage.
        scheduler: Run on the Dask cluster whose scheduler has this address.
        parquet: With --scheduler, have the workers write the result into this folder.
        work: With --scheduler, a folder that the workers share, where a run keeps its progress.
    """
    from dejalu.cli.console import console, showing_progress
    from dejalu.report.terminal import one_line

    outputs = _Outputs(report, reports, json, csv, clusters)
    if sources_only and not (against or own or library):
        raise dejalu.DejaluError("--sources-only needs sources; name them with --against")
    if add and not library:
        raise dejalu.DejaluError("--add needs a library; name its folder with --library")
    if (parquet or work) and not scheduler:
        raise dejalu.DejaluError("--parquet and --work need a cluster; name it with --scheduler")
    if scheduler and library:
        raise dejalu.DejaluError("--library cannot be used with --scheduler")
    if parquet and (any(outputs) or anonymise):
        raise dejalu.DejaluError("--parquet goes with no other output option, nor with --anonymise")
    if not (any(outputs) or parquet):
        outputs = outputs._replace(report=DEFAULT_REPORT)
    named = *paths, *(against or ()), *(template or ()), *(own or ()), metadata, library
    outputs.require([Path(path) for path in named if path])

    messages = console(stderr=True)
    if SETTINGS_FILE.is_file():
        messages.print(f"Using the settings in {SETTINGS_FILE}.")
    if collection and not add:
        messages.print("--collection has no effect without --add.")
    if not (against or library) and _is_file_and_folder(paths):
        advice = f"If {paths[1]} holds sources, put --against before it."
        messages.print(one_line(f"Both paths are taken for submissions. {advice}"))

    load_numba()
    shelf = dejalu.Library(library) if library else None
    options: dict[str, Any] = {
        "against": against or (),
        "template": template or (),
        "own": own or (),
        "metadata": metadata,
        "sources_only": sources_only,
        "min_words": min_words,
        "ignore": ignore or (),
        "count_quotations": count_quotations,
        "style": style,
        "fast": fast,
        "model": model,
        "work": work,
    }
    if parquet:
        with connected(scheduler) as client, showing_progress(in_steps=True) as progress:
            summary = dejalu.check_to_parquet(
                paths, **options, client=client, folder=parquet, progress=progress
            )
        return conclude(summary, parquet, fail_above)
    with connected(scheduler) as client, showing_progress(in_steps=bool(client)) as progress:
        stored_in = None if shelf and add and shelf.database.is_new() else shelf
        result = plain = dejalu.check(
            paths, **options, library=stored_in, client=client, progress=progress
        )
        if anonymise:
            result = result.anonymised()
    if not _checked_any(result):
        outputs = _Outputs(*map(unless_taken, outputs))
    outputs.write(result, messages)

    stored = False
    if shelf and add:
        with showing_progress(by_name=not anonymise) as progress:
            changes = shelf.add(
                plain, collection=collection, fast=fast, model=model, progress=progress
            )
        stored = print_changes(changes, messages)
    return _status(result, stored, fail_above)


def _is_file_and_folder(paths: list[str]) -> bool:
    return len(paths) == 2 and Path(paths[0]).is_file() and Path(paths[1]).is_dir()


class _Outputs(NamedTuple):
    report: Path | None
    reports: Path | None
    json: Path | None
    csv: Path | None
    clusters: Path | None

    def require(self, inputs: list[Path]) -> None:
        require_outputs([self.report, self.csv, self.clusters, self.json], inputs, self.reports)
        for path, suffix in (self.report, ".html"), (self.csv, ".csv"), (self.json, ".json"):
            # It would not open, and may well be an essay that the option took for its own.
            if path and path.suffix.lower() in _OFFICE_SUFFIXES:
                raise dejalu.DejaluError(f"cannot write {path}: give it a name ending in {suffix}")
        if self.clusters:
            from dejalu.report.clusters import renderer_for

            renderer_for(self.clusters)  # refuses an unknown format

    def write(self, result: "dejalu.Result", messages: "Console") -> None:
        from dejalu.cli.console import console, showing_progress
        from dejalu.report.likely_templates import likely_templates
        from dejalu.report.terminal import one_line, print_problems, print_table

        if self.reports:
            with showing_progress() as progress:
                result.write_reports(self.reports, progress)
        if piped := self.json == STANDARD_OUTPUT:
            sys.stdout.write(result.to_json())
        elif self.json:
            result.write_json(self.json)
        if self.csv:
            result.write_csv(self.csv)
        if self.clusters:
            result.write_clusters(self.clusters)
        if self.report:
            result.write_report(self.report)
        if not piped:
            print_table(result, console())
        print_problems(result, messages)
        if not piped and likely_templates(result):
            messages.print(
                "Most submissions share some text, which raises their scores. "
                "If it is the assignment's own, name that file with --template."
            )
        written = {
            "Report": self.report,
            "A report for each submission": self.reports,
            "Scores": self.csv,
            "Clusters": self.clusters,
            "JSON": None if piped else self.json,
        }
        for label, path in written.items():
            if path:
                messages.print(one_line(f"{label}: {path}"))


def _checked_any(result: "dejalu.Result") -> bool:
    return any(d.score is not None or d.style_was_judged for d in result.documents)


def _status(result: "dejalu.Result", stored: bool, fail_above: float | None) -> int:
    scores = [document.score for document in result.documents if document.score is not None]
    if not (stored or _checked_any(result)):
        forgotten = result.documents and not result.compared.sources_given
        alone = forgotten and not result.compared.classmates
        advice = "; name sources to compare with after --against" if alone else ""
        raise dejalu.DejaluError(f"no submission could be checked{advice}")
    whole = len(scores) == len(result.documents) and not result.skipped and not result.partly_read
    return status.of_check(max(scores, default=0), fail_above, whole, result.compared)
