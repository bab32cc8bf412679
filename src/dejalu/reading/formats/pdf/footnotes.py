"""Takes the footnotes off the pages, and ties each to the line that refers to it."""

import re
from dataclasses import dataclass

from dejalu.reading.formats import markup
from dejalu.reading.formats.pdf.lines import Line, Page, unwrapped, usual_pitch, usual_size

_NUMBER = re.compile(rf"[{markup.CODES}]*(\d{{1,3}}|[*†‡])(?!\d)[{markup.CODES}]*\.? *")
_HIGHEST_FOOT = 2 / 3  # of the page


@dataclass
class Footnote:
    home: Line
    number: str
    lines: list[Line]

    def put_in_place(self) -> None:
        text = unwrapped("\n".join(line.text for line in self.lines)).strip()
        note = markup.NOTE + text + markup.END_ASIDE
        before, reference, after = self.home.text.partition(_reference(self.number))
        self.home.text = before.rstrip(" ") + note + after if reference else before + note


def lift_footnotes(pages: list[Page]) -> list[Footnote]:
    pitch, size = usual_pitch(pages), usual_size(pages)
    notes: list[Footnote] = []
    foot: list[Line] = []
    for page in pages:
        running_on = bool(foot) and not foot[-1].ends_sentence()
        foot = _small_foot(page, size, running_on) or _full_sized_foot(page, pitch)
        lifted = set(foot)
        page.lines = [line for line in page.lines if line not in lifted]
        for line in foot:
            if (number := _number(line, page.lines)) or not notes:
                home = next((x for x in page.lines if _reference(number) in x.text), page.lines[-1])
                notes.append(Footnote(home, number, []))
                line.text = _NUMBER.sub("", line.text, count=1)
            notes[-1].lines.append(line)
    return notes


def _reference(number: str) -> str:
    return f"{markup.RAISED}{number}{markup.SHOWN}"


def _number(line: Line, body: list[Line]) -> str:
    """The number that starts a footnote: it is raised, there or in the text that refers to it."""
    found = _NUMBER.match(line.text)
    if not found:
        return ""
    raised = line.text.startswith(markup.RAISED) or not found[1].isdigit()
    return found[1] if raised or _is_referred_to(found[1], body) else ""


def _is_referred_to(number: str, lines: list[Line]) -> bool:
    return any(_reference(number) in line.text for line in lines)


def _small_foot(page: Page, size: float, running_on: bool) -> list[Line]:
    """The small lines with no full-sized line below them, from the first number on."""
    full = [line for line in page.lines if line.size >= 0.95 * size and len(line.text) > 3]
    small = [
        line
        for line in page.lines
        if line not in full
        and not any(f.baseline < line.baseline + 2 and f.shares_column_with(line) for f in full)
    ]
    first = next((n for n, line in enumerate(small) if _number(line, full)), len(small))
    return (small if running_on else small[first:]) if full else []


def _full_sized_foot(page: Page, pitch: float) -> list[Line]:
    """The lines from one that stands apart and starts with a number that was referred to above."""
    for first in page.lines:
        found = _NUMBER.match(first.text)
        above = [line for line in page.lines if line.baseline > first.baseline + 6] if found else []
        if not (found and found[1].isdigit() and _is_referred_to(found[1], above)):
            continue
        # A numbered heading or list has a full stop or a bracket after its number.
        marked = first.text.startswith(markup.RAISED) or not re.match(r"\d+[.) ]", first.text)
        apart = min(line.baseline for line in above) - first.baseline > 1.15 * pitch
        if marked and apart and first.left < min(line.left for line in above) + 20:
            foot = [line for line in page.lines if line not in above]
            # An author's affiliation starts like that too, but has the article below it.
            larger = any(line.size > 1.1 * first.size for line in foot if len(line.text) > 30)
            if first.baseline < _HIGHEST_FOOT * page.height and not larger:
                return foot
    return []
