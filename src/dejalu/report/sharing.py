"""Findings that can be passed on: with no student's name, or about one submission alone.

What is left out is gone from the findings themselves, so no output made from them can hold it.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count

from dejalu.document import Content, Details, Document, Skipped
from dejalu.errors import DejaluError
from dejalu.reading.details import from_export
from dejalu.report.cited_works import SuppliedWorks, unsupplied_citations
from dejalu.report.group_copies import GroupCopies, matched_part
from dejalu.report.names import Names
from dejalu.report.relabelling import BlackOut, is_published, matches_by_source, relabelled
from dejalu.report.student_names import File, Key, details_of, key_of, text_of
from dejalu.result import CheckedDocument, Findings, Group, Match, Redaction
from dejalu.text.spans import union

_BEFORE_ANY_STUDENT = Details(date="1950")


def anonymous_ids(findings: Findings) -> dict[Key, str]:
    """A label for each student's file. They are not in order of name, and are the same in any
    run on the same files."""
    labels: dict[Key, str] = {}
    files = sorted(_students(findings), key=lambda f: (zlib.crc32(ascii(f.id).encode()), f.id))
    for noun, submitted in (("Submission", True), ("Earlier work", False)):
        some = [file for file in files if (file.role == "submission") == submitted]
        labels |= {(file.role, file.id): f"{noun} {n}" for n, file in enumerate(some, 1)}
    return labels


def anonymised(findings: Findings) -> Findings:
    if findings.anonymous:
        return findings
    students = _students(findings)
    redaction = Redaction(_numbered(students), unsupplied_citations(findings))
    labels, names = anonymous_ids(findings), _names_of(students)
    copies = GroupCopies(findings)
    groups = [
        replace(group, text=copies.blacked_out(group.id, group.text, names.blacked_out))
        for group in findings.groups
    ]
    blind = replace(findings, groups=groups, anonymous=True)
    return relabelled(blind, labels, names.blacked_out, redaction)


def about_each(findings: Findings, ids: Iterable[str]) -> Iterator[Findings]:
    """Each submission, with no other student's name and only the matched parts of their texts."""
    if findings.redaction:  # its labels are no names, and its texts have none left
        students, names = findings.redaction.students, Names([])
    else:
        files = _students(findings)
        students, names = {key_of(file): details_of(file) for file in files}, _names_of(files)
    copies, supplied = GroupCopies(findings), SuppliedWorks(findings)
    return (_about_one(findings, id, students, names, copies, supplied) for id in ids)


def _about_one(
    findings: Findings,
    id: str,
    students: Mapping[Key, Details],
    names: Names,
    copies: GroupCopies,
    supplied: SuppliedWorks,
) -> Findings:
    document = next((document for document in findings.documents if document.id == id), None)
    if document is None:
        raise DejaluError(f"there is no checked submission {id}")
    own = findings.input(id)
    author = students[key_of(own)]
    theirs = {key_of(own)} | {key for key in students if _has_same_authors(students[key], author)}
    hidden = students.keys() - theirs

    labels: dict[Key, str] = {}
    # After anonymising, this student's own earlier work has such a label already.
    own_ids = {id for _, id in theirs}
    numbers = (number for number in count(1) if f"Earlier work {number}" not in own_ids)
    inputs = {key: file for key, file in findings.inputs.items() if key[0] != "submission"}
    inputs = {key: file for key, file in inputs.items() if key not in hidden}
    for source in matches_by_source(findings, document):
        inputs[source] = findings.inputs[source]
        if source in hidden:
            noun = findings.compared.peer if source[0] == "submission" else "earlier work"
            labels[source] = f"{noun.capitalize()} {next(numbers)}"

    def its_concern(files: list[Skipped]) -> list[Skipped]:
        """A file written with others counts too, but its name and authors may be theirs."""
        kept = []
        for file in files:
            if key_of(file) not in hidden:
                kept.append(file)
            elif students[key_of(file)].shares_author_with(author):
                labels.setdefault(key_of(file), f"Joint work {next(numbers)}")
                kept.append(file)
        return kept

    black_out = partial(names.blacked_out, but=theirs)
    document, groups = _with_matched_copies(findings, document, copies, black_out)
    alone = replace(
        findings,
        documents=[document],
        groups=groups,
        skipped=its_concern(findings.skipped),
        partly_read=its_concern(findings.partly_read),
        inputs=inputs | {("submission", id): own},
    )
    redaction = Redaction({}, unsupplied_citations(alone, supplied))
    alone = relabelled(alone, labels, black_out, redaction)
    # Only now, since a passage may end in the middle of a name or an address.
    excerpts = {
        source: _only_passages(alone.inputs[source], matches)
        for source, matches in matches_by_source(alone, alone.documents[0]).items()
        if source[0] == "submission" or source[1] in labels.values()
    }
    return replace(alone, inputs={**alone.inputs, **excerpts})


