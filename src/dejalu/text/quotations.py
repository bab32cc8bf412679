"""Finds quotations, by each language's marks and by indentation."""

import re
from collections.abc import Iterator, Sequence

from dejalu.document import Content, Span
from dejalu.text.spans import matches_at, union

# Each opening mark, and the marks that may close it.
_CLOSERS = {
    '"': '"”“', "“": '”"', "”": "”", "„": '“”"', ",,": "“”\"''", "``": "''\"",
    "«": "»", "»": "«", "‹": "›", "›": "‹", "<<": ">>", "「": "」", "『": "』",
    "'": "'’", "‘": "’'", "‚": "‘’'", "`": "'’",
}  # fmt: skip
_MARK = re.compile(r"''|``|,,|<<|>>|.(?<![^\W_]['’](?=[^\W_]))")  # no apostrophe inside a word
_ALL_MARKS = (*"\"“”„«»‹›「」『』‘’‚'`", ",,", "<<", ">>")
_ALWAYS_OPENS = ("„", "「", "『")
_SPACED = ("«", "‹", "<<")  # French sets these apart from the words
_APOSTROPHES = ("'", "’")
_ELISION = re.compile(r"(\d\ds?|em|tis|twas|til|n|ne[nm]?|s)\b(?![.:/]\d)", re.IGNORECASE)
_BEFORE_OPENING = "([{—–-:/*_" + "".join(_CLOSERS)
_INDENTED = re.compile(r"\n(?:\t| {3}| ?>)[^\r\n]*(?:\r?\n(?:\t| {3}| ?>)[^\r\n]*)*")
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)]) ")
_INCHES = re.compile(r"[\s.x]\d\d?[\"”] [a-z]")
_LONGEST = 4000


def find_quotations(text: str, content: Content, paragraphs: Sequence[Span]) -> list[Span]:
    """Spans with their marks, in order. `text` is the visible text of `content`."""
    return union([*content.block_quotes, *_indented(text, paragraphs), *_marked(text, paragraphs)])


def _indented(text: str, paragraphs: Sequence[Span]) -> list[Span]:
    """Lines that are set in, unless that is just how the text is laid out."""
    marked, blocks = [], []
    for start, end in paragraphs:
        for found in _INDENTED.finditer("\n" + text[start:end]):
            span = start + found.start(), start + found.end() - 1
            # One line that is set in may just be the first of a paragraph.
            is_block = span == (start, end) or found[0].count("\n") > 1
            if ">" in found[0][:3]:
                marked.append(span)
            elif is_block and not found[0].isspace() and not _LIST_ITEM.match(found[0]):
                blocks.append(span)
    flush = sum(not text[start].isspace() and end - start > 60 for start, end in paragraphs)
    set_in = sum(end - start for start, end in blocks)
    habit = len(blocks) > max(flush, 1) or set_in > 0.8 * len(text)
    return marked if habit else marked + blocks


def _marked(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    """A mark that is not closed in its paragraph quotes nothing, unless each following paragraph
    opens with it again until one closes it."""
    carried: tuple[str, int] | None = None
    used = [mark for mark in _ALL_MARKS if mark[0] in text and mark in text]  # one is faster
    for start, end in paragraphs:
        closed, unclosed = _pair_marks(text, start, end, used)
        lead = start + len(text[start : start + 8]) - len(text[start : start + 8].lstrip())
        if carried and not text.startswith(carried[0], lead):
            carried = None
        for low, high in closed:
            yield (carried[1] if carried and low == lead else low), high
        if not (carried and unclosed and unclosed[1] == lead):
            carried = unclosed


def _pair_marks(
    text: str, start: int, end: int, marks: Sequence[str]
) -> tuple[list[Span], tuple[str, int] | None]:
    """The quotations of one paragraph, and the first mark that is left open."""
    closed: list[Span] = []
    opened: list[tuple[str, int]] = []
    # After "students'" a quotation in single marks may have ended, or may go on.
    doubtful: dict[int, int] = {}
    for found in matches_at(_MARK, marks, text, (start, end)):
        mark, (at, after) = found[0], found.span()
        before = text[at - 1] if at > start else " "
        following = text[after] if after < end else " "
        if before.isdigit() and _INCHES.search(text, max(at - 3, 0), after + 2):
            continue
        opener = next((o for o in reversed(opened) if mark in _CLOSERS[o[0]]), None)
        starts_word = not following.isspace() and following not in ".,;:!?)]"
        starts_word &= before.isspace() or before in _BEFORE_OPENING
        if opener and (opener[0] in _SPACED or not starts_word or mark not in _CLOSERS):
            if (
                mark in _APOSTROPHES
                and before == "s"
                and re.match(r" [^\W\d]", text[after : after + 2])
            ):
                doubtful[opener[1]] = after
            else:
                closed.append((opener[1], after))
                doubtful.pop(opener[1], None)
                del opened[opened.index(opener) :]
        elif mark in _CLOSERS and (starts_word or mark in _ALWAYS_OPENS or mark in _SPACED):
            if mark in ("'", "‘") and _ELISION.match(text, after):
                continue
            # The same mark again shows that the earlier one was never closed.
            nested = (
                mark in _SPACED
                and text.count(_CLOSERS[mark], after, end) > text.count(mark, after, end) + 1
            )
            opened = [*(o for o in opened if o[0] != mark or nested), (mark, at)]
    spans = [(low, high) for low, high in (*closed, *doubtful.items()) if high - low <= _LONGEST]
    return spans, next((o for o in opened if o[1] not in doubtful), None)
