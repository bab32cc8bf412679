"""What a check found, as plain data. `docs/output.md` describes each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from dejalu.document import Details, Document, Flag, Role, Skipped, Span

Kind = Literal["verbatim", "edited", "reworded", "summarised", "translated"]
Attribution = Literal["none", "cited", "quoted", "quoted-and-cited"]
STYLE_CHANGE, STYLE_NOT_JUDGED = "style-change", "style-not-judged"  # kinds of flag
_SMALLEST_CLASS = 5  # authors; fewer are as likely to have sent an editor their manuscripts


@dataclass(slots=True)
class Match:
    """One passage and one source. For text that a group shares, `group` stands for the source."""

    start: int
    end: int
    counted: list[Span]
    source: str | None
    source_role: Role
    source_start: int | None
    source_end: int | None
    kind: Kind
    attribution: Attribution
    confidence: float
    group: int | None = None
    collection: str | None = None  # of a source that is in the library
    pages: Span | None = None  # the first and the last, in a PDF
    source_pages: Span | None = None
    language: str | None = None  # of a translation, as an ISO 639 code
    source_language: str | None = None
    # Spans of a sentence and of its like in the source, where wording does not show the link.
    sentence_pairs: list[tuple[int, int, int, int]] = field(default_factory=list)
    # The match and its counted parts in own words, numbered from 0, so that scores can be redone.
    word_span: Span = (0, 0)
    counted_word_spans: list[Span] = field(default_factory=list)
    source_title: str | None = None
    source_url: str | None = None
    source_date: str | None = None


@dataclass(slots=True)
class ScoreParts:
    """The score by where the words were found. A word counts in the first part that has it."""

    sources: float
    library: float
    groups: float
    classmates: float


@dataclass(slots=True)
class Exclusion:
    kind: str
    start: int
    end: int


@dataclass(slots=True)
class Style:
    """How far a document's prose departs from its own usual style."""

    words: int  # of running prose, which is all that is judged
    # The span of each stretch and its level, from 0 to 1. Empty if the document was not judged.
    curve: list[tuple[int, int, float]]
    threshold: float  # a passage over this level is flagged
    # Where another hand is likeliest, if there is one. Every judged text has such a place.
    least_typical: list[Span]


@dataclass(slots=True)
class CheckedDocument:
    id: str
    author: str | None
    words: int
    own_words: int
    counted_words: int
    score: float | None
    score_parts: ScoreParts | None
    excluded: list[Exclusion]
    flags: list[Flag]
    matches: list[Match]
    style: Style | None = None  # if it was asked for
    title: str | None = None
    url: str | None = None
    date: str | None = None

    @property
    def style_was_judged(self) -> bool:
        return bool(self.style and self.style.curve)


@dataclass(slots=True)
class Group:
    """A passage that many submissions share."""

    id: int
    text: str
    members: list[str]


@dataclass(slots=True)
class Compared:
    """What each submission was compared with. A low score covers nothing else."""

    classmates: int
    sources: int
    sources_given: int
    own_works: int
    library: int | None = None  # its documents, if there was one
    series_left_out: bool = False  # whether some of all these were in a submission's own series
    stubs: int = 0  # sources in dumps that were given, and are too short to hold a match

    @property
    def peer(self) -> str:
        """What to call another submission."""
        return "classmate" if self.classmates + 1 >= _SMALLEST_CLASS else "other submission"

    def __str__(self) -> str:
        sources = counted(self.sources_given, "source")
        if self.sources < self.sources_given:
            sources = f"{self.sources:,} of {sources}"
        if self.stubs:
            sources += f" ({self.stubs:,} too short to match)"
        own = f", {counted(self.own_works, 'earlier work')}" if self.own_works else ""
        library = "" if self.library is None else f", {counted(self.library, 'library document')}"
        series = ", except within a series" if self.series_left_out else ""
        peers = f"{counted(self.classmates, self.peer)}, " if self.classmates else ""
        return f"{peers}{sources}{own}{library}{series}; not the web"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Citation(NamedTuple):
    work: int  # the same for every citation of one work
    reference: str


@dataclass(frozen=True, slots=True)
class Redaction:
    """What reports need to know that can no longer be worked out once names are gone."""

    students: Mapping[tuple[Role, str], Details]  # each student's file, with numbers for names
    unsupplied: Mapping[str, list[Citation]]  # by submission


@dataclass
class Findings:
    signature: str
    compared: Compared
    documents: list[CheckedDocument]  # by id
    groups: list[Group]
    skipped: list[Skipped]
    partly_read: list[Skipped]
    inputs: Mapping[tuple[Role, str], Document] = field(repr=False)
    anonymous: bool = False
    redaction: Redaction | None = field(default=None, repr=False)

    def input(self, id: str, role: Role = "submission") -> Document:
        """A document as it was read. Authorship can turn a source into `own` work, and back."""
        roles: tuple[Role, ...] = role, "source", "own", "library"
        return self.inputs[next((r for r in roles if (r, id) in self.inputs), role), id]

    def source_of(self, match: Match) -> Document:
        """The other document of a match that names no group."""
        role = match.source_role if match.collection is None else "library"
        return self.input(match.source or "", role)

    def text(self, id: str, role: Role = "submission") -> str:
        """The text that a document's offsets refer to."""
        return self.input(id, role).content.text

    def ranked(self) -> list[CheckedDocument]:
        """Highest score first, after any document that could not be given one."""
        return sorted(self.documents, key=lambda d: (d.score is not None, -(d.score or 0), d.id))