def _with_matched_copies(
    findings: Findings, document: CheckedDocument, copies: GroupCopies, black_out: BlackOut
) -> tuple[CheckedDocument, list[Group]]:
    """A group's text is a classmate's, and may be more than this submission shares. It becomes
    the matched parts alone, and each match says where its part is."""
    texts: dict[int, str] = {}

    def placed(match: Match) -> Match:
        if not match.group:
            return match
        passage = findings.text(document.id)[match.start : match.end]
        copy = copies.beside(document.id, match)
        part = (
            copy and copies.blacked_out(match.group, copy, black_out)[matched_part(copy, passage)]
        )
        before = texts.get(match.group, "")
        texts[match.group] = f"{before}{part}\n\n"
        return replace(match, source_start=len(before), source_end=len(before) + len(part))

    matches = list(map(placed, document.matches))
    return replace(document, matches=matches), [
        replace(group, text=texts.get(group.id, ""), members=[""] * len(group.members))
        for group in findings.groups
    ]


def _students(findings: Findings) -> list[File]:
    unheld = (file for file in findings.partly_read if key_of(file) not in findings.inputs)
    files: list[File] = [*findings.inputs.values(), *findings.skipped, *unheld]
    submitted = {file.id: file for file in files if file.role == "submission"}
    origins = {file.origin for file in submitted.values() if isinstance(file, Document)}

    def was_submitted(file: File) -> bool:
        """The class's folder, or a copy of it, may be among the sources too."""
        same_file = isinstance(file, Document) and file.origin in origins
        return same_file or (file.id in submitted and text_of(file) == text_of(submitted[file.id]))

    return [file for file in files if _may_be_a_students(file) or was_submitted(file)]


def _names_of(students: list[File]) -> Names:
    """A submission's double among the sources would make its student's name another's too."""
    return Names(list(filter(_may_be_a_students, students)))


def _may_be_a_students(file: File) -> bool:
    """A source with a known author may be an earlier student's, unless it is too old."""
    details = details_of(file)
    if file.role == "library" and not details.author and is_published(details):
        return False
    if file.role in ("submission", "own", "library"):
        return True
    old = bool(details.date) and details.predates(_BEFORE_ANY_STUDENT)
    exported = from_export(file.id.split("/")).author
    return bool(details.author and (exported or not old))


def _has_same_authors(details: Details, own: Details) -> bool:
    same_names = bool(details.author) and details.author == own.author
    return same_names and not details.has_other_author_than(own)


def _numbered(students: list[File]) -> dict[Key, Details]:
    """Whose each file is, with a number in place of each name, team and account."""
    numbers: dict[str, str] = {}

    def number(name: str | None) -> str:
        return numbers.setdefault(name.strip().casefold(), str(len(numbers))) if name else ""

    return {
        key_of(file): Details(
            author=";".join(map(number, (details.author or "").split(";"))),
            team=number(details.team),
            account=number(details.account),
        )
        for file, details in zip(students, map(details_of, students), strict=True)
    }


def _only_passages(document: Document, matches: list[Match]) -> Document:
    """The text at the same offsets, blank but for the matched passages."""
    text, done = document.content.text, 0
    pieces: list[str] = []
    for start, end in union((m.source_start or 0, m.source_end or 0) for m in matches):
        pieces += " " * (start - done), text[start:end]
        done = end
    return replace(document, content=Content("".join(pieces).ljust(len(text))))
