"""Takes out running heads and feet, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from dejalu.reading.formats import markup
from dejalu.reading.formats.pdf.lines import Line, Page, usual_pitch, usual_size, usual_width

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*((page|p\.|p[aá]gina|seite|strana|str\.) ?)?(\d{1,4}|[ivxl]{1,6})"
    r"( ?(/|of|sur|de|von|z) ?\d{1,4})?[-–—\]) ]*",
    re.IGNORECASE,
)
_LINE_NUMBER = re.compile(rf"[{markup.CODES}]*(\d{{1,5}})[{markup.CODES}]*(?: +|$)")
_EDGE_LINES = 3
# Shares of the page's height, from its top or its foot.
_NEAR_THE_EDGE = 0.2
_MARGIN = 0.09


def remove_furniture(pages: list[Page]) -> None:
    _remove_line_numbers(pages)
    pitch, size, width = usual_pitch(pages), usual_size(pages), usual_width(pages)
    edges = [dict(_edge_lines(page, pitch)) for page in pages]

    def wording(line: Line) -> tuple[str, int]:
        return re.sub(r"[\d\s]+", "", markup.clean(line.text)), round(line.baseline / 3)

    repeats = Counter(wording(line) for lines in edges for line in lines)

    def is_furniture(line: Line, alone_in_margin: bool) -> bool:
        if line.size < 0.95 * size and line.text.startswith(markup.RAISED):
            return False  # footnotes such as "Ibid., p. 4" repeat too
        if repeats[wording(line)] >= (2 if len(pages) <= 6 else 3):
            return True
        short = line.right - line.left < 0.8 * width
        label = line.size < (1.1 if short else 0.8) * size
        return (alone_in_margin and label and not line.ends_sentence()) or bool(
            _PAGE_NUMBER.fullmatch(markup.clean(line.text))
        )

    for page, lines in zip(pages, edges, strict=True):
        page.lines = [x for x in page.lines if x not in lines or not is_furniture(x, lines[x])]


def _edge_lines(page: Page, pitch: float) -> Iterator[tuple[Line, bool]]:
    """The top and bottom lines that stand apart from the rest or lie in the margin, and whether
    each does both."""
    downwards = sorted(page.lines, key=lambda line: -line.baseline)
    for lines, edge in ((downwards, page.height), (downwards[::-1], 0)):
        depths = [abs(line.baseline - edge) / page.height for line in lines[: _EDGE_LINES + 1]]
        apart = False
        for number in reversed(range(min(len(lines), _EDGE_LINES))):
            last = number + 1 == len(lines)
            gap = page.height if last else abs(lines[number].baseline - lines[number + 1].baseline)
            if depths[number] < _NEAR_THE_EDGE:
                apart |= gap > 1.3 * pitch and not last
                in_margin = depths[number] < _MARGIN
                if apart or in_margin or last or (not number and lines[number].text.isdigit()):
                    yield (
                        lines[number],
                        apart and in_margin and _is_beyond_text(lines, number, pitch),
                    )


def _is_beyond_text(lines: list[Line], number: int, pitch: float) -> bool:
    """Well clear of the next line, where a mere gap between paragraphs would not be."""
    inner = (line for line in lines[number:] if abs(line.baseline - lines[number].baseline) > 3)
    return any(abs(line.baseline - lines[number].baseline) > 1.8 * pitch for line in [*inner][:1])


def _remove_line_numbers(pages: list[Page]) -> None:
    """A column of numbers that count up, where no text starts, on any page marks them on all."""
    columns = {round(column) for page in pages for column in _number_columns(page)}
    for page in pages if columns else ():
        for line in page.lines:
            if (found := _LINE_NUMBER.match(line.text)) and any(
                abs(line.left - c) < 10 for c in columns
            ):
                line.text = line.text[found.end() :]
        page.lines = [line for line in page.lines if line.text]


def _number_columns(page: Page) -> Iterator[float]:
    columns: dict[float, list[int]] = defaultdict(list)
    others = []
    for line in page.lines:
        if found := _LINE_NUMBER.match(line.text):
            column = next((c for c in columns if abs(line.left - c) < 15), line.left)
            columns[column].append(int(found[1]))
        elif len(line.text) > 30:
            others.append(line.left)
    for column, numbers in columns.items():
        steps = Counter(after - before for before, after in pairwise(numbers))
        step, regular = steps.most_common(1)[0] if steps else (0, 0)
        counts_up = 1 <= step <= 10 and regular >= max(3, 0.7 * len(numbers))
        throughout = step * len(numbers) >= 0.2 * len(page.lines)
        if counts_up and throughout and all(abs(left - column) > 8 for left in others):
            yield column
