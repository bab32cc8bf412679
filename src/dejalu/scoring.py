"""Turns passages into each submission's matches and score."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dejalu.collusion import Membership
from dejalu.document import Document, Flag
from dejalu.kernels import Table
from dejalu.result import CheckedDocument, Group, Match, ScoreParts
from dejalu.text.words import Words
from dejalu.wording.alignment import PASSAGE, SUMMARISED_THERE
from dejalu.wording.locating import locate

# Where a word was found. The highest wins.
_CLASSMATES, _GROUPS, _SOURCES = 1, 2, 3

_ALONE = Flag("not-compared", 0, 0, "there was nothing to compare it with")


def score_documents(
    documents: Sequence[Document],
    words: Words,
    passages: Table,
    memberships: Sequence[Membership],
    alone: Sequence[bool],
) -> tuple[list[CheckedDocument], list[Group]]:
    """Score the first `len(alone)` documents, which are the submissions."""
    texts = [document.content.text for document in documents]
    found_in = np.zeros(words.bounds[len(alone)], np.uint8)
    matches: dict[int, list[Match]] = defaultdict(list)

    def count(start: int, end: int, part: int) -> None:
        np.maximum(found_in[start:end], part, out=found_in[start:end])

    columns = (passages[name].tolist() for name in ("start", "end", "kind"))
    for at, start, end, kind in zip(locate(texts, words, passages), *columns, strict=True):
        source = documents[at.source]
        # A section that a classmate's text sums up is shown, but those words are not shared.
        counted = [] if kind == SUMMARISED_THERE else [(at.start, at.end)]
        if counted:
            count(start, end, _SOURCES if source.role == "source" else _CLASSMATES)
        matches[at.text].append(
            Match(
                at.start, at.end, counted, source.id, source.role, at.source_start, at.source_end,
                at.kind, "none", at.confidence,
            )
        )  # fmt: skip

    groups: dict[int, Group] = {}
    rows = [(0, m.start, m.end, m.start, m.end, m.confidence, m.kind) for m in memberships]
    for member, at in zip(memberships, locate(texts, words, np.array(rows, PASSAGE)), strict=True):
        if member.group not in groups:
            groups[member.group] = Group(member.group, texts[at.text][at.start : at.end], [])
        groups[member.group].members.append(documents[at.text].id)
        count(member.start, member.end, _GROUPS)
        matches[at.text].append(
            Match(
                at.start, at.end, [(at.start, at.end)], None, "submission", None, None,
                at.kind, "none", at.confidence, member.group,
            )
        )  # fmt: skip
    for group in groups.values():
        group.members = sorted(set(group.members))

    checked = []
    for number, is_alone in enumerate(alone):
        own = found_in[words.bounds[number] : words.bounds[number + 1]]
        parts = np.bincount(own, minlength=_SOURCES + 1).tolist()
        shares = [part / len(own) for part in parts]
        checked.append(
            CheckedDocument(
                id=documents[number].id,
                words=len(own),
                own_words=len(own),
                counted_words=sum(parts[1:]),
                score=None if is_alone else sum(parts[1:]) / len(own),
                score_parts=None
                if is_alone
                else ScoreParts(shares[_SOURCES], 0.0, shares[_GROUPS], shares[_CLASSMATES]),
                excluded=[],
                flags=[*documents[number].content.flags, *[_ALONE] * is_alone],
                matches=sorted(
                    matches[number], key=lambda m: (m.start, m.end, m.source_role, m.source or "")
                ),
            )
        )
    return checked, list(groups.values())
