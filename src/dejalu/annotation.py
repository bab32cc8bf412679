"""A passage between two named texts: what aligners give, and what PAN's measures score."""

from typing import NamedTuple

Pair = tuple[str, str]  # the names of a document and a source


class Annotation(NamedTuple):
    """A case or a detection: a span of a document and, if it names one, of its source."""

    document: str
    start: int
    end: int
    source: str = ""
    source_start: int = 0
    source_end: int = 0

    @property
    def pair(self) -> Pair:
        return self.document, self.source

    def without_source(self) -> "Annotation":
        return Annotation(self.document, self.start, self.end)
