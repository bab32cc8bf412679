"""The pipeline: documents → words → candidates → passages → groups → scores."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from dejalu import __version__
from dejalu.collusion import GROUP_LIMIT, find_groups, on_both_sides
from dejalu.document import Document, Skipped
from dejalu.kernels import Table, joined
from dejalu.progress import Progress, silent
from dejalu.result import Compared, Findings
from dejalu.scoring import score_documents
from dejalu.text.words import FULL_MASS, Words, split_words
from dejalu.wording.alignment import align_all
from dejalu.wording.boxes import where
from dejalu.wording.candidates import LEAST_KEYS, find_regions
from dejalu.wording.index import Crowding, build_index
from dejalu.wording.model import Model, shipped_model
from dejalu.wording.passages import SHORTEST_PASSAGE

_SOURCE_CROWDING = Crowding(limit=100, kept=100)
# Those who share a crowded passage are aligned with a few of their number, not with each other.
_CLASS_CROWDING = Crowding(limit=GROUP_LIMIT, kept=3)
# Classmates answer one question from the same lessons, and a class makes very many pairs.
_CLASS_DOUBT = 6


def check_documents(
    documents: Sequence[Document],
    skipped: Sequence[Skipped],
    sources_only: bool,
    progress: Progress = silent,
    model: Model | None = None,
) -> Findings:
    model = model or shipped_model()
    # In order of id, so that ties break the same way whatever order the files came in.
    documents = sorted(documents, key=lambda document: (document.role != "submission", document.id))
    words = split_words([document.content.text for document in documents], progress)
    documents, words, too_short = _long_enough(documents, words)
    submissions = range(sum(document.role == "submission" for document in documents))
    sources = range(len(submissions), len(documents))

    origins: dict[object, int] = {}
    files = np.array([origins.setdefault(d.origin, len(origins)) for d in documents], np.int64)
    is_source = np.isin(files, files[sources.start :])

    def search(texts: range, crowding: Crowding, model: Model) -> Table:
        regions = find_regions(words, submissions, build_index(words, texts, crowding), progress)
        own, other = words.owners(regions["start"]), words.owners(regions["source_start"])
        wanted = files[own] != files[other]
        if texts is sources and not sources_only:  # a classmate is not a source as well
            wanted &= ~np.isin(files[other], files[: submissions.stop])
        return align_all(words, where(regions, wanted), model, progress)

    from_sources = search(sources, _SOURCE_CROWDING, model)
    classmates = range(0) if sources_only else submissions
    shared = on_both_sides(words, search(classmates, _CLASS_CROWDING, model.doubting(_CLASS_DOUBT)))
    shared, memberships = find_groups(words, shared)

    alone = [
        len(classmates) <= 1 and len(sources) == int(is_source[number]) for number in submissions
    ]
    checked, groups = score_documents(
        documents, words, joined(from_sources, shared), memberships, alone
    )
    skipped = sorted([*skipped, *too_short], key=lambda file: (file.role != "submission", file.id))
    return Findings(
        signature=f"dejalu {__version__}|stages:wording|model:{model.digest}"
        f"|sources-only:{'yes' if sources_only else 'no'}",
        compared=Compared(
            classmates=max(len(classmates) - 1, 0),
            sources=len(sources),
            sources_given=len(sources) + sum(file.role == "source" for file in skipped),
        ),
        documents=checked,
        groups=groups,
        skipped=skipped,
        contents={(document.role, document.id): document.content for document in documents},
    )


def _long_enough(
    documents: Sequence[Document], words: Words
) -> tuple[list[Document], Words, list[Skipped]]:
    """Set aside the documents in which no match could be found, so that they do not look clean."""
    counts = words.totals("mass") / FULL_MASS
    kept = (counts >= SHORTEST_PASSAGE) & (words.totals("key") >= LEAST_KEYS)
    too_short = [
        Skipped(
            documents[number].id,
            documents[number].role,
            "it is too short to check" if counts[number] else "it holds no words",
        )
        for number in np.flatnonzero(~kept).tolist()
    ]
    return list(compress(documents, kept)), words.only(kept), too_short
