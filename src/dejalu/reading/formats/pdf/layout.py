"""Puts a PDF's lines back into paragraphs, without what the page layout added to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from dejalu.reading.formats import markup
from dejalu.reading.formats.markup import BREAK
from dejalu.reading.formats.pdf.page import HYPHEN, Line, Page

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*((page|p\.|p[aá]gina|seite|strana|str\.) ?)?(\d{1,4}|[ivxl]{1,6})"
    r"( ?(/|of|sur|de|von|z) ?\d{1,4})?[-–—\]) ]*",
    re.IGNORECASE,
)
_LINE_NUMBER = re.compile(rf"[{markup.CODES}]*(\d{{1,5}})[{markup.CODES}]*(?: +|$)")
_NOTE_NUMBER = re.compile(rf"[{markup.CODES}]*(\d{{1,3}}|[*†‡])(?!\d)[{markup.CODES}]*\.? *")
_SENTENCE_END = re.compile(r"[.!?:…。][\"'”’“»«)\]\d\s]*$")
_LIST_ITEM = re.compile(r"[•◦▪‣·\uf0b7*–-] |\[?\d{1,3}[.)\]] |[a-z]\) ")
_HYPHENATION = re.compile(
    rf"(?:{HYPHEN}|(?<=[^\W\d])[-\xad])([{markup.CODES}]*)\n(?=[{markup.CODES}]*(.))"
)
_EDGE_LINES = 3
_QUOTE_INDENT = 14


def remove_furniture(pages: list[Page]) -> None:
    """Take out running heads and feet, page numbers and line numbers."""
    for page in pages:
        _remove_line_numbers(page)
    pitch = _pitch(pages)
    edges = [list(_edge_lines(page, pitch)) for page in pages]

    def wording(line: Line) -> str:
        return re.sub(r"[\d\s]+", "", markup.clean(line.text))

    heights = defaultdict(list)
    for line in (line for lines in edges for line in lines):
        heights[wording(line)].append(line.baseline)
    usual_size = _usual_size(pages)

    def is_furniture(line: Line) -> bool:
        repeats = sum(abs(height - line.baseline) < 3 for height in heights[wording(line)][:50])
        # Footnotes such as "Ibid., p. 4" repeat too.
        note = line.size < 0.95 * usual_size and line.text.startswith(markup.RAISED)
        numbered = _PAGE_NUMBER.fullmatch(markup.clean(line.text))
        return not note and (bool(numbered) or repeats >= (2 if len(pages) <= 6 else 3))

    for page, lines in zip(pages, edges, strict=True):
        furniture = {id(line) for line in lines if is_furniture(line)}
        page.lines = [line for line in page.lines if id(line) not in furniture]


def _edge_lines(page: Page, pitch: float) -> Iterator[Line]:
    """The top and bottom lines that stand apart from the rest, or far out in the margin."""
    downwards = sorted(page.lines, key=lambda line: -line.baseline)
    for lines, edge in ((downwards, page.height), (downwards[::-1], 0)):
        near = [
            line for line in lines[:_EDGE_LINES] if abs(line.baseline - edge) < 0.2 * page.height
        ]
        apart = 0
        for number, line in enumerate(near, 1):
            gap = (
                abs(line.baseline - lines[number].baseline) if number < len(lines) else page.height
            )
            if gap > 1.3 * pitch or abs(line.baseline - edge) < 0.09 * page.height:
                apart = number
        bare = [line for line in near[apart : apart + 1] if line.text.isdigit()]
        yield from near[:apart] + bare


def _remove_line_numbers(page: Page) -> None:
    numbered = [(line, found) for line in page.lines if (found := _LINE_NUMBER.match(line.text))]
    if len(numbered) < 4:
        return
    column = median(line.left for line, _ in numbered)
    numbered = [(line, found) for line, found in numbered if abs(line.left - column) < 15]
    steps = Counter(int(b[1]) - int(a[1]) for (_, a), (_, b) in pairwise(numbered))
    step, regular = steps.most_common(1)[0] if steps else (0, 0)
    others = [line for line in page.lines if not any(line is other for other, _ in numbered)]
    in_margin = all(abs(line.left - column) > 8 for line in others if len(line.text) > 40)
    throughout = step * len(numbered) >= 0.4 * len(page.lines)
    if 1 <= step <= 10 and regular >= max(3, 0.7 * len(numbered)) and in_margin and throughout:
        for line, found in numbered:
            line.text = line.text[found.end() :]
        page.lines = [line for line in page.lines if line.text]


def _pitch(pages: list[Page]) -> float:
    """The usual distance from one line to the next."""
    steps = Counter(
        round(a.baseline - b.baseline) for page in pages for a, b in pairwise(page.lines)
    )
    return max((step for step in steps if step > 3), key=steps.__getitem__, default=14)


def _usual_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def marked(pages: list[Page]) -> str:
    pitch, size = _pitch(pages), _usual_size(pages)
    notes: list[list[Line]] = []
    homes: list[tuple[Line | None, str]] = []
    for page in pages:
        body, foot = _split_foot(
            page, size, running_on=bool(notes) and not _ends_sentence(notes[-1][-1])
        )
        for line in foot:
            number = _note_number(line, body)
            if number or not notes:
                notes.append([])
                homes.append((body[-1], number))
                line.text = _NOTE_NUMBER.sub("", line.text, count=1)
                homes[-1] = (
                    next((b for b in body if _reference(number) in b.text), body[-1]),
                    number,
                )
            notes[-1].append(line)
        page.lines = body
    # Notes go in last, so that the lines' own endings decide where paragraphs break.
    joints = _joints(pages, pitch)
    for (home, number), lines in zip(homes, notes, strict=True):
        assert home is not None
        note = (
            markup.NOTE + _joined("\n".join(line.text for line in lines)).strip() + markup.END_NOTE
        )
        before, reference, after = home.text.partition(_reference(number))
        home.text = before.rstrip(" ") + note + after if reference else home.text + note
    pieces = []
    for page in pages:
        pieces.append(markup.PAGE)
        for line in page.lines:
            opening, closing = joints[id(line)]
            pieces += opening, line.text, closing
    return _joined("".join(pieces))


def _reference(number: str) -> str:
    return f"{markup.RAISED}{number}{markup.SHOWN}"


def _note_number(line: Line, body: list[Line]) -> str:
    """The number that starts a footnote: it is raised, there or in the text that refers to it."""
    found = _NOTE_NUMBER.match(line.text)
    if not found:
        return ""
    raised = line.text.startswith(markup.RAISED) or not found[1].isdigit()
    return found[1] if raised or any(_reference(found[1]) in other.text for other in body) else ""


def _split_foot(page: Page, size: float, running_on: bool) -> tuple[list[Line], list[Line]]:
    """Footnotes are the small lines with no full-sized line below, from the first number on."""
    full = [line for line in page.lines if line.size >= 0.95 * size]
    small = [
        line
        for line in page.lines
        if line.size < 0.95 * size
        and not any(
            f.baseline < line.baseline + 2 and f.left <= line.right and line.left <= f.right
            for f in full
        )
    ]
    first = next((n for n, line in enumerate(small) if _note_number(line, full)), len(small))
    foot = small if running_on else small[first:]
    if not full or not foot:
        return page.lines, []
    at_foot = set(map(id, foot))
    return [line for line in page.lines if id(line) not in at_foot], foot


def _ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(markup.clean(line.text[-20:])))


def _joints(pages: list[Page], pitch: float) -> dict[int, tuple[str, str]]:
    """What goes before and after each line: a space, a paragraph break, or a quotation's ends."""
    lines = [line for page in pages for line in page.lines]
    wide = [line for line in lines if len(line.text) > 30] or lines
    width = sorted(line.right - line.left for line in wide)[len(wide) * 3 // 4] if wide else 0
    lefts = Counter(round(line.left) for line in wide)
    margins = [left for left, count in lefts.items() if count >= 0.15 * len(wide)]

    def is_indented(line: Line) -> bool:
        return any(_QUOTE_INDENT <= line.left - margin < width / 3 for margin in margins)

    paragraphs: list[list[Line]] = []
    for line in lines:
        if not paragraphs or _breaks(paragraphs[-1][-1], line, pitch, width):
            paragraphs.append([])
        paragraphs[-1].append(line)
    # A line with hidden letters for spaces is one long word, which the page broke anywhere.
    joints = {
        id(line): ("", "" if markup.FAINT in line.text and " " not in line.text else "\n")
        for line in lines
    }
    for first, *rest in paragraphs:
        last = (first, *rest)[-1]
        joints[id(last)] = "", BREAK
        if rest and all(map(is_indented, (first, *rest))) and not _LIST_ITEM.match(first.text):
            joints[id(first)], joints[id(last)] = (
                (markup.INDENT, "\n"),
                ("", markup.END_BLOCK + BREAK),
            )
    return joints


def _breaks(line: Line, following: Line, pitch: float, width: float) -> bool:
    step, ended = line.baseline - following.baseline, _ends_sentence(line)
    if abs(step) < 0.8 * max(line.size, following.size):  # pdfium breaks a line at a superscript
        return False
    if markup.clean(following.text)[:1].islower() and not ended:
        return False
    shifted = step > 0 and 8 < abs(following.left - line.left) < width / 3
    short = line.right - line.left < 0.7 * width and line.right < following.right
    resized = abs(line.size - following.size) > 0.12 * line.size
    return step > 1.3 * pitch or (ended and (shifted or short or resized)) or (short and resized)


def _joined(text: str) -> str:
    """Join the lines of each paragraph, and the words that were hyphenated across them."""
    text = _HYPHENATION.sub(lambda found: found[1] + "-" * (not found[2].islower()), text)
    return text.replace(HYPHEN, "-").replace("\n", " ")
