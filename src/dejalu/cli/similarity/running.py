"""What every method is given."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import Parameter

from dejalu.cli import status
from dejalu.cli.options import Output, Paths
from dejalu.cli.outputs import require_outputs
from dejalu.cli.similarity.figures import Figures, show
from dejalu.cli.startup import load_numba
from dejalu.errors import DejaluError

if TYPE_CHECKING:
    from dejalu.methods.similarity import Similarity

_MOST_FIGURES = 400_000_000


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Compare:
    """
    Args:
        against: Compare with these files, folders or ZIPs, not with each other.
        text: The arguments are two texts, not paths.
        lines: The arguments are two files; compare each line with the one at its place.
        least: Leave out figures below this.
        json: Write every figure to this file, or to standard output with -.
    """

    against: Paths = None
    text: bool = False
    lines: bool = False
    least: float | None = None
    json: Output = None


def run(make: "Callable[[], Similarity]", arguments: Sequence[str], options: Compare) -> int:
    """`make` is called once the inputs are known to be good, since it may take a while."""
    from dejalu.cli.console import showing_progress

    if options.text + options.lines + bool(options.against) > 1:
        raise DejaluError("use only one of --text, --lines and --against")
    if options.least is not None and math.isnan(options.least):
        raise DejaluError("--least must be a number")
    paths = [] if options.text else [*map(Path, arguments), *(options.against or ())]
    require_outputs([options.json], paths)
    load_numba()
    with showing_progress():
        if options.text or options.lines:
            figures, outcome = _paired(make, arguments, options), status.OK
        else:
            figures, outcome = _collections(make, arguments, options)
    show(figures, options.json)
    return outcome


def _paired(
    make: "Callable[[], Similarity]", arguments: Sequence[str], options: Compare
) -> Figures:
    import numpy as np

    from dejalu.reading.lines import aligned_lines

    if len(arguments) != 2:
        raise DejaluError(f"--{'text' if options.text else 'lines'} takes exactly two arguments")
    if options.text:
        first, second = names = arguments[:1], arguments[1:]
    else:
        first, second = aligned_lines(*map(Path, arguments))
        numbered = [f"line {n}" for n in range(1, len(first) + 1)]
        names = numbered, numbered
    values = make().paired(first, second).astype(float)
    kept = (
        np.arange(len(values)) if options.least is None else np.flatnonzero(values >= options.least)
    )
    return Figures(*names, kept, kept, values[kept])


def _collections(
    make: "Callable[[], Similarity]", arguments: Sequence[str], options: Compare
) -> tuple[Figures, int]:
    """Likest first. With no `least`, pairs that have nothing in common are left out."""
    import numpy as np

    from dejalu.cli.console import console
    from dejalu.document import read_in_part
    from dejalu.reading.inputs import read_inputs
    from dejalu.report.terminal import print_problem

    documents, skipped = read_inputs({"submission": arguments, "source": options.against or ()})
    unread = [*skipped, *read_in_part(documents)]
    for file in unread:
        print_problem("Not compared in full", file.id, None, file.reason, console(stderr=True))
    own, given = ([d for d in documents if d.role == role] for role in ("submission", "source"))
    others = given if options.against else own
    if not own or len(others) < (1 if options.against else 2):
        raise DejaluError("there are no two documents to compare")
    if len(own) * len(others) > _MOST_FIGURES:
        raise DejaluError(f"that makes more than {_MOST_FIGURES:,} pairs; use dejalu check")
    texts = ([document.content.text for document in some] for some in (own, given))
    matrix = make().matrix(next(texts), next(texts) or None)
    least = np.finfo(np.float32).tiny if options.least is None else options.least
    wanted = (matrix >= least) | (options.least is None and len(documents) == 2)
    rows, columns = np.nonzero(wanted if options.against else np.triu(wanted, 1))
    values = matrix[rows, columns]
    order = np.argsort(-values, kind="stable")
    ids = [d.id for d in own], [d.id for d in others]
    figures = Figures(*ids, rows[order], columns[order], values[order])
    return figures, status.INCOMPLETE if unread else status.OK
