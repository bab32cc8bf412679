"""The result as three Parquet tables, which the workers write."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, is_dataclass, replace
from functools import partial
from itertools import chain
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import pyarrow as pa
from pyarrow.parquet import write_table
from upath import UPath

from dejalu.cluster.checking import (
    Request,
    as_path,
    checked,
    remove_progress,
    require_apart,
    require_workers,
)
from dejalu.cluster.scoring import Scored
from dejalu.document import Skipped
from dejalu.errors import DejaluError
from dejalu.pipeline.coverage import Coverage
from dejalu.reading.listing import Location
from dejalu.reading.names import is_debris
from dejalu.report.json import FORMAT, fields_of, with_summary
from dejalu.result import CheckedDocument, Compared, Match

_TABLES = "documents", "matches", "groups"
_ABOUT = "check.json"  # written last
_MARK = ".dejalu"  # written first: other programs name their tables and parts as we do
_PROGRESS = re.compile(r"cluster-[0-9a-f]{32}")
_PART = re.compile(r"part-\d+\.parquet")
_HIGHEST = 20


@dataclass(frozen=True)
class Summary:
    """Of a result that is in a folder."""

    signature: str
    compared: Compared
    submissions: int
    scored: int  # the others have no score, and a flag that says why
    matches: int
    flags: dict[str, int]  # how many submissions have each kind
    highest: list[tuple[str, float]]  # the first few ids, by score
    skipped: list[Skipped]
    partly_read: list[Skipped]


class _Written(NamedTuple):
    submissions: int
    scored: int
    matches: int
    flags: Counter[str]
    highest: list[tuple[str, float]]


def write_result(request: Request, location: Location) -> Summary:
    folder = as_path(location)
    require_apart(folder, request)
    require_workers(request.client)
    _claim(folder)
    unshared = DejaluError(f"{location} is not a folder that the workers share with this machine")
    if not all(request.client.run(_is_marked, folder, on_error="ignore").values()):
        raise unshared
    request = replace(request, work=request.work or folder)
    with checked(request, partial(_write, folder), partial(_clear, folder)) as outcome:
        parts: list[_Written] = outcome.parts
        if len(_parts(folder)) < len(_TABLES) * len(parts):
            raise unshared
        submissions, scored, matches, flags, highest = zip(*parts, strict=True)
        coverage = outcome.coverage
        summary = Summary(
            outcome.signature,
            coverage.compared,
            sum(submissions),
            sum(scored),
            sum(matches),
            dict(sorted(sum(flags, Counter()).items())),
            _highest(chain(*highest)),
            coverage.skipped,
            coverage.partly_read,
        )
        about = {"format": FORMAT, **asdict(summary), "compared": with_summary(summary.compared)}
        (folder / _ABOUT).write_text(json.dumps(about) + "\n", "ascii")
    for path in _inside(folder):
        if _PROGRESS.fullmatch(path.name):  # of a stopped run with other inputs or settings
            remove_progress(path)
    return summary


def _claim(folder: UPath) -> None:
    """Fail before the work, and never take away what is not an earlier result."""
    folder.mkdir(exist_ok=True)
    foreign = [path for path in _inside(folder) if not is_debris(path.name)]
    if _is_marked(folder):
        foreign = [path for path in _parts(folder) if not _PART.fullmatch(path.name)]
    if foreign:
        raise DejaluError(
            f"{folder} holds other files, such as {foreign[0].name}; name a new folder"
        )
    (folder / _MARK).write_text(
        "dejalu check --parquet replaces the tables in this folder.\n", "ascii"
    )


def _is_marked(folder: UPath) -> bool:
    return bool((folder / _MARK).exists())


def _inside(folder: UPath) -> list[UPath]:
    """An object store has no empty folders."""
    return list(folder.iterdir()) if folder.exists() else []


def _parts(folder: UPath) -> list[UPath]:
    return [p for table in _TABLES for p in _inside(folder / table) if not is_debris(p.name)]


def _clear(folder: UPath, coverage: Coverage) -> None:
    if _parts(folder) and not coverage.counterparts.any():
        raise DejaluError(f"no submission could be checked, so the tables in {folder} were kept")
    for path in (folder / _ABOUT, *_parts(folder)):
        path.unlink(missing_ok=True)


def _write(folder: UPath, scored: Scored) -> _Written:
    documents = scored.documents
    columns = {
        "documents": {n: t for n, t in get_type_hints(CheckedDocument).items() if n != "matches"},
        "matches": {"id": str, **get_type_hints(Match)},
        "groups": {"id": int, "text": str},
    }
    rows = {
        "documents": [_plain(replace(document, matches=[])) for document in documents],
        "matches": [{"id": d.id, **_plain(match)} for d in documents for match in d.matches],
        "groups": [_plain(group) for group in scored.groups if group.id in scored.own_groups],
    }
    for table in _TABLES:
        schema = pa.schema([(name, _type(hint)) for name, hint in columns[table].items()])
        (folder / table).mkdir(parents=True, exist_ok=True)
        with (folder / table / f"part-{scored.shard}.parquet").open("wb") as file:
            write_table(pa.Table.from_pylist(rows[table], schema), file)
    scores = [(d.id, d.score) for d in documents if d.score is not None]
    flags = Counter(kind for d in documents for kind in {flag.kind for flag in d.flags})
    return _Written(len(documents), len(scores), len(rows["matches"]), flags, _highest(scores))


def _highest(scores: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    return sorted(scores, key=lambda pair: (-pair[1], pair[0]))[:_HIGHEST]


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list):
        return list(map(_plain, value))
    if hasattr(value, "__dataclass_fields__"):
        return {name: _plain(field) for name, field in fields_of(value).items()}
    return value


def _type(hint: Any) -> Any:
    """So that the tables have the fields of the JSON."""
    kinds = [kind for kind in get_args(hint) if kind is not NoneType]
    if is_dataclass(hint):
        return pa.struct([(name, _type(field)) for name, field in get_type_hints(hint).items()])
    if get_origin(hint) is UnionType:
        return _type(kinds[0])
    if get_origin(hint) in (list, tuple):
        return pa.list_(_type(kinds[-1]))
    return {int: pa.int64(), float: pa.float64()}.get(hint, pa.string())
