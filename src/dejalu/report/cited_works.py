"""The works that the submissions cite but that were not among the sources."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from dejalu.result import CheckedDocument, Citation, Findings
from dejalu.text.bibliography import split_entries
from dejalu.text.citations import authors_and_years

_FRONT = 1500  # characters of a source that should hold its title, author and date
_LONGEST_REFERENCE = 400
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_SURNAME = re.compile(r"(?<![\w'’-])[^\W\d_a-z][^\W\d_]+(?:['’-][^\W\d_]+)*")
_YEAR = re.compile(r"(?<![\d/.-])(?:1[5-9]|20)\d\d(?![\d/])")
_ADDRESS = re.compile(r"(?:https?://|www\.|doi:)\S+", re.IGNORECASE)
_BETWEEN_PARTS = re.compile(r"[.?!()“”\"„«»]")
_TITLE_WORDS = 4


@dataclass
class Work:
    reference: str  # the fullest that was found
    documents: set[int] = field(default_factory=set)


class SuppliedWorks:
    """The sources, as far as their names, details and openings say which works they are."""

    def __init__(self, findings: Findings) -> None:
        self._sources = [d for (role, _), d in findings.inputs.items() if role != "submission"]

    def has_any(self, *signs: set[str]) -> bool:
        """Whether one source has all the words of some sign."""
        return any(set.intersection(*(self._holders[word] for word in s)) for s in signs if s)

    @cached_property
    def _holders(self) -> dict[str, set[int]]:
        holders = defaultdict(set)
        for number, source in enumerate(self._sources):
            details = (getattr(source.details, name) or "" for name in ("author", "date", "title"))
            name = re.sub(r"(?<=\D)(?=\d)", " ", source.id)  # smith2019.pdf
            for word in _words(" ".join([name, *details, source.content.text[:_FRONT]])):
                holders[word].add(number)
        return holders


def cited_but_not_supplied(findings: Findings) -> list[Work]:
    """Most cited first."""
    citations = unsupplied_citations(findings)
    works: dict[int, Work] = {}
    for number, document in enumerate(findings.documents):
        for citation in citations[document.id]:
            reference = citation.reference[:_LONGEST_REFERENCE]  # only now that names are gone
            work = works.setdefault(citation.work, Work(reference))
            work.reference = max(work.reference, reference, key=len)
            work.documents.add(number)
    return sorted(works.values(), key=lambda w: (-len(w.documents), w.reference.casefold()))


def unsupplied_citations(
    findings: Findings, supplied: SuppliedWorks | None = None
) -> dict[str, list[Citation]]:
    """By submission. Works are told apart by their first author and year, or by address."""
    if findings.redaction:
        return {d.id: findings.redaction.unsupplied[d.id] for d in findings.documents}
    cited = {d.id: list(_references(findings.text(d.id), d)) for d in findings.documents}
    works: dict[tuple[str, str], str] = {}
    for key, reference in chain.from_iterable(cited.values()):
        works[key] = max(works.get(key, ""), reference[:_LONGEST_REFERENCE], key=len)

    supplied = supplied or SuppliedWorks(findings)
    missing = (k for k in works if not supplied.has_any(_words(" ".join(k)), _title(works[k])))
    numbers = {key: number for number, key in enumerate(missing)}
    return {
        id: [Citation(numbers[key], reference) for key, reference in some if key in numbers]
        for id, some in cited.items()
    }


def _references(text: str, document: CheckedDocument) -> Iterator[tuple[tuple[str, str], str]]:
    lists = [(part.start, part.end) for part in document.excluded if part.kind == "bibliography"]
    for entry in (entry for span in lists for entry in split_entries(text, *span)):
        reference = " ".join(entry.split())
        opening = reference[:_LONGEST_REFERENCE]
        address, prose = _ADDRESS.search(opening), _ADDRESS.sub("", opening)
        surname, year = _SURNAME.search(prose), _YEAR.search(prose)
        if surname and year:
            yield (_folded(surname[0]), year[0]), reference
        elif address:
            yield (address[0].rstrip("/.,)>").partition("//")[2] or address[0], ""), reference
        else:
            yield (_folded(prose), ""), reference
    for author, year_cited in _outside(text, lists):
        yield (_folded(author), year_cited), f"{author} ({year_cited})"


def _outside(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[str, str]]:
    start = 0
    for end, resume in (*spans, (len(text), 0)):
        yield from authors_and_years(text, start, end)
        start = resume


def _title(reference: str) -> set[str]:
    """The longest part of a reference, if it is long enough to know the work by."""
    parts = _BETWEEN_PARTS.split(_ADDRESS.sub("", reference))
    words = _words(max(parts, key=len))
    return words if len(words) >= _TITLE_WORDS else set()


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_folded(text)))


def _folded(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
