"""What the report's scripts are given. Offsets count code points, as in the JSON result."""

import re
from collections import Counter, defaultdict
from typing import Any

from dejalu import __version__
from dejalu.document import Document, Role, Span
from dejalu.reading.shortening import shortened
from dejalu.report.cited_works import cited_but_not_supplied
from dejalu.report.excerpts import in_context, shared_words
from dejalu.report.figures import CAUTION, STYLE_CAUTION, full_title, group_name, titled
from dejalu.report.group_copies import GroupCopies
from dejalu.report.json import fields_of
from dejalu.report.likely_templates import likely_templates
from dejalu.result import Findings, Match

_MOST_WORKS = 300
_MOST_SOURCES = 2000
_MOST_ALIKE, _MOST_UNREAD = 100, 300  # sources that were not read
_ON_THE_WEB = re.compile(r"https?://[^\s/\\]", re.IGNORECASE)
_GIVEN_ONCE = "source_title", "source_url", "source_date"  # with the text, not with each match

Record = dict[str, Any]


def page_data(findings: Findings, alone: bool) -> Record:
    """With `alone`, the findings are about one submission and say nothing of its class."""
    texts = _Texts(findings)
    documents, differing = [], []
    sides: list[str] = []
    for document in findings.documents:
        content = findings.input(document.id).content
        matches = []
        for match in document.matches:
            number, start, end, other = texts.other_side(document.id, match)
            record = {k: v for k, v in fields_of(match).items() if v and k not in _GIVEN_ONCE}
            record |= {
                "start": match.start,
                "source": number,
                "source_start": start,
                "source_end": end,
            }
            matches.append(record)
            if (own := content.text[match.start : match.end]) != other:
                differing.append(record)
                sides += own, other
        documents.append(
            fields_of(document)
            | {"matches": matches, "hidden": content.hidden, "pages": content.pages}
        )
    shared = shared_words(sides)
    for number, record in enumerate(differing):
        record["shared"] = shared[2 * number : 2 * number + 2]

    works = cited_but_not_supplied(findings)
    sources = [file for file in findings.inputs.values() if file.role in ("source", "own")]
    if len(sources) > _MOST_SOURCES:
        sources = [file for file in sources if texts.holds(file)]
    return {
        "version": __version__,
        "signature": findings.signature,
        "caution": CAUTION,
        "style_caution": STYLE_CAUTION,
        "compared": str(findings.compared),
        "peer": findings.compared.peer,
        "peers": findings.compared.classmates,
        "alone": alone,
        "texts": texts.records(),
        "documents": documents,
        "templates": [] if alone else likely_templates(findings),
        "sources": list(map(_described, sources)),
        "more_sources": max(
            findings.compared.sources + findings.compared.own_works - len(sources), 0
        ),
        "library": findings.compared.library,
        "unread": [
            {"name": titled(f.id, f.author), "role": f.role, "reason": f.reason}
            | {"count": f.count, "partly": partly}
            for files, partly in ((findings.skipped, False), (findings.partly_read, True))
            for f in shortened(files, _MOST_ALIKE, _MOST_UNREAD)
        ],
        "works": [(work.reference, sorted(work.documents)) for work in works[:_MOST_WORKS]],
        "more_works": len(works[_MOST_WORKS:]),
    }


def _described(document: Document) -> Record:
    """Its name, what sets it apart from others of that name, and its address if it is safe."""
    details, record = document.details, Record(name=full_title(document))
    id = details.title and document.role != "submission" and document.id != details.url
    date = details.date and "last edited " * details.date_is_last_edit + details.date
    if about := [part for part in (details.series, date, id and f"id {document.id}") if part]:
        record["about"] = about
    if details.url and _ON_THE_WEB.match(url := details.url.strip()):
        record["url"] = url
    return record


class _Texts:
    """Numbers the texts that matches refer to. The submissions come first, and are held whole."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._numbers: dict[tuple[Role, str] | int, int] = {
            ("submission", document.id): n for n, document in enumerate(findings.documents)
        }
        self._passages: dict[int, list[Span]] = defaultdict(list)
        self._copies = GroupCopies(findings)
        # A group's text on the page is the copies that are shown, one after another.
        self._copy_starts: dict[int, dict[str, int]] = defaultdict(dict)
        self._group_lengths: Counter[int] = Counter()

    def holds(self, document: Document) -> bool:
        return (document.role, document.id) in self._numbers

    def other_side(self, id: str, match: Match) -> tuple[int, int, int, str]:
        """The number of a match's other text, and the span and the words of its passage there."""
        if match.group:
            text = self._copies.beside(id, match)
            if text not in (starts := self._copy_starts[match.group]):
                starts[text] = self._group_lengths[match.group]
                self._group_lengths[match.group] += len(text) + 1
            number = self._numbers.setdefault(match.group, len(self._numbers))
            return number, starts[text], starts[text] + len(text), text
        source = self._findings.source_of(match)
        number = self._numbers.setdefault((source.role, source.id), len(self._numbers))
        start, end = match.source_start or 0, match.source_end or 0
        self._passages[number].append((start, end))
        return number, start, end, source.content.text[start:end]

    def records(self) -> list[Record]:
        records: list[Record] = []
        for key, number in self._numbers.items():
            if isinstance(key, int):
                record = {"name": group_name(self._findings, key)}
                length = self._group_lengths[key]
                pieces = [(start, copy) for copy, start in self._copy_starts[key].items()]
            else:
                document = self._findings.inputs[key]
                record, text = _described(document), document.content.text
                length, whole = len(text), number < len(self._findings.documents)
                pieces = [(0, text)] if whole else in_context(text, self._passages[number])
            records.append({**record, "length": length, "pieces": pieces})
        return records
