"""Puts labels in place of some files, and blacks names out of whatever else an output shows."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from urllib.parse import unquote

from dejalu.document import Details, Document, Flag, Skipped
from dejalu.pipeline.coverage import as_listed
from dejalu.report.student_names import File, Key, key_of
from dejalu.result import CheckedDocument, Citation, Findings, Match, Redaction

BlackOut = Callable[[str], str]

_IGNORED = re.compile(r"(?<=\|ignore:).+(?=\|template:)")
# Any other address may be a student's: a course's wiki or file store, or a thesis.
_PUBLISHED = re.compile(
    r"https?://([\w-]+\.)*(wiki(pedia|source|books|quote|news|voyage)\.org|ncbi\.nlm\.nih\.gov)/"
)
_FLAGS_THAT_NAME = "source-is-later", "possible-version", "same-name"


def is_published(details: Details) -> bool:
    return bool(_PUBLISHED.match(details.url or ""))


def matches_by_source(findings: Findings, document: CheckedDocument) -> dict[Key, list[Match]]:
    by_source: dict[Key, list[Match]] = {}
    for match in document.matches:
        if match.source is not None:
            by_source.setdefault(key_of(findings.source_of(match)), []).append(match)
    return by_source


def relabelled(
    findings: Findings, labels: Mapping[Key, str], blacked_out: BlackOut, redaction: Redaction
) -> Findings:
    files: list[File] = [*findings.inputs.values(), *findings.skipped, *findings.partly_read]
    ids = {**_blacked_out_ids(files, blacked_out), **labels}
    matched = {key for each in findings.documents for key in matches_by_source(findings, each)}

    def submission(id: str) -> str:
        return ids.get(("submission", id), id)

    inputs: dict[Key, Document] = {}  # by the old keys
    for key, file in findings.inputs.items():
        if key in matched or file.role == "submission":
            file = replace(file, content=replace(file.content, text=blacked_out(file.content.text)))
        if key in labels:
            file = replace(file, details=Details(), collection=None)
        elif file.role != "submission":
            file = _without_names(file, blacked_out)
        inputs[key] = replace(file, id=ids[key], path="") if key in ids else file

    def checked(document: CheckedDocument) -> CheckedDocument:
        sources = matches_by_source(findings, document)
        names = {findings.inputs[key].name: inputs[key].name for key in sources}
        if ("submission", document.id) in labels:
            document = replace(document, author=None, title=None, url=None, date=None)
        return replace(
            document,
            id=submission(document.id),
            flags=[_with_names(flag, names) for flag in document.flags],
            matches=[
                m if m.source is None else _with_source(m, inputs[key_of(findings.source_of(m))])
                for m in document.matches
            ],
        )

    def unread(file: Skipped) -> Skipped:
        key = key_of(file)
        author = None if key in labels else file.author
        return replace(file, id=ids[key], author=author) if key in ids else file

    students = {(key[0], ids.get(key, key[1])): who for key, who in redaction.students.items()}
    citations = {
        submission(id): [Citation(work, blacked_out(text)) for work, text in some]
        for id, some in redaction.unsupplied.items()
    }
    return replace(
        findings,
        signature=_IGNORED.sub("withheld", findings.signature),
        documents=sorted(map(checked, findings.documents), key=lambda document: document.id),
        groups=[
            replace(g, text=blacked_out(g.text), members=sorted(map(submission, g.members)))
            for g in findings.groups
        ],
        skipped=as_listed(list(map(unread, findings.skipped))),
        partly_read=sorted(map(unread, findings.partly_read), key=lambda file: file.id),
        inputs={key_of(file): file for file in sorted(inputs.values(), key=key_of)},
        redaction=Redaction(students, citations),
    )


def _blacked_out_ids(files: Iterable[File], blacked_out: BlackOut) -> dict[Key, str]:
    """For sources that are called after a student. A number sets apart those that now agree."""
    sources = {key_of(file): file for file in files if file.role != "submission"}
    ids: dict[Key, str] = {}
    uses: dict[str, int] = {}
    for key, file in sources.items():
        published = isinstance(file, Document) and is_published(file.details)
        if not published and (id := blacked_out(file.id)) != file.id:
            uses[id] = uses.get(id, 0) + 1
            ids[key] = id + f" ({uses[id]})" * (uses[id] > 1)
    return ids


def _without_names(source: Document, blacked_out: BlackOut) -> Document:
    """An address with a name in it is dropped, since it would lead nowhere."""
    details = source.details
    if not (details.title or details.series or details.url) or is_published(details):
        return source
    title, series = (text and blacked_out(text) for text in (details.title, details.series))
    address = unquote(details.url or "")
    url = details.url if blacked_out(address) == address else None
    return replace(source, details=replace(details, title=title, series=series, url=url))


def _with_source(match: Match, source: Document) -> Match:
    return replace(
        match,
        source=source.id,
        collection=match.collection and (source.collection or ""),
        source_title=source.details.title,
        source_url=source.details.url,
        source_date=source.details.date,
    )


def _with_names(flag: Flag, names: Mapping[str, str]) -> Flag:
    """`names` has the new name of each source, by its old one."""
    if flag.kind not in _FLAGS_THAT_NAME or not names:
        return flag
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    whole = rf"(?<!\S)(?:{any_name})(?!\S)"  # an id may be a number, as in a date
    return replace(flag, message=re.sub(whole, lambda name: names[name[0]], flag.message))
