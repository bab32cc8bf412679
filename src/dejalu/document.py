"""What reading gives: documents, and the files that gave none."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

Role = Literal["submission", "source"]


@dataclass(frozen=True, slots=True)
class Flag:
    """Something about a document that a reader of the result should know, and where it is."""

    kind: str
    start: int
    end: int
    message: str


@dataclass(frozen=True, slots=True)
class Content:
    """The text of one file. Every offset counts its code points."""

    text: str
    flags: tuple[Flag, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    role: Role
    content: Content
    origin: Hashable  # equal only for two namings of one file


@dataclass(frozen=True, slots=True)
class Skipped:
    id: str
    role: Role
    reason: str
