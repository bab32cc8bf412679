"""Finds the files that were named, gives them ids and reads them."""

import logging
import os
import stat
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dejalu.document import Content, Document, Role, Skipped
from dejalu.errors import DejaluError, UnreadableError
from dejalu.progress import Progress
from dejalu.reading.formats import read_file
from dejalu.reading.results import is_result

Location = str | os.PathLike[str]
Inputs = Location | Iterable[Location] | Mapping[str, str]

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _File:
    parts: tuple[str, ...]  # of its absolute path
    depth: int  # how many of them lie below what was named, so 0 for a file named itself
    origin: Hashable
    problem: str = ""


def read_inputs(
    submissions: Inputs, sources: Inputs, progress: Progress
) -> tuple[list[Document], list[Skipped]]:
    documents: list[Document] = []
    files: dict[Role, dict[Hashable, _File]] = {}
    roles: dict[Role, Inputs] = {"submission": submissions, "source": sources}
    for role, inputs in roles.items():
        if isinstance(inputs, Mapping):
            files[role] = {}
            documents += (
                Document(id, role, Content(text), object()) for id, text in inputs.items()
            )
        else:
            files[role] = _find([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    _settle_roles(files["submission"], files["source"])
    if not files["submission"] and not any(d.role == "submission" for d in documents):
        raise DejaluError("there are no submissions to check")

    skipped = []
    named = [(role, *item) for role in roles for item in _ids(list(files[role].values()))]
    for done, (role, id, file) in enumerate(named, 1):
        try:
            if file.problem:
                raise UnreadableError(file.problem)
            documents.append(Document(id, role, read_file(Path(*file.parts)), file.origin))
        except UnreadableError as error:
            skipped.append(Skipped(id, role, str(error)))
        progress("Reading", done, len(named))
    return documents, skipped


def _find(locations: Iterable[Location]) -> dict[Hashable, _File]:
    """Each file once, under the naming that says most about it, whatever the order."""
    found: list[_File] = []
    for location in locations:
        if not os.path.lexists(location):
            raise DejaluError(f"{os.fspath(location)}: no such file or folder")
        found += _walk(Path(os.path.abspath(location)), 0, frozenset())  # noqa: PTH100 (keeps links)
    found.sort(key=lambda file: (file.depth, file.parts), reverse=True)
    return {file.origin: file for file in found}


def _walk(path: Path, depth: int, above: frozenset[Hashable]) -> Iterator[_File]:
    try:
        status = path.stat()
        # Some network drives number every file 0.
        origin = (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
        if stat.S_ISDIR(status.st_mode):
            if origin not in above:  # or it is a link back to a folder that we are in
                for child in path.iterdir():
                    if not child.name.startswith((".", "~$")):
                        yield from _walk(child, depth + 1, above | {origin})
        elif depth and path.suffix in (".html", ".json") and path.is_file() and is_result(path):
            _log.info(f"Passed over {path.name}, an earlier result.")
        else:
            problem = "" if stat.S_ISREG(status.st_mode) else "it is not an ordinary file"
            yield _File(path.parts, depth, origin, problem)
    except OSError as error:
        yield _File(path.parts, depth, path, f"it could not be opened: {error.strerror}")


def _settle_roles(submissions: dict[Hashable, _File], sources: dict[Hashable, _File]) -> None:
    """A file in both roles takes the one that names it closely, as in `. --against sources`."""
    taken_as_sources = 0
    for origin in submissions.keys() & sources.keys():
        if submissions[origin].depth < sources[origin].depth:
            del sources[origin]
        elif submissions[origin].depth > sources[origin].depth:
            del submissions[origin]
            taken_as_sources += 1
    if taken_as_sources:
        _log.info(f"{taken_as_sources} of the files among the submissions were named as sources.")


def _ids(files: Sequence[_File]) -> list[tuple[str, _File]]:
    """Name each file by its path below what was named. Names that clash gain parent folders."""
    files = sorted(files, key=lambda file: file.parts)
    depths = [max(file.depth, 1) for file in files]
    ids = [_id(file.parts[-depth:]) for file, depth in zip(files, depths, strict=True)]
    while len(uses := Counter(ids)) < len(ids):
        for number, file in enumerate(files):
            if uses[ids[number]] > 1:
                depths[number] += 1
                ids[number] = _id(file.parts[-depths[number] :])
                if depths[number] > len(file.parts):  # they differ only in how accents are stored
                    ids[number] += f" ({number})"
    return list(zip(ids, files, strict=True))


def _id(parts: Sequence[str]) -> str:
    printable = os.fsencode("/".join(parts)).decode("utf-8", "backslashreplace")
    return unicodedata.normalize("NFC", printable)
