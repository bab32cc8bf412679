"""Lists the files in the folders and ZIP archives that were named."""

import logging
import os
import stat
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from dejalu.errors import DejaluError, UnreadableError
from dejalu.reading import archives, compression, dumps, limits, zips
from dejalu.reading.archives import Address
from dejalu.reading.names import is_debris, path_in_archive, suffix_of
from dejalu.reading.results import LIBRARY_FILE, RESULT_SUFFIXES, is_corpus_label, is_result
from dejalu.result import counted

Location = str | os.PathLike[str]

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class File:
    parts: tuple[str, ...]  # of its absolute path, and on through any archives
    depth: int  # how many of them lie below what was named, so 0 for a file named itself
    origin: Hashable
    address: Address
    problem: str = ""
    size: int = 0
    changed: int = 0  # when it was, or the archive that holds it
    dump: str = ""  # its kind, if it holds many documents that are found only by reading it

    @property
    def suffix(self) -> str:
        return suffix_of(self.parts[-1])


def list_files(locations: Iterable[Location], opener: archives.Opener) -> dict[Hashable, File]:
    """Each file once, by origin, under its closest naming, whatever the order."""
    found: list[File] = []
    results: set[Path] = set()
    for location in locations:
        path = _found(location)
        for file in _walk(path, 0, frozenset(), results):
            found += _unpacked(file, opener, _Allowance())
    if results:  # not by name, which may be a student's
        _log.info(f"Passed over {counted(len(results), 'earlier result')} of dejalu's.")
    found.sort(key=lambda file: (file.depth, file.parts), reverse=True)
    return {file.origin: file for file in found}


def _found(location: Location) -> Path:
    """On a cluster it may be a path of fsspec's, which acts like one of this machine."""
    if isinstance(location, str | os.PathLike):
        if os.path.lexists(location):
            return Path(os.path.abspath(location))  # noqa: PTH100 (resolving would rename links)
    elif location.exists():
        return location
    raise DejaluError(f"{location}: no such file or folder")


def _with_kind(file: File, opener: archives.Opener) -> File:
    def head() -> bytes:
        try:
            with opener.open(file.address, limits.DUMP_BYTES) as (stream, _):
                return compression.head(stream)
        except UnreadableError:  # reading it will say why
            return b""

    kind = "" if file.problem else dumps.kind_of(file.parts[-1], head)
    return replace(file, dump=kind) if kind else file


def _walk(path: Path, depth: int, above: frozenset[Hashable], results: set[Path]) -> Iterator[File]:
    """Earlier results are put into `results` instead."""
    try:
        status = path.stat()
        # Some network drives number every file 0.
        origin = (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
        file = File(
            path.parts, depth, origin, Address(path), "", status.st_size, status.st_mtime_ns
        )
        if file.suffix == ".pages":  # it may be a folder
            yield file
        elif stat.S_ISDIR(status.st_mode):
            if (path / LIBRARY_FILE).exists():
                if not depth:
                    raise DejaluError(f"{path} is a library; check against it with --library")
                _log.info(f"Passed over {path.name}, a library.")
            elif origin not in above:  # or it is a link back to a folder that we are in
                for child in path.iterdir():
                    if not is_debris(child.name):
                        yield from _walk(child, depth + 1, above | {origin}, results)
        elif not stat.S_ISREG(status.st_mode):
            yield replace(file, problem="it is not an ordinary file")
        elif depth and file.suffix in RESULT_SUFFIXES and is_result(path):
            results.add(path)
        elif not is_corpus_label(path):
            yield file
    except OSError as error:
        yield File(path.parts, depth, path, Address(path), archives.unopened(error))


@dataclass
class _Allowance:
    """What is left for one archive and those inside it."""

    entries: int = limits.ARCHIVE_ENTRIES
    unpacked: int = 0
    packed: int = 0


class _OverTheLimitError(UnreadableError):
    """Refuses the outermost archive, not only the one that passed the limit."""


def _unpacked(file: File, opener: archives.Opener, allowance: _Allowance) -> list[File]:
    """The file itself or, for an archive, the files in it."""
    if file.suffix != ".zip" or file.problem:
        return [_with_kind(file, opener)]
    try:
        if len(file.address.entries) >= limits.ARCHIVE_DEPTH:
            raise UnreadableError(f"it is nested past the limit of {limits.ARCHIVE_DEPTH} archives")
        inside = list(_entries(file, opener, allowance))
        if not inside:
            raise UnreadableError("the archive holds no files")
        return [found for entry in inside for found in _unpacked(entry, opener, allowance)]
    except UnreadableError as error:
        if isinstance(error, _OverTheLimitError) and file.address.entries:
            raise
        return [replace(file, problem=str(error))]


def _entries(file: File, opener: archives.Opener, allowance: _Allowance) -> Iterator[File]:
    entries = opener.entries(file.address)
    allowance.entries -= len(entries)
    allowance.unpacked += sum(entry.file_size for entry in entries)
    allowance.packed = allowance.packed or file.address.path.stat().st_size
    try:
        if allowance.entries < 0:
            raise UnreadableError(f"it has more than {limits.ARCHIVE_ENTRIES:,} entries")
        zips.require_size(allowance.unpacked, limits.ARCHIVE_BYTES)
        # One entry that is over the limit costs only itself.
        bombs = sum(
            e.file_size
            for e in entries
            if not zips.is_honestly_packed(e.file_size, e.compress_size)
        )
        allowance.unpacked -= bombs
        zips.require_honest_packing(allowance.unpacked, allowance.packed)
    except UnreadableError as error:
        raise _OverTheLimitError(*error.args) from error

    for number, entry in enumerate(entries):
        names = path_in_archive(archives.entry_name(entry))
        if entry.is_dir() or not names:
            continue
        bundle = suffix_of(names[-1]) == ".pages"
        yield File(
            (*file.parts, *names),
            file.depth + len(names),
            (file.origin, names if bundle else number),
            Address(file.address.path, (*file.address.entries, number)),
            size=entry.file_size,
            changed=file.changed,
        )
