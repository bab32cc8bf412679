"""The pipeline: documents → words → wording → meaning → groups → attribution → scores."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dejalu import __version__
from dejalu.arrays.boxes import lengths, source_lengths, where
from dejalu.arrays.frames import owners
from dejalu.arrays.kernels import Ints, Mask, Table, joined
from dejalu.document import Document, Skipped, read_in_part
from dejalu.errors import DejaluError
from dejalu.meaning.weights import Weights
from dejalu.pipeline.collusion import settle
from dejalu.pipeline.comparing import Comparison
from dejalu.pipeline.coverage import Coverage
from dejalu.pipeline.estimates import Job, announce
from dejalu.pipeline.scoring import score_documents
from dejalu.preparation.preparing import prepare
from dejalu.progress import Progress, silent
from dejalu.result import Findings
from dejalu.settings import Settings, names
from dejalu.storage.digests import short_digest
from dejalu.text.passages import Found
from dejalu.wording.model import Model, shipped_model

if TYPE_CHECKING:
    from dejalu.library.managing import Library
    from dejalu.reading.streams import Stream


def check_documents(
    documents: Sequence[Document],
    skipped: Sequence[Skipped],
    settings: Settings,
    progress: Progress = silent,
    model: Model | None = None,
    weights: Weights | None = None,
    library: "Library | None" = None,
    stream: "Stream | None" = None,
) -> Findings:
    """`model` and `weights` stand in for the shipped weights of the two stages. With a `stream`,
    the sources come from there."""
    texts, words, too_short = prepare(documents, progress)
    skipped = [*skipped, *too_short]
    require_usable([*documents, *skipped])
    templates = [document for document in documents if document.role == "template"]
    run = Comparison(texts, words, settings, model or shipped_model(), weights, progress)
    job = Job.of(run.roster, None if stream is None else stream.text_guess)
    if stream is None or job.with_meaning:  # a stream's pace can be measured, if it is fast
        announce(job)
    if stream is None:
        require_named(settings, settings.patterns_naming([*documents, *skipped]), library)
        return _findings(run, Coverage.of(run.roster, skipped), templates, library)

    from dejalu.streaming.stage import streamed

    with streamed(stream, run, templates, skipped, job) as (run, coverage, named):
        require_named(settings, named, library)
        return _findings(run, coverage, templates, library)


def _findings(
    run: Comparison, coverage: Coverage, templates: Sequence[Document], library: "Library | None"
) -> Findings:
    if library:
        from dejalu.library.consulting import consult

        run, stored, others, in_series = consult(library, run, templates)
        coverage = coverage.with_library(stored, np.array(others) > 0, in_series)
    in_sources, in_class = run.in_sources(), run.in_class()
    words, roster, settings = run.words, run.roster, run.settings

    from_sources = long_enough(in_sources.passages, settings)
    # An ignored source still explains why two submissions are alike.
    shared, memberships = settle(
        words, long_enough(in_class.passages, settings), from_sources, roster.circles
    )
    in_class = in_class._replace(passages=shared)
    found = to_report(in_sources, in_class, words.bounds, roster.ignored, settings)

    compared = dict(enumerate(coverage.counterparts.tolist()))
    checked, groups = score_documents(
        run.texts, words, found, memberships, compared, settings, run.progress
    )
    matched = set(words.owners(found.passages["source_start"]).tolist())
    used = [
        document
        for number, document in enumerate(roster.documents)
        if number in matched
        or number in roster.submissions
        or (number in roster.sources and not run.sources_are_led_to)
    ]
    return Findings(
        signature=signature_of(run, templates),
        compared=coverage.compared,
        documents=checked,
        groups=groups,
        skipped=coverage.skipped,
        partly_read=coverage.partly_read + read_in_part(d for d in used if d.role == "library"),
        inputs={(document.role, document.id): document for document in used},
    )


def to_report(
    in_sources: Found, in_class: Found, bounds: Ints, ignored: Mask, settings: Settings
) -> Found:
    """`in_class` has the passages that `settle` left."""
    passages = long_enough(in_sources.passages, settings)
    passages = where(passages, ~ignored[owners(bounds, passages["source_start"])])
    return Found(*map(joined, in_sources._replace(passages=passages), in_class))


def long_enough(found: Table, settings: Settings) -> Table:
    return where(found, np.minimum(lengths(found), source_lengths(found)) >= settings.min_words)


def signature_of(run: Comparison, templates: Sequence[Document]) -> str:
    signature = f"dejalu {__version__}|{run.signature}|{run.settings}|template:{_digest(templates)}"
    if run.settings.style:
        from dejalu.style.stage import style_signature

        signature += f"|{style_signature()}"
    return signature


def require_usable(files: Sequence[Document | Skipped]) -> None:
    """Stop where going on would give scores that are not the ones asked for."""
    if not any(file.role == "submission" for file in files):
        raise DejaluError("there are no submissions to check")
    for file in files:
        if file.role == "template" and isinstance(file, Skipped):
            raise DejaluError(f"the template {file.id} cannot be used: {file.reason}")


def require_named(settings: Settings, named: set[str], library: "Library | None") -> None:
    """`named` are the patterns to ignore that name a source which was given."""
    for pattern in (pattern for pattern in settings.ignore if pattern not in named):
        if not any(names(pattern, e.id, e.path) for e in (library.list() if library else ())):
            raise DejaluError(f"there is no source {pattern} to ignore")


def _digest(templates: Sequence[Document]) -> str:
    texts = sorted(template.content.text.encode("utf-8", "replace") for template in templates)
    return short_digest(b"".join(texts)) if texts else "none"
