"""`dejalu style`."""

import sys
from pathlib import Path

import dejalu
from dejalu.cli import status
from dejalu.cli.options import Output
from dejalu.cli.outputs import STANDARD_OUTPUT, require_outputs, unless_taken
from dejalu.cli.startup import load_numba


def style(paths: list[Path], /, *, json: Output = None) -> int:
    """Find passages whose style differs from the rest of their document. It needs no source.

    To see them in the report, use dejalu check --style.

    Args:
        paths: The documents: files, folders or ZIPs.
        json: Write the result as JSON to this file, or to standard output with -.
    """
    from dejalu.cli.console import console, showing_progress
    from dejalu.report.terminal import print_problems, print_style
    from dejalu.result import STYLE_CHANGE

    require_outputs([json], paths)
    load_numba()
    with showing_progress() as progress:
        result = dejalu.check_style(paths, progress=progress)

    judged = [document.style_was_judged for document in result.documents]
    if not any(judged):
        json = unless_taken(json)
    if json == STANDARD_OUTPUT:
        sys.stdout.write(result.to_json())
    else:
        if json:
            result.write_json(json)
        print_style(result, console())
    print_problems(result, console(stderr=True), but=STYLE_CHANGE)

    if not any(judged):
        raise dejalu.DejaluError("no document could be judged")
    whole = all(judged) and not result.skipped and not result.partly_read
    return status.OK if whole else status.INCOMPLETE
