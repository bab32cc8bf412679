"""Finds the list of references. A heading alone excludes nothing: each entry must look like one."""

import re
from collections.abc import Iterator

from dejalu.document import Content, Span
from dejalu.text.paragraphs import with_line_feeds
from dejalu.text.references import (
    AUTHORS,
    LOCATOR,
    NUMBER,
    NUMBERED_PERSON,
    has_clause,
    is_entry,
    items,
)
from dejalu.text.spans import matches_at, union

# Any short line with one of these words may be the heading, since the entries decide.
_HEADING = re.compile(
    r"\b(?:r[ée]f[ée]ren[cz]|(?:biblio|sito|webo?)gra[pf]|(?:sources|(?:foot|end)?notes|notas)\b"
    r"|(?:works?|ouvrages|œuvres|obras|trabajos) (?:cit|consult)|fuentes|further reading"
    r"|(?:primär|sekundär|internet)?(?:literatur|quellen)|zdroj|pramen)",
    re.IGNORECASE,
)
_RUN_IN_WORDS = [
    form
    for word in (
        "References", "Références", "Referencias", "Bibliograph", "Bibliografía", "Literatur",
        "Works Cited",
    )
    for form in (word, word.upper())
]  # fmt: skip
_RUN_IN_HEADING = re.compile(rf"(?<!\S)(?:{'|'.join(_RUN_IN_WORDS)})\w*:?(?=\s{AUTHORS.pattern})")
_ADDRESSES = ("Affiliation:", "Affiliations:")  # they are as dense as references
_SUBHEADING = 14  # words
_PROSE_IN_A_ROW = 3

_NUMBERED = re.compile(rf"\s*+{NUMBER}")
# One pattern for both, since passing over the text is most of the cost.
_SHORT_OR_NUMBERED = re.compile(
    r"\n[ \t]*+(?:([^a-z\s]\S*+(?:[ \t\xa0]++\S++){0,5}+)[ \t]*+(?=\n)"
    rf"|(?={NUMBERED_PERSON.pattern}))"
)
# What a list of people with their dates does not have.
_PUBLICATION = re.compile(
    r"\b(?:pp?|[Vv]ol)\. ?\d|\d, \w?\d[\d–-]* \(\d{4}\)|\d ?\(\d{1,4}\)[,:] ?\d|\d: ?\d+[–-]\d"
    r"|(?i:doi)[:.]|arXiv|\bPress\b"
)
_LEAST_NUMBERED = 3
_DENSITY_WITHOUT_HEADING = 0.6
_LONGEST_STEP = 2000  # characters from one numbered author to the next


def find_bibliography(text: str, content: Content) -> list[Span]:
    found = [(n.start, n.end) for n in content.notes if is_entry(text[n.start : n.end])]
    headings, numbers = _openings(text, is_paged=bool(content.pages))
    for (start, end), (limit, _) in zip(headings, [*headings[1:], (len(text), 0)], strict=False):
        found += _entries_below(text, start, end, limit)
    for first, last in union(((at, at) for at in numbers), gap=_LONGEST_STEP):
        found += _numbered_entries(text, first, min(last + _LONGEST_STEP, len(text)))
    return union(found, gap=4)


def split_entries(text: str, start: int, end: int) -> list[str]:
    """The references in a span that `find_bibliography` gave, without its headings."""
    if heading := _RUN_IN_HEADING.match(text, start, end):
        start = heading.end()
    found = (text[low:high].strip() for (low, high), _ in items(text, start, end))
    return [item for item in found if LOCATOR.search(item)]


def _openings(text: str, is_paged: bool) -> tuple[list[Span], list[int]]:
    """The headings, and the places where a number stands before an author."""
    headings, numbers = [], []
    for line in _SHORT_OR_NUMBERED.finditer("\n" + with_line_feeds(text)):
        start = line.end() - len(line[0].lstrip()) - 1
        if line[1] and _is_heading(line[1]):
            headings.append((start, start + len(line[1])))
        elif NUMBERED_PERSON.match(text, start):
            numbers.append(start)
    if is_paged:  # a PDF's paragraphs are a guess, so either may be inside one
        whole = 0, len(text)
        headings += (h.span() for h in matches_at(_RUN_IN_HEADING, _RUN_IN_WORDS, text, whole))
        numbers += (n.start() for n in matches_at(NUMBERED_PERSON, "[¹", text, whole))
    return union(headings), numbers


def _is_heading(line: str) -> bool:
    return bool(_HEADING.search(line)) and not LOCATOR.search(line)


def _entries_below(text: str, heading: int, start: int, end: int) -> Iterator[Span]:
    """The entries, with the heading and any one short line between two of them."""
    previous_end, others = heading, 0
    for (low, high), is_reference in items(text, start, end):
        if text.startswith(_ADDRESSES, low):
            return
        if is_reference:
            yield (low if others > 1 else previous_end), high
            previous_end, others = high, 0
        else:
            item = text[low:high]
            others += 1 if len(item.split()) <= _SUBHEADING and not has_clause(item) else 2
            if others >= 2 * _PROSE_IN_A_ROW:
                return


def _numbered_entries(text: str, start: int, end: int) -> list[Span]:
    """A list with no heading needs more: a number for each entry, and several publications."""
    entries = [
        (low, high)
        for (low, high), _ in items(text, start, end)
        if (high < end or end == len(text))  # not cut short
        and _NUMBERED.match(text, low, high)
        and AUTHORS.match(text, low, high)
        and is_entry(text[low:high], _DENSITY_WITHOUT_HEADING)
    ]
    publications = sum(bool(_PUBLICATION.search(text, *span)) for span in entries)
    return entries if publications >= _LEAST_NUMBERED else []
