"""JSON Lines: one document on each line, with `id` and `text`."""

import json
from collections.abc import Iterator
from functools import partial
from typing import IO, NamedTuple

from dejalu.document import Content, Details
from dejalu.errors import UnreadableError
from dejalu.reading import limits, zips
from dejalu.reading.details import parse_date

SUFFIXES = (".jsonl", ".ndjson")


class Record(NamedTuple):
    line: int
    id: str
    content: Content | str  # or the reason that there is none
    details: Details = Details()


def read_records(stream: IO[bytes]) -> Iterator[Record]:
    for number, line in enumerate(iter(partial(stream.readline, limits.TEXT_BYTES + 1), b""), 1):
        zips.require_size(len(line), limits.TEXT_BYTES)
        if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise UnreadableError("it is in UTF-16; JSON Lines must be saved as UTF-8")
        if line.strip():
            yield _record(number, line)


def _record(number: int, line: bytes) -> Record:
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return Record(number, "", "the line is not UTF-8, as JSON Lines must be")
    except (ValueError, RecursionError):
        return Record(number, "", "the line is not JSON")
    match fields:
        case {"id": str() | int() as id, "text": str(text)} if id != "":
            author, team, date = (str(fields.get(key) or "") for key in ("author", "team", "date"))
            return Record(
                number,
                str(id),
                Content(text),
                Details(author or None, team or None, parse_date(date)),
            )
    return Record(number, "", 'the line needs an "id" and a "text"')
