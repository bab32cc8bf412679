"""The meaning stage. As on one machine, every window is set against every other, so each pair of
shards has a task."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from dask.delayed import Delayed
from distributed import Future

from dejalu.arrays.boxes import NO_BOXES, deep_spans
from dejalu.arrays.kernels import Ints, Table, joined
from dejalu.cluster.engine import Column, Inbox, Outbox, task
from dejalu.cluster.run import Run
from dejalu.cluster.shards import Plan, Shard, received, together
from dejalu.meaning.merging import CROWD, copied_spans
from dejalu.meaning.piles import pile_of
from dejalu.meaning.search import Pile, Windows
from dejalu.meaning.shortlists import empty_shortlists, leads_from, merged, shortlists_in
from dejalu.meaning.stage import MeaningStage
from dejalu.meaning.store import load_model
from dejalu.meaning.vectors import codes_of
from dejalu.pipeline.comparing import Comparison, model_for
from dejalu.preparation.preparing import words_of
from dejalu.text.passages import Found


def by_meaning(run: Run, wording: Column, side: str, in_class: bool) -> list[Future]:
    """What both stages found of the pairs that each shard is the home of, as in `Found`."""

    def align() -> list[Future]:
        hits = run.once(f"the search by meaning of {side}", lambda: _find_hits(run, in_class))
        crowded = _pooled(run, _copies, CROWD, wording)
        at_home = run.later(_as_tuple, run.shards, hits, wording, crowded)
        away = run.later(_as_tuple, run.shards, crowded)
        drafts = run.engine.run(
            "Aligning by meaning",
            [
                task(
                    _joined_drafts,
                    [
                        task(_draft, in_class, run.plan, home, number, other)
                        for number, other in enumerate(away)
                    ],
                )
                for home in at_home
            ],
        )
        taken = _pooled(run, _taken, 1, drafts)
        requests = run.ask("Asking for texts", _texts_to_finish, drafts, wording)
        spans = (run.exchange(_spans_asked_for, some, requests) for some in (crowded, taken))
        columns: list[Column] = [run.guests(requests), drafts, wording, *spans]
        return run.each("Reading closely", partial(_finish, in_class), *columns)

    return run.once(f"the meaning of {side}", align)


def _find_hits(run: Run, in_class: bool) -> list[Future]:
    queries = run.each("Finding gists", partial(_pile, True), run.shards)
    piles = queries if in_class else run.each("Finding gists", partial(_pile, False), run.shards)

    def against_all(first: int) -> Delayed:
        found = task(_no_shortlists, queries[first])
        for pile in (*piles[first:], *piles[:first]):  # so that no pile is wanted by all at once
            found = task(_search, in_class, run.plan, queries[first], pile, found)
        return found

    shortlists = list(map(against_all, range(len(queries))))
    hits = run.each("Searching by meaning", _hits, queries, shortlists)
    return run.route("Sending leads", NO_BOXES, partial(Plan.to_homes, in_class=in_class), hits)


def _pile(submissions: bool, plan: Plan, shard: Shard) -> Pile:
    some, model = plan.of_side(shard, submissions), load_model(plan.settings.model or "")
    texts = some.unpacked()
    pile = pile_of([prepared.text for prepared in texts], words_of(texts), model)
    return pile._replace(owners=some.numbers[pile.owners])


def _no_shortlists(queries: Pile) -> Table:
    return empty_shortlists(len(queries.starts))


def _search(in_class: bool, plan: Plan, queries: Pile, pile: Pile, so_far: Table) -> Table:
    starts, ends, owners, directions, _ = queries
    windows = Windows(starts, ends, owners, np.empty(0, int), directions, codes_of(directions))
    circles = plan.circles_for(in_class)
    more = shortlists_in(windows, pile._replace(owners=circles[pile.owners]), circles, pile.owners)
    return merged(so_far, more, ranks_of=np.asarray)


def _hits(plan: Plan, queries: Pile, shortlists: Table) -> Table:
    origins = plan.bounds[queries.owners]
    hits = leads_from(shortlists, origins + queries.starts, origins + queries.ends)
    hits["source_start"] += plan.bounds[hits["pair"]]
    hits["source_end"] += plan.bounds[hits["pair"]]
    return plan.allowed(hits)


def _pooled(run: Run, spans_of: Callable[..., Outbox], least: int, column: Column) -> list[Future]:
    """For each shard, the stretches of its texts that so many spans from anywhere hold."""
    return run.engine.each("Pooling", partial(_deep, least), run.exchange(spans_of, column))


def _deep(least: int, inbox: Inbox) -> Table:
    return deep_spans(received(inbox, NO_BOXES), least)


def _copies(plan: Plan, wording: Table) -> Outbox:
    return plan.to_owners(copied_spans(wording))


def _taken(plan: Plan, drafted: tuple[Table, Table]) -> Outbox:
    return plan.to_owners(drafted[1])


def _as_tuple(plan: Plan, *values: object) -> tuple[object, ...]:
    return values


def _draft(
    in_class: bool,
    plan: Plan,
    home: tuple[Shard, Table, Table, Table],
    number: int,
    other: tuple[Shard, Table],
) -> tuple[Table, Table]:
    """For those pairs at a home whose other text is in one shard."""
    shard, all_hits, all_wording, crowded = home
    hits, wording = (plan.between(some, number, in_class) for some in (all_hits, all_wording))
    numbers = plan.texts_in(hits, wording)
    if not len(numbers):
        return NO_BOXES, NO_BOXES
    texts = together(some.only(numbers) for some in (shard, other[0]))
    run, frame = plan.comparison(texts), plan.frame(texts)
    hits = hits.take(np.argsort(hits["start"], kind="stable"))
    crowded = plan.around(joined(crowded, other[1]), numbers)
    hits, wording, crowded = map(frame.inward, (hits, wording, crowded))
    drafts, taken = _stage(run, in_class).draft(hits, wording, crowded, run.rules(), in_class)
    return frame.outward(drafts), frame.outward(taken)


def _joined_drafts(parts: Sequence[tuple[Table, Table]]) -> tuple[Table, ...]:
    return tuple(map(joined, *parts))


def _texts_to_finish(plan: Plan, drafted: tuple[Table, Table], wording: Table) -> Ints:
    return plan.texts_in(drafted[0], wording)


def _spans_asked_for(plan: Plan, spans: Table, requests: Inbox) -> Outbox:
    return {asker: plan.around(spans, numbers) for asker, numbers in requests.items()}


def _finish(
    in_class: bool,
    plan: Plan,
    guests: Shard,
    drafted: tuple[Table, Table],
    wording: Table,
    crowded: Inbox,
    taken: Inbox,
) -> Found:
    frame, stage = plan.frame(guests), _stage(plan.comparison(guests), in_class)
    drafts, wording = frame.inward(drafted[0]), frame.inward(wording)
    common, sure = (frame.inward(received(spans, NO_BOXES)) for spans in (crowded, taken))
    return Found(*map(frame.outward, stage.finish(drafts, wording, common, sure, in_class)))


def _stage(run: Comparison, in_class: bool) -> MeaningStage:
    assert run.meaning is not None
    return model_for(run.meaning, in_class)
