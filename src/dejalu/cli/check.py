"""`dejalu check`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

import dejalu
from dejalu.cli import status

DEFAULT_REPORT = Path("dejalu-report.html")

Paths = Annotated[list[Path] | None, Parameter(consume_multiple=1)]
Output = Annotated[Path | None, Parameter(allow_leading_hyphen=True)]
Percent = Annotated[float | None, Parameter(validator=validators.Number(gte=0, lte=100))]


def check(
    paths: list[Path],
    /,
    *,
    against: Paths = None,
    sources_only: bool = False,
    fast: bool = False,
    report: Path | None = None,
    json: Output = None,
    fail_above: Percent = None,
) -> int:
    """Check submissions against sources and against each other.

    Prints a ranked table. With no output option, it also writes dejalu-report.html.

    Args:
        paths: The submissions: files or folders.
        against: The sources: files or folders.
        sources_only: Do not compare the submissions with each other.
        fast: Compare wording only. For now that is all that a check does.
        report: Write the HTML report to this file.
        json: Write the result as JSON to this file, or to standard output with -.
        fail_above: Exit with status 1 if a score is over this percentage.
    """
    from dejalu.cli.console import console, showing_progress
    from dejalu.report.files import require_writable
    from dejalu.report.terminal import one_line, print_problems, print_table

    if sources_only and not against:
        raise dejalu.DejaluError("--sources-only needs sources; name them with --against")
    piped = str(json) == "-"
    if not json and not report:
        report = DEFAULT_REPORT
    for output in filter(None, (report, None if piped else json)):
        require_writable(output, [*paths, *(against or ())])
    if json and report and json.resolve() == report.resolve():
        raise dejalu.DejaluError("--json and --report name the same file")

    with showing_progress() as progress:
        result = dejalu.check(
            paths, against or (), sources_only=sources_only, fast=fast, progress=progress
        )

    messages = console(stderr=True)
    if piped:
        sys.stdout.write(result.to_json())
    elif json:
        result.write_json(json)
    if report:
        result.write_report(report)
    if not piped:
        print_table(result, console())
    print_problems(result, messages)
    if report:
        messages.print(one_line(f"Report: {report}"))

    scores = [document.score for document in result.documents if document.score is not None]
    if not scores:
        raise dejalu.DejaluError("no submission could be checked")
    if fail_above is not None and max(scores) > fail_above / 100:
        return status.OVER_THE_LIMIT
    return status.INCOMPLETE if result.skipped or len(scores) < len(result.documents) else status.OK
