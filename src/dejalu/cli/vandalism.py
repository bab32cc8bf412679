"""`dejalu vandalism score` and `dejalu vandalism train`."""

import heapq
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cyclopts import App

from dejalu.cli import status
from dejalu.cli.options import Output
from dejalu.cli.outputs import STANDARD_OUTPUT, require_outputs
from dejalu.cli.startup import load_numba
from dejalu.errors import DejaluError
from dejalu.settings import DEFAULT_MODEL

if TYPE_CHECKING:
    from dejalu.vandalism import Edit, Score, Scorer, Unreadable

app = App(name="vandalism", help="Find ill-intentioned edits of a wiki.", sort_key=6)

Item = TypeVar("Item")

_MOST_SHOWN = 20
_MOST_NAMED = 5


@app.command(sort_key=0)
def score(
    edits: Path,
    /,
    *,
    csv: Output = None,
    fast: bool = False,
    base_rate: float | None = None,
    weights: Path | None = None,
    model: str = DEFAULT_MODEL,
) -> int:
    """Give each edit a probability of being vandalism, with the main reasons.

    Args:
        edits: JSON Lines or a MediaWiki XML dump, compressed or not, or a PAN-WVC-10 folder.
        csv: Write id, score and reasons for every edit to this file, or to standard output with -.
            Without it, the most suspect edits are shown.
        fast: Leave meaning out. That needs no sentence encoder, and is a little less accurate.
        base_rate: The share of vandalism to expect. The shipped weights assume 0.07.
        weights: A file from dejalu vandalism train, to use instead of the shipped weights.
        model: The sentence encoder: a name on Hugging Face, or a local folder.
    """
    require_outputs([csv], [edits, *filter(None, [weights])])
    load_numba()
    from dejalu.cli.console import showing_progress
    from dejalu.storage.disk import write_whole
    from dejalu.vandalism import read_edits
    from dejalu.vandalism.table import csv_lines

    edits.stat()  # a wrong name should not wait for the encoder
    tally = Tally(edits)
    with showing_progress():
        scorer = open_scorer(weights, None if fast else model, base_rate)
        outcomes = tally.counting(scorer.score(read_edits(edits)))
        if csv == STANDARD_OUTPUT:
            sys.stdout.buffer.writelines(csv_lines(outcomes))
            sys.stdout.buffer.flush()
        elif csv:
            write_whole(csv, csv_lines(outcomes))
        else:
            _print_most_suspect(outcomes)
    return tally.report(f"Scored {{}}, expecting {scorer.base_rate:.1%} to be vandalism.")


@app.command(sort_key=1)
def train(
    edits: Path,
    /,
    *,
    weights: Path,
    fast: bool = False,
    base_rate: float | None = None,
    model: str = DEFAULT_MODEL,
) -> int:
    """Fit the detectors on your own labelled edits.

    Args:
        edits: JSON Lines in which label is "vandalism" or "regular", or a PAN-WVC-10 folder.
        weights: The file to write, for dejalu vandalism score --weights.
        fast: Leave meaning out. That needs no sentence encoder.
        base_rate: The share of vandalism that scoring should expect. The default is its share here.
        model: The sentence encoder: a name on Hugging Face, or a local folder.
    """
    from dejalu.cli.console import showing_progress
    from dejalu.report.files import require_writable
    from dejalu.vandalism import training

    require_writable(weights, [edits])
    usable, tally = read_labelled(edits)
    with showing_progress() as progress:
        fitted = training.train(
            usable, model=None if fast else model, base_rate=base_rate, progress=progress
        )
    fitted.save(weights)
    return tally.report(f"Trained on {{}}. Scores will expect {fitted.base_rate:.1%} vandalism.")


def open_scorer(weights: Path | None, model: str | None, base_rate: float | None) -> "Scorer":
    from dejalu.vandalism import Scorer, Weights

    return Scorer(Weights.load(weights) if weights else None, model=model, base_rate=base_rate)


def read_labelled(path: Path) -> tuple[list["Edit"], "Tally"]:
    from dejalu.vandalism.edits import Edit, labelled
    from dejalu.vandalism.readers import read_edits

    tally = Tally(path)
    return [
        e for e in tally.counting(map(labelled, read_edits(path))) if isinstance(e, Edit)
    ], tally


class Tally:
    """Counts the edits that go by, and keeps the first few that were left out."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._used = self._left_out = 0
        self._examples: list[str] = []

    def counting(self, items: Iterable[Item]) -> Iterator[Item]:
        """Fails at the end if every edit was left out."""
        from dejalu.vandalism import Unreadable

        for item in items:
            if isinstance(item, Unreadable):
                self._left_out += 1
                if self._left_out <= _MOST_NAMED:
                    self._examples.append(f"{item.id}: {item.reason}")
            else:
                self._used += 1
            yield item
        if not self._used:
            why = f" ({self._examples[0]})" if self._examples else ""
            raise DejaluError(f"{self._path} holds no edit that can be used{why}")

    def report(self, summary: str) -> int:
        """Print the summary, with the count in place of {}, and return the exit status."""
        from dejalu.cli.console import console
        from dejalu.report.terminal import one_line
        from dejalu.result import counted

        lines = [summary.format(counted(self._used, "edit"))]
        if self._left_out:
            lines.append(f"Left out {self._left_out:,}:")
            lines += [f"  {example}" for example in self._examples]
            lines += ["  ..."] * (self._left_out > _MOST_NAMED)
        for line in lines:
            console(stderr=True).print(one_line(line))
        return status.INCOMPLETE if self._left_out else status.OK


def _print_most_suspect(outcomes: Iterable["Score | Unreadable"]) -> None:
    from rich import box
    from rich.table import Column, Table

    from dejalu.cli.console import console
    from dejalu.report.terminal import one_line
    from dejalu.vandalism import Score

    scores = (outcome for outcome in outcomes if isinstance(outcome, Score))
    columns = (Column(name, overflow="fold") for name in ("Score", "Edit", "Page", "Reasons"))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for found in heapq.nlargest(_MOST_SHOWN, scores, key=lambda found: found.probability):
        cells = found.edit.id, found.edit.title or "", "; ".join(found.reasons)
        table.add_row(f"{found.probability:.3f}", *map(one_line, cells))
    console().print(table)
