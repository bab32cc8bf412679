"""Arithmetic on spans of a text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from dejalu.document import Span

_START, _END = itemgetter(0), itemgetter(1)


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
    first = bisect_left(spans, start, key=_END)
    return spans[first : bisect_left(spans, end + 1, first, key=_START)]


def without(span: Span, holes: Sequence[Span]) -> list[Span]:
    """What is left of a span. The holes are in order and apart."""
    (start, end), left = span, []
    for low, high in (*meeting(holes, start, end), (end, end)):
        if start < low:
            left.append((start, low))
        start = high
    return left


def stripped(text: str, span: Span) -> Span:
    """The span less the white space at its ends."""
    part = text[slice(*span)]
    start = span[1] - len(part.lstrip())
    return start, start + len(part.strip())


def matches_at(
    pattern: re.Pattern[str], openings: Iterable[str], text: str, span: Span
) -> Iterator[re.Match[str]]:
    """`finditer`, for a pattern that starts with one of a few strings. Looking for those is ten
    times faster than trying the pattern at every character."""
    start, end = span
    places = []
    for opening in openings:
        at = start - 1
        while (at := text.find(opening, at + 1, end)) >= 0:
            places.append(at)
    for at in sorted(places):
        if at >= start and (found := pattern.match(text, at, end)):
            start = found.end()
            yield found
