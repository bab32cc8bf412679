"""The report: one HTML file that needs nothing else."""

from collections.abc import Iterator
from typing import NamedTuple

import jinja2
import numpy as np

from dejalu.report import figures
from dejalu.result import CheckedDocument, Findings, Match
from dejalu.text.words import split_words

_CONTEXT = 120


class Excerpt(NamedTuple):
    before: str
    pieces: list[tuple[str, bool]]  # the passage, and whether the other side has each piece
    after: str


class Evidence(NamedTuple):
    match: Match
    own: Excerpt
    other: Excerpt


def render_html(findings: Findings) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("dejalu.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters["percent"] = figures.percent
    return pages.get_template("report.html").render(
        findings=findings, figures=figures, evidence=_evidence
    )


def _evidence(findings: Findings, document: CheckedDocument) -> Iterator[Evidence]:
    sides = []
    for match in document.matches:
        sides.append(_in_context(findings.text(document.id), match.start, match.end))
        if match.group is not None:
            sides.append(("", findings.groups[match.group - 1].text, ""))
        elif match.source is not None:
            source = findings.text(match.source, match.source_role)
            sides.append(_in_context(source, match.source_start or 0, match.source_end or 0))
    words = split_words([passage for _, passage, _ in sides])
    tables = np.split(words.table[:-1], words.bounds[1:-1])

    def excerpt(own: int, other: int) -> Excerpt:
        before, passage, after = sides[own]
        shared = np.isin(tables[own]["form"], tables[other]["form"])
        # A common word is only marked as part of a phrase.
        beside = np.append(shared[1:], False) | np.append(False, shared[:-1])
        shared &= tables[own]["key"] | beside
        changes = np.flatnonzero(np.diff(shared, prepend=False, append=False))
        cuts = np.column_stack(
            [tables[own]["start"][changes[::2]], tables[own]["end"][changes[1::2] - 1]]
        )
        edges = [0, *cuts.ravel().tolist(), len(passage)]
        pieces = [(passage[edges[i] : edges[i + 1]], i % 2 == 1) for i in range(len(edges) - 1)]
        return Excerpt(before, pieces, after)

    for number, match in enumerate(document.matches):
        yield Evidence(
            match, excerpt(2 * number, 2 * number + 1), excerpt(2 * number + 1, 2 * number)
        )


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = "…" + before[before.find(" ") + 1 :]
    if end + _CONTEXT < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return before, text[start:end], after
