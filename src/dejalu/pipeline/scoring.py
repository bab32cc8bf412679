"""Turns passages into each submission's matches, flags and score."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dejalu.document import Content, Span
from dejalu.pipeline.attribution import Presentation
from dejalu.pipeline.collusion import Membership
from dejalu.pipeline.roster import role_of
from dejalu.preparation.flags import NO_OWN_WORDS, NOT_COMPARED, flags_of_sources, flags_of_text
from dejalu.preparation.preparing import Prepared, can_be_matched
from dejalu.progress import Progress, silent
from dejalu.result import CheckedDocument, Group, Match, ScoreParts
from dejalu.settings import Settings
from dejalu.text.language import language_of
from dejalu.text.locating import Located, locate
from dejalu.text.passages import PASSAGE, SUMMARISED_THERE, Found
from dejalu.text.spans import union, without
from dejalu.text.words import Words

# Where a word was found. The highest wins.
_CLASSMATES, _GROUPS, _LIBRARY, _SOURCES = 1, 2, 3, 4
_PARTS = {"source": _SOURCES, "library": _LIBRARY}
_PAST_THE_END = 60  # a citation follows the last word of the passage that it was copied with


class _Found(NamedTuple):
    at: Located
    countable: bool
    close: Sequence[Located] = ()  # see `Found`
    pairs: Sequence[Located] = ()
    group: Group | None = None


def score_documents(
    texts: Sequence[Prepared],
    words: Words,
    found_by_stages: Found,
    memberships: Sequence[Membership],
    compared: Mapping[int, bool],
    settings: Settings,
    progress: Progress = silent,
) -> tuple[list[CheckedDocument], list[Group]]:
    """Score the submissions in `compared`, which says whether each had a counterpart."""
    visible = [prepared.text for prepared in texts]
    passages = found_by_stages.passages
    close, pairs = (_by_texts(locate(visible, words, table)) for table in found_by_stages[1:])
    found: dict[int, list[_Found]] = defaultdict(list)
    for at, kind in zip(locate(visible, words, passages), passages["kind"].tolist(), strict=True):
        # A section that a classmate's text sums up is shown, but those words are not shared.
        countable = kind != SUMMARISED_THERE
        found[at.text].append(_Found(at, countable, _within(at, close), _within(at, pairs)))

    groups: dict[int, Group] = {}
    rows = [(0, m.start, m.end, m.start, m.end, m.confidence, m.kind) for m in memberships]
    for member, at in zip(
        memberships, locate(visible, words, np.array(rows, PASSAGE)), strict=True
    ):
        group = groups.setdefault(
            member.group, Group(member.group, visible[at.text][at.start : at.end], [])
        )
        group.members.append(texts[at.text].document.id)
        found[at.text].append(_Found(at, True, group=group))
    for group in groups.values():
        group.members = sorted(set(group.members))

    enough = can_be_matched(words)
    checked = []
    for number, was_compared in compared.items():
        document = _score(texts, words, number, found[number], settings)
        if not (was_compared and enough[number]):
            document.score = document.score_parts = None
            document.flags.append(NOT_COMPARED if enough[number] else NO_OWN_WORDS)
        checked.append(document)
    if settings.style:
        from dejalu.style.stage import add_style

        add_style(dict(zip(compared, checked, strict=True)), texts, words, progress)
    return checked, list(groups.values())


def _by_texts(parts: Iterable[Located]) -> dict[tuple[int, int], list[Located]]:
    by_texts = defaultdict(list)
    for part in sorted(parts):
        by_texts[part.text, part.source].append(part)
    return by_texts


def _within(at: Located, parts: dict[tuple[int, int], list[Located]]) -> list[Located]:
    """The parts that meet a passage on both sides, cut to it."""
    if not (ours := parts.get((at.text, at.source))):
        return []
    first = bisect_right(ours, at.start, key=lambda part: part.end)
    return [
        part._replace(
            start=max(part.start, at.start),
            end=min(part.end, at.end),
            source_start=max(part.source_start, at.source_start),
            source_end=min(part.source_end, at.source_end),
        )
        for part in ours[first : bisect_right(ours, at.end - 1, key=lambda part: part.start)]
        if part.source_start < at.source_end and at.source_start < part.source_end
    ]


def _score(
    texts: Sequence[Prepared],
    words: Words,
    number: int,
    found: Sequence[_Found],
    settings: Settings,
) -> CheckedDocument:
    prepared = texts[number]
    document = prepared.document
    presentation = Presentation(prepared.text, document.content)
    excluded = sorted(prepared.excluded, key=lambda exclusion: exclusion.start)
    holes = union((exclusion.start, exclusion.end) for exclusion in excluded)
    starts = words.table["start"][words.bounds[number] : words.bounds[number + 1]].astype(int)
    found_in = np.zeros(len(starts), np.uint8)

    matches = [_match(one, prepared, texts[one.at.source], presentation, settings) for one in found]
    for match in matches:
        match.counted = [piece for span in match.counted for piece in without(span, holes)]
        part = _PARTS.get(match.source_role, _GROUPS if match.group else _CLASSMATES)
        spans = starts.searchsorted([(match.start, match.end), *match.counted]).tolist()
        match.word_span, *match.counted_word_spans = ((first, end) for first, end in spans)
        for first, end in match.counted_word_spans:
            np.maximum(found_in[first:end], part, out=found_in[first:end])

    parts = np.bincount(found_in, minlength=_SOURCES + 1).tolist()
    shares = [part / max(len(starts), 1) for part in parts]
    flags = [
        *prepared.flags,
        *flags_of_text(prepared, presentation.quotations),
        *flags_of_sources(prepared, [one.at for one in found], texts),
    ]
    return CheckedDocument(
        id=document.id,
        author=document.details.author,
        title=document.details.title,
        url=document.details.url,
        date=document.details.date,
        words=prepared.words,
        own_words=len(starts),
        counted_words=sum(parts[1:]),
        score=sum(parts[1:]) / max(len(starts), 1),
        score_parts=ScoreParts(
            *(shares[part] for part in (_SOURCES, _LIBRARY, _GROUPS, _CLASSMATES))
        ),
        excluded=excluded,
        flags=flags,
        matches=sorted(matches, key=lambda m: (m.start, m.end, m.source_role, m.source or "")),
    )


def _match(
    found: _Found,
    prepared: Prepared,
    source: Prepared,
    presentation: Presentation,
    settings: Settings,
) -> Match:
    at, alone, submission = found.at, found.group is None, prepared.document
    role = role_of(source.document, submission)
    # Between classmates, who wrote a shared citation first is unknown.
    copied = source.text[at.source_start : at.source_end + _PAST_THE_END] * (role != "submission")
    attribution, counted = presentation.attribute(
        (at.start, at.end),
        at.kind,
        union((part.start, part.end) for part in found.close),
        copied,
        settings.count_quotations,
    )
    source_span = at.source_start, at.source_end
    languages: list[str | None] = [None, None]
    if at.kind == "translated":
        original = found.group.text if found.group else source.text[slice(*source_span)]
        languages = [language_of(text) for text in (prepared.text[at.start : at.end], original)]
    return Match(
        start=at.start,
        end=at.end,
        counted=counted if found.countable and role != "own" else [],
        source=source.document.id if alone else None,
        source_role=role,
        source_start=at.source_start if alone else None,
        source_end=at.source_end if alone else None,
        kind=at.kind,
        attribution=attribution,
        confidence=at.confidence,
        group=found.group.id if found.group else None,
        collection=source.document.collection,
        sentence_pairs=[(p.start, p.end, p.source_start, p.source_end) for p in found.pairs],
        language=languages[0],
        source_language=languages[1],
        pages=_pages(submission.content, at.start, at.end),
        source_pages=_pages(source.document.content, *source_span) if alone else None,
        source_title=source.document.details.title if alone else None,
        source_url=source.document.details.url if alone else None,
        source_date=source.document.details.date if alone else None,
    )


def _pages(content: Content, start: int, end: int) -> Span | None:
    if not content.pages:
        return None
    # Notes come after the last page's text, but belong to the page that refers to them.
    first, last = (
        next((note.at for note in content.notes if note.start <= at < note.end), at + 1)
        for at in (start, end - 1)
    )
    return bisect_right(content.pages, first - 1), bisect_right(content.pages, max(first, last) - 1)
