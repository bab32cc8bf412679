"""Scores each shard's submissions, with the texts that they match."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dejalu.arrays.frames import FIRST_SIDE
from dejalu.arrays.kernels import Ints, Table
from dejalu.checking import to_report
from dejalu.cluster.engine import Column, Inbox, Outbox
from dejalu.cluster.groups import MEMBER
from dejalu.cluster.run import Run
from dejalu.cluster.shards import Plan, Shard, together
from dejalu.document import Document
from dejalu.pipeline.collusion import Membership
from dejalu.pipeline.scoring import score_documents
from dejalu.preparation.preparing import words_of
from dejalu.result import CheckedDocument, Group
from dejalu.text.passages import NO_PASSAGES, Found


class Scored(NamedTuple):
    """One shard's part of the result."""

    shard: int
    documents: list[CheckedDocument]
    groups: list[Group]  # with the members that are here
    own_groups: set[int]  # whose first member is here
    inputs: list[Document]  # the submissions, and the sources that they match


def score(
    run: Run, in_sources: Column, in_class: Column, groups: Column, keep: Callable[[Scored], Any]
) -> list[Any]:
    """Returns what `keep` makes of each shard's part, on its worker."""
    sentences = (
        run.route("Sending sentences", NO_PASSAGES, partial(_part_to_owners, part), in_class)
        for part in (1, 2)
    )
    found = run.each("Collecting matches", _found, in_sources, groups, *sentences)
    guests = run.guests(run.ask("Asking for texts", _texts_elsewhere, run.shards, found))
    numbers = run.engine.put(range(len(run.shards)))
    return run.gather("Scoring", partial(_scored, keep), numbers, run.shards, guests, found)


def _part_to_owners(part: int, plan: Plan, found: tuple[Table, ...]) -> Outbox:
    return plan.to_owners(found[part])


def _found(
    plan: Plan, in_sources: tuple[Table, ...], groups: Inbox, close: Table, pairs: Table
) -> tuple[Found, Table]:
    shared, members = groups.get(0, (NO_PASSAGES, np.empty(0, MEMBER)))
    sides = Found(*in_sources), Found(shared, close, pairs)
    return to_report(*sides, plan.bounds, plan.ignored, plan.settings), members


def _texts_elsewhere(plan: Plan, shard: Shard, matches: tuple[Found, Table]) -> Ints:
    found, members = matches
    needed = np.union1d(plan.texts_in(*found), members["text"])
    return np.setdiff1d(needed, plan.of_side(shard, submissions=True).numbers)


def _scored(
    keep: Callable[[Scored], Any],
    plan: Plan,
    number: int,
    shard: Shard,
    guests: Shard,
    matches: tuple[Found, Table],
) -> Any:
    found, members = matches
    own = plan.of_side(shard, submissions=True)
    here = together([own, guests])
    texts, frame, places = here.unpacked(), plan.frame(here), here.numbers.searchsorted(own.numbers)
    memberships = frame.inward(members, [FIRST_SIDE])
    memberships["text"] = here.numbers.searchsorted(members["text"])
    checked, groups = score_documents(
        texts,
        words_of(texts),
        Found(*map(frame.inward, found)),
        list(map(Membership._make, memberships.tolist())),
        dict(zip(places.tolist(), plan.counterparts[own.numbers].tolist(), strict=True)),
        plan.settings,
    )
    firsts = members.take(np.unique(members["group"], return_index=True)[1])
    own_groups = set(firsts["group"][plan.shard_of[firsts["text"]] == number].tolist())
    sources = plan.of_side(here.only(plan.texts_in(found.passages)), submissions=False)
    inputs = [texts[at].document for at in (*places, *here.numbers.searchsorted(sources.numbers))]
    return keep(Scored(number, checked, groups, own_groups, inputs))
