"""Chooses the text to show beside a passage that a group shares."""

import re
from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher
from operator import ne

from dejalu.report.names import BLOCK
from dejalu.result import Findings, Match

_TOKEN = re.compile(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+")  # a word, or a character of CJK
_SHORTEST_RUN = 3


class GroupCopies:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        # By group and by copy, the submissions that hold it, and where it starts in each.
        self._holders: dict[int, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        for document in findings.documents:
            text = findings.text(document.id)
            for match in document.matches:
                if match.group:
                    self._holders[match.group][text[match.start : match.end]][document.id] = (
                        match.start
                    )

    def beside(self, id: str, match: Match) -> str:
        """A classmate's copy. The group's text is one member's, and is no evidence against them."""
        assert match.group
        text, holders = self._findings.groups[match.group - 1].text, self._holders[match.group]
        if match.source_end is not None:  # in findings about one submission, it has been chosen
            return text[match.source_start : match.source_end]
        if holders.get(text, {}).keys() != {id}:
            return text
        return next((copy for copy, ids in holders.items() if ids.keys() != {id}), "")

    def blacked_out(self, group: int, copy: str, black_out: Callable[[str], str]) -> str:
        """A copy may start or end inside a name or an address, which only its whole text shows."""
        holders, written = self._holders[group], copy
        if copy not in holders:  # the group's text is as a reader sees it, at the same offsets
            alike = (text for text in holders if len(text) == len(copy))
            written = min(alike, key=lambda text: sum(map(ne, text, copy)))
        id, start = next(iter(holders[written].items()))
        in_place = black_out(self._findings.text(id))[start : start + len(copy)]
        if written == copy:
            return in_place
        return "".join(b if b == BLOCK else a for a, b in zip(copy, in_place, strict=True))


def matched_part(copy: str, passage: str) -> slice:
    """As much of a copy as a passage follows. Nothing, if their wording does not show how much."""
    if (at := copy.find(passage)) >= 0:
        return slice(at, at + len(passage))
    theirs = list(_TOKEN.finditer(copy))
    own = [word.casefold() for word in _TOKEN.findall(passage)]
    blocks = SequenceMatcher(
        None, [word[0].casefold() for word in theirs], own
    ).get_matching_blocks()
    runs = [block for block in blocks if block.size >= _SHORTEST_RUN]
    if not runs or 2 * sum(block.size for block in blocks) < len(own):
        return slice(0)
    # Edits at the ends stand for as many words of the copy.
    first = max(runs[0].a - runs[0].b, 0)
    end = min(runs[-1].a + len(own) - runs[-1].b, len(theirs))
    return slice(
        theirs[first].start() if first else 0, theirs[end - 1].end() if end < len(theirs) else None
    )
