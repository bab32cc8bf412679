"""Arithmetic on spans of a text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from dejalu.document import Span


def union(spans: Iterable[Span], gap: int = 0) -> list[Span]:
    """The spans in order, with those that lie within `gap` of each other joined."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] <= gap:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def meeting(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """Those of some spans, in order and apart, that overlap or touch `start:end`."""
    first = bisect_left(spans, start, key=lambda span: span[1])
    return spans[first : bisect_left(spans, end + 1, first, key=lambda span: span[0])]


def without(span: Span, holes: Sequence[Span]) -> list[Span]:
    """What is left of a span. The holes are in order and apart."""
    start, end = span
    edges = [start, *(edge for hole in meeting(holes, start, end) for edge in hole), end]
    return [(low, high) for low, high in zip(edges[::2], edges[1::2], strict=True) if low < high]


def stripped(text: str, span: Span) -> Span:
    """The span less the white space at its ends."""
    part = text[slice(*span)]
    start = span[1] - len(part.lstrip())
    return start, start + len(part.strip())
