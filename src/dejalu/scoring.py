"""Turns passages into each submission's matches, flags and score."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dejalu.attribution import Presentation
from dejalu.collusion import Membership
from dejalu.document import Content, Document, Flag, Role, Span
from dejalu.kernels import Table
from dejalu.preparing import Prepared, can_be_matched
from dejalu.result import CheckedDocument, Group, Match, ScoreParts
from dejalu.settings import Settings
from dejalu.text.spans import union, without
from dejalu.text.words import Words
from dejalu.wording.alignment import PASSAGE, SUMMARISED_THERE
from dejalu.wording.locating import Located, locate

# Where a word was found. The highest wins.
_CLASSMATES, _GROUPS, _SOURCES = 1, 2, 3
_MOSTLY = 0.5
_NEARLY_WHOLE = 0.8
_PAST_THE_END = 60  # a citation follows the last word of the passage that it was copied with


class _Found(NamedTuple):
    at: Located
    countable: bool
    group: int | None = None


def score_documents(
    texts: Sequence[Prepared],
    words: Words,
    passages: Table,
    memberships: Sequence[Membership],
    compared: Sequence[bool],
    settings: Settings,
) -> tuple[list[CheckedDocument], list[Group]]:
    """Score the submissions, which come first. `compared` says which had a counterpart."""
    visible = [prepared.text for prepared in texts]
    found: dict[int, list[_Found]] = defaultdict(list)
    for at, kind in zip(locate(visible, words, passages), passages["kind"].tolist(), strict=True):
        # A section that a classmate's text sums up is shown, but those words are not shared.
        found[at.text].append(_Found(at, kind != SUMMARISED_THERE))

    groups: dict[int, Group] = {}
    rows = [(0, m.start, m.end, m.start, m.end, m.confidence, m.kind) for m in memberships]
    for member, at in zip(
        memberships, locate(visible, words, np.array(rows, PASSAGE)), strict=True
    ):
        group = groups.setdefault(
            member.group, Group(member.group, visible[at.text][at.start : at.end], [])
        )
        group.members.append(texts[at.text].document.id)
        found[at.text].append(_Found(at, True, member.group))
    for group in groups.values():
        group.members = sorted(set(group.members))

    enough = can_be_matched(words)
    checked = []
    for number, was_compared in enumerate(compared):
        document = _score(texts, words, number, found[number], settings)
        if not (was_compared and enough[number]):
            document.score = document.score_parts = None
            document.flags.append(
                Flag("not-compared", 0, 0, "there was nothing to compare it with")
                if enough[number]
                else Flag(
                    "no-own-words",
                    0,
                    0,
                    "too little is left without its template, references and hidden text",
                )
            )
        checked.append(document)
    return checked, list(groups.values())


def _score(
    texts: Sequence[Prepared],
    words: Words,
    number: int,
    found: Sequence[_Found],
    settings: Settings,
) -> CheckedDocument:
    prepared = texts[number]
    document, presentation = (
        prepared.document,
        Presentation(prepared.text, prepared.document.content),
    )
    excluded = sorted(prepared.excluded, key=lambda exclusion: exclusion.start)
    holes = union((exclusion.start, exclusion.end) for exclusion in excluded)
    starts = words.table["start"][words.bounds[number] : words.bounds[number + 1]].astype(int)
    found_in = np.zeros(len(starts), np.uint8)

    matches = []
    for at, countable, group in found:
        source = texts[at.source]
        role = _role(source.document, document)
        # Between classmates, who wrote a shared citation first is unknown.
        original = (
            source.text[at.source_start : at.source_end + _PAST_THE_END]
            if role != "submission"
            else ""
        )
        attribution, counted = presentation.attribute(
            (at.start, at.end), at.kind, original, settings.count_quotations
        )
        counted = [
            part for span in counted for part in without(span, holes) if countable and role != "own"
        ]
        part = _SOURCES if role == "source" else _CLASSMATES if group is None else _GROUPS
        for span in counted:
            counted_words = found_in[slice(*starts.searchsorted(span))]
            np.maximum(counted_words, part, out=counted_words)
        match = Match(
            at.start,
            at.end,
            counted,
            None,
            role,
            None,
            None,
            at.kind,
            attribution,
            at.confidence,
            group,
        )
        match.pages = _pages(document.content, at.start, at.end)
        if group is None:
            match.source, match.source_start, match.source_end = (
                source.document.id,
                at.source_start,
                at.source_end,
            )
            match.source_pages = _pages(source.document.content, at.source_start, at.source_end)
        matches.append(match)

    parts = np.bincount(found_in, minlength=_SOURCES + 1).tolist()
    shares = [part / max(len(starts), 1) for part in parts]
    flags = [*prepared.flags, *_flags(texts, prepared, presentation, found)]
    return CheckedDocument(
        id=document.id,
        author=document.details.author,
        words=prepared.words,
        own_words=len(starts),
        counted_words=sum(parts[1:]),
        score=sum(parts[1:]) / max(len(starts), 1),
        score_parts=ScoreParts(shares[_SOURCES], 0.0, shares[_GROUPS], shares[_CLASSMATES]),
        excluded=excluded,
        flags=flags,
        matches=sorted(matches, key=lambda m: (m.start, m.end, m.source_role, m.source or "")),
    )


def _role(source: Document, submission: Document) -> Role:
    """Earlier work is the author's own only for that author."""
    if source.role == "submission":
        return "submission"
    if source.details.shares_author_with(submission.details):
        return "own"
    return "source" if source.details.has_other_author_than(submission.details) else source.role


def _pages(content: Content, start: int, end: int) -> Span | None:
    if not content.pages:
        return None
    # Notes come after the last page's text, but belong to the page that refers to them.
    first, last = (
        next((note.at for note in content.notes if note.start <= at < note.end), at + 1)
        for at in (start, end - 1)
    )
    return bisect_right(content.pages, first - 1), bisect_right(content.pages, max(first, last) - 1)


def _flags(
    texts: Sequence[Prepared],
    prepared: Prepared,
    presentation: Presentation,
    found: Sequence[_Found],
) -> Iterator[Flag]:
    document, length = prepared.document, _own_length(prepared)
    if document.content.unread:
        yield Flag(
            "partly-checked", 0, 0, f"only part of it was checked: {document.content.unread}"
        )
    quotations = presentation.quotations
    if length and sum(end - start for start, end in quotations) > _MOSTLY * length:
        yield Flag(
            "mostly-quotation", quotations[0][0], quotations[-1][1], "most of it is quotation"
        )

    shared: Counter[int] = Counter()
    for at, _, _ in found:
        source = texts[at.source].document
        if source.role != "submission":
            shared[at.source] += at.end - at.start
        if source.role != "submission" and document.details.predates(source.details):
            message = (
                f"{source.id} is dated {source.details.date}, after it, and may have copied it"
            )
            yield Flag("source-is-later", at.start, at.end, message)
    for number, size in shared.items():
        source_length = len(texts[number].text)
        if size >= _NEARLY_WHOLE * length and size >= _MOSTLY * source_length:
            message = f"it may be another version of {texts[number].document.id}"
            yield Flag("possible-version", 0, len(prepared.text), message)


def _own_length(prepared: Prepared) -> int:
    return len(prepared.text) - sum(
        exclusion.end - exclusion.start for exclusion in prepared.excluded
    )
