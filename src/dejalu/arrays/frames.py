"""Moves boxes between the word positions of many texts and those of some of them alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dejalu.arrays.kernels import Ints, Table

FIRST_SIDE, SOURCE_SIDE = ("start", "end"), ("source_start", "source_end")
SIDES = FIRST_SIDE, SOURCE_SIDE


def owners(bounds: Ints, positions: Ints) -> Ints:
    """The text that each position lies in, where text `i` starts at `bounds[i]`."""
    return bounds.searchsorted(positions, "right") - 1


def pair_keys(bounds: Ints, boxes: Table) -> Ints:
    """Numbers that are the same for boxes in the same two texts."""
    return owners(bounds, boxes["start"]) * len(bounds) + owners(bounds, boxes["source_start"])


def first_owners(bounds: Ints, keys: Ints) -> Ints:
    """The text on the first side of each of these `pair_keys`."""
    return keys // len(bounds)


@dataclass(frozen=True)
class Frame:
    outer: Ints  # the bounds of all the texts
    numbers: Ints  # of some, in order

    @cached_property
    def bounds(self) -> Ints:
        return np.append(0, np.cumsum(self.outer[self.numbers + 1] - self.outer[self.numbers]))

    def inward(self, boxes: Table, sides: Sequence[tuple[str, str]] = SIDES) -> Table:
        return _moved(boxes, sides, self.outer[self.numbers], self.bounds[:-1])

    def outward(self, boxes: Table, sides: Sequence[tuple[str, str]] = SIDES) -> Table:
        return _moved(boxes, sides, self.bounds[:-1], self.outer[self.numbers])

    def outer_positions(self, positions: Ints) -> Ints:
        """For about as many positions as there are, where a search for each would be slow."""
        shifts = np.repeat(self.outer[self.numbers] - self.bounds[:-1], np.diff(self.bounds))
        return np.asarray(positions + shifts[positions])


def _moved(boxes: Table, sides: Sequence[tuple[str, str]], old: Ints, new: Ints) -> Table:
    """Each text starts at its place in `old`, and is to start at that in `new`."""
    moved = boxes.copy()
    for start, end in sides:
        shifts = (new - old)[owners(old, boxes[start])]
        moved[start] += shifts
        moved[end] += shifts
    return moved
