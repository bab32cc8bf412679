"""What a check covered, and what it did not."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from dejalu.arrays.kernels import Mask
from dejalu.document import Remainder, Skipped, Stub, read_in_part
from dejalu.pipeline.roster import Roster
from dejalu.result import Compared


@dataclass(frozen=True)
class Coverage:
    compared: Compared
    counterparts: Mask  # for each submission, whether there was anything to compare it with
    skipped: list[Skipped]
    partly_read: list[Skipped]

    @classmethod
    def of(cls, roster: Roster, skipped: Sequence[Skipped]) -> "Coverage":
        documents = roster.documents
        third_party = np.array([document.role == "source" for document in documents], bool)
        people = {documents[own].details.author_key or own for own in roster.classmates}
        unused, broken_off, stubs = sorted_out(skipped)
        compared = Compared(
            classmates=max(len(people) - 1, 0),
            sources=int((third_party & ~roster.ignored).sum()),
            sources_given=int(third_party.sum()) + sum(f.role == "source" for f in unused) + stubs,
            own_works=sum(document.role == "own" for document in documents),
            series_left_out=roster.series_left_out(),
            stubs=stubs,
        )
        partly_read = as_listed([*read_in_part(documents), *broken_off])
        return cls(compared, roster.have_counterparts(), as_listed(unused), partly_read)

    def with_library(self, documents: int, counterparts: Mask, in_series: bool) -> "Coverage":
        left_out = self.compared.series_left_out or in_series
        compared = replace(self.compared, library=documents, series_left_out=left_out)
        return replace(self, compared=compared, counterparts=self.counterparts | counterparts)


def sorted_out(skipped: Sequence[Skipped]) -> tuple[list[Skipped], list[Skipped], int]:
    """The files that were not used, the dumps that were used in part, and how many are stubs."""
    unused: list[Skipped] = []
    broken_off: list[Skipped] = []
    for file in (file for file in skipped if not isinstance(file, Stub)):
        in_part = isinstance(file, Remainder) and file.role != "submission"
        (broken_off if in_part else unused).append(Skipped(*astuple(file)))
    return unused, broken_off, len(skipped) - len(unused) - len(broken_off)


def as_listed(files: Sequence[Skipped]) -> list[Skipped]:
    return sorted(files, key=lambda file: (file.role != "submission", file.id))
