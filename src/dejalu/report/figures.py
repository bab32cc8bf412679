"""The figures that every report shows in the same way."""

import re
from collections import Counter

from dejalu.document import Document
from dejalu.result import CheckedDocument, Findings, Match, counted

CAUTION = "A score is evidence to read, not a verdict."
STYLE_CAUTION = (
    "A change of style is a reason to read a passage, not proof of another author. Most borrowed "
    "passages raise no flag, and a flag says nothing about machine-written text."
)
NOT_CHECKED = "not checked"
_FILED_UNDER = re.compile(r".*_assignsubmission_(?:file|onlinetext)[_/]*")


def percent(share: float | None) -> str:
    """Whole points, but never 0% for something or 100% for less than everything."""
    if share is None:
        return NOT_CHECKED
    if 0 < share < 0.005:
        return "<1%"
    return f"{min(int(share * 100 + 0.5), 99)}%" if share < 1 else "100%"


def origin(findings: Findings, match: Match) -> str:
    """Where else a passage is. A classmate is never called its source."""
    if match.group is not None:
        return group_name(findings, match.group)
    roles = {"submission": findings.compared.peer, "library": "library", "own": "own work"}
    name, role = full_title(findings.source_of(match)), roles.get(match.source_role)
    return f"{name} ({role})" if role else name


def group_name(findings: Findings, group: int) -> str:
    """As one of its members sees it."""
    return counted(len(findings.groups[group - 1].members) - 1, findings.compared.peer)


def full_title(document: Document) -> str:
    """A submission keeps its id, by which it is graded. Anything else goes by its title."""
    author, title = document.details.author, " ".join((document.details.title or "").split())
    if not title:
        name = titled(document.id, author)
    elif document.role == "submission":
        name = f"{titled(document.id, author)} “{title}”"
    else:
        name = f"{author}: {title}" if author else title
    return name + (f" [{document.collection}]" if document.collection else "")


def titled(id: str, author: str | None) -> str:
    """A file with its author in front, less the part of its id that only repeats the name."""
    return f"{author}: {_FILED_UNDER.sub('', id) or id}" if author else id


def main_origin(findings: Findings, document: CheckedDocument) -> str:
    """Where most of a document's counted text was found. A source wins a tie."""
    sizes: Counter[tuple[str, str | None]] = Counter()
    for match in sorted(document.matches, key=lambda match: match.source_role == "submission"):
        where = origin(findings, match), match.source  # titles repeat
        sizes[where] += sum(end - start for start, end in match.counted)
    return sizes.most_common(1)[0][0][0] if sizes.total() else ""
