"""Brings into a check those sources of a stream that match, and accounts for the others."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from dejalu import __version__
from dejalu.arrays.kernels import Ints
from dejalu.arrays.parallel import batches
from dejalu.document import Document, Skipped
from dejalu.pipeline.comparing import Comparison
from dejalu.pipeline.coverage import Coverage, as_listed
from dejalu.pipeline.estimates import Job
from dejalu.reading.shortening import the_rest
from dejalu.reading.streams import Stream
from dejalu.result import Compared
from dejalu.settings import names
from dejalu.storage.digests import digest_of
from dejalu.streaming.searching import Search
from dejalu.streaming.spool import STUB, UNUSED, USED, Spool, spool_for

_AT_ONCE = 20_000_000  # bytes of the sources that were kept
_MOST_LISTED = 1000


class Streamed(NamedTuple):
    comparison: Comparison  # with the sources that may match
    coverage: Coverage
    named: set[str]  # the patterns to ignore that name a source


@contextmanager
def streamed(
    stream: Stream,
    run: Comparison,
    templates: Sequence[Document],
    skipped: Sequence[Skipped],
    job: Job,
) -> Iterator[Streamed]:
    """`run` has the submissions alone. Until the block has ended well, a new run can resume."""
    with spool_for(_key(stream, run, templates)) as spool:
        search = Search(run, templates, spool)
        search.through(stream, job)
        kept, leads = _Kept(stream, spool, run), search.meaning_leads()
        sizes = spool.kept_sizes(np.unique(leads["pair"]))
        serials = np.array(list(sizes), int)
        if len(parts := batches(list(sizes.values()), _AT_ONCE)) > 1:
            matching = []
            for part in parts:
                trial, numbered = search.comparison(kept.documents(serials[part]), leads)
                matching.append(numbered[trial.sources_that_match()])
                run.progress("Reading closely", part.stop, len(serials))
            serials = np.unique(np.concatenate(matching))
        comparison, _ = search.comparison(kept.documents(serials), leads)
        alone, (counts, named) = Coverage.of(run.roster, skipped), kept.counts()
        coverage = Coverage(
            replace(
                counts,
                classmates=alone.compared.classmates,
                series_left_out=alone.compared.series_left_out or search.series_left_out,
            ),
            alone.counterparts | search.counterparts & (counts.sources + counts.own_works > 0),
            as_listed([*alone.skipped, *kept.problems(unused=True)]),
            as_listed([*alone.partly_read, *kept.problems(unused=False)]),
        )
        yield Streamed(comparison, coverage, named)


def _key(stream: Stream, run: Comparison, templates: Sequence[Document]) -> str:
    """The same for two runs whose pass over the stream is the same."""
    rules = __version__, run.signature, run.settings.sources_only
    given = ((d.role, d.path, d.details, d.content) for d in (*run.roster.documents, *templates))
    return digest_of(chain(rules, given, stream.identity()))


@dataclass(frozen=True)
class _Kept:
    """Reads the spool of a stream that has passed."""

    stream: Stream
    spool: Spool
    run: Comparison

    def documents(self, serials: Ints) -> dict[int, Document]:
        kept = list(self.spool.kept(serials))
        ids = self._final_ids([label.id for _, label, *_ in kept])
        return {
            serial: self.stream.document(
                label._replace(id=ids[serial]),
                content,
                details,
                object() if twin is None else self.run.roster.documents[twin].origin,
            )
            for serial, label, content, details, twin in kept
        }

    def _final_ids(self, ids: list[str]) -> dict[int, str]:
        labels = {serial: label for serial, label, _ in self.spool.labels(ids)}
        return dict(zip(labels, self.stream.final_ids(list(labels.values())), strict=True))

    def counts(self) -> tuple[Compared, set[str]]:
        counts, ignored, patterns = self.spool.counts(), 0, set()
        ignore = self.run.settings.ignore
        for _, label, was_used in self.spool.labels() if ignore else ():
            path = self.stream.path(label)
            naming = [pattern for pattern in ignore if names(pattern, label.id, path)]
            patterns.update(naming)
            ignored += bool(naming and was_used and label.role == "source")
        used, stubs, unused = (counts["source", outcome] for outcome in (USED, STUB, UNUSED))
        given, own = used + stubs + unused, counts["own", USED]
        return Compared(0, used - ignored, given, own, stubs=stubs), patterns

    def problems(self, unused: bool) -> list[Skipped]:
        """A dump can have a million bad lines, so past a point they are only counted."""
        listed, totals = self.spool.problems(unused, _MOST_LISTED)
        ids = self._final_ids([file.id for file in listed.values()])
        files = [replace(file, id=ids[serial]) for serial, file in listed.items()]
        return [*files, *the_rest(files, totals)]
