"""A method's figures, in arrays: a collection has as many as the square of its size."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dejalu.cli.outputs import STANDARD_OUTPUT
from dejalu.cli.tables import print_figures

if TYPE_CHECKING:
    from dejalu.arrays.kernels import Floats, Ints

_SHOWN = 50
_AT_ONCE = 10_000


class Figures(NamedTuple):
    """Each value is for the first text at its row and the second at its column."""

    firsts: Sequence[str]
    seconds: Sequence[str]
    rows: "Ints"
    columns: "Ints"
    values: "Floats"


def show(figures: Figures, json_path: Path | None) -> None:
    from dejalu.cli.console import console
    from dejalu.storage.disk import write_whole

    if json_path == STANDARD_OUTPUT:
        sys.stdout.writelines(_json_pieces(figures))
        return
    if json_path:
        write_whole(json_path, map(str.encode, _json_pieces(figures)))
    firsts, seconds, rows, columns, values = figures
    shown = zip(rows, columns, values[:_SHOWN].tolist(), strict=False)
    table = ((f"{firsts[row]}  {seconds[at]}".strip(), value) for row, at, value in shown)
    print_figures(["Texts", "Similarity"], table)
    if len(values) > _SHOWN:
        console().print(f"… and {len(values) - _SHOWN:,} more; --json has them all.")


def _json_pieces(figures: Figures) -> Iterator[str]:
    """As `json.dumps` would indent them, which takes it a kilobyte of memory for each figure."""
    firsts, seconds = (list(map(json.dumps, names)) for names in figures[:2])
    for start in range(0, len(figures.values), _AT_ONCE):
        rows, columns, values = (some[start : start + _AT_ONCE].tolist() for some in figures[2:])
        numbers = json.dumps(values)[1:-1].split(", ")
        yield ("," if start else "[") + ",".join(
            f'\n {{\n  "first": {firsts[row]},\n  "second": {seconds[at]},'
            f'\n  "similarity": {number}\n }}'
            for row, at, number in zip(rows, columns, numbers, strict=True)
        )
    yield "\n]\n" if len(figures.values) else "[]\n"
