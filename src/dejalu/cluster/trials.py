"""Rules out chance leads by sending excerpts to their sources. See `wording.trials`."""

from functools import partial

import numpy as np
from distributed import Future

from dejalu.arrays.boxes import NO_BOXES, lengths, where
from dejalu.arrays.frames import FIRST_SIDE, Frame, first_owners, pair_keys
from dejalu.arrays.kernels import Ints, Table, joined
from dejalu.cluster.engine import Column, Inbox, Outbox
from dejalu.cluster.run import Run
from dejalu.cluster.shards import Plan, Shard, dealt, pack, received, unpack
from dejalu.pipeline.comparing import model_for
from dejalu.preparation.preparing import words_of
from dejalu.text.words import Words
from dejalu.wording.model import shipped_model
from dejalu.wording.trials import excerpt_places, excerpts_at, failures, trial_regions


def after_trials(run: Run, searched: Column, in_class: bool) -> list[Future]:
    """The leads, less those of pairs that cannot match. Each shard's come as `with_trials`."""
    excerpts = run.exchange(_excerpts, run.shards, searched)
    tried = run.each("Trying faint leads", partial(_failures, in_class), run.shards, excerpts)
    return run.each("Sorting out leads", _without, searched, run.deliver(tried))


def with_trials(plan: Plan, frame: Frame, words: Words, leads: Table) -> tuple[Table, Table, Ints]:
    """The leads of a shard's submissions, the regions to try, and the places of their excerpts."""
    # In positions that have these submissions, and after them all the run's texts.
    size, clusters = words.bounds[-1], frame.inward(leads, [FIRST_SIDE])
    clusters["source_start"] += size
    clusters["source_end"] += size
    bounds = np.append(words.bounds[:-1], plan.bounds + size)
    regions = trial_regions(Words(words.table, bounds, words.noise), clusters)
    regions["source_start"] -= size
    regions["source_end"] -= size

    # A source that very many lead to is cheaper to fetch, and would swamp its shard.
    sources, which = np.unique(plan.owners(regions["source_start"]), return_inverse=True)
    sizes = plan.bounds[sources + 1] - plan.bounds[sources]
    regions = where(regions, (np.bincount(which, lengths(regions)) < 2 * sizes)[which])
    return leads, frame.outward(regions, [FIRST_SIDE]), excerpt_places(words, regions)


def _excerpts(plan: Plan, shard: Shard, searched: tuple[Table, Table, Ints]) -> Outbox:
    _, regions, places = searched
    texts = [prepared.text for prepared in shard.unpacked()]
    rows = dealt(np.arange(len(regions)), plan.shard_of[plan.owners(regions["source_start"])])
    return {
        receiver: pack((regions.take(some), excerpts_at(texts, places[some])))
        for receiver, some in rows.items()
    }


def _failures(in_class: bool, plan: Plan, shard: Shard, inbox: Inbox) -> Outbox:
    """Each shard is told which of its pairs have failed."""
    messages = list(map(unpack, inbox.values()))
    regions = joined(NO_BOXES, *(some for some, _ in messages))
    excerpts = [excerpt for _, some in messages for excerpt in some]

    def fetch(numbers: Ints) -> tuple[list[str], Words]:
        sources = shard.only(numbers).unpacked()
        return [prepared.text for prepared in sources], words_of(sources)

    failed = failures(excerpts, regions, plan.bounds, fetch, model_for(shipped_model(), in_class))
    return dealt(failed, plan.shard_of[first_owners(plan.bounds, failed)])


def _without(plan: Plan, searched: tuple[Table, Table, Ints], inbox: Inbox) -> Table:
    leads, failed = searched[0], received(inbox, np.empty(0, np.int64))
    return where(leads, ~np.isin(pair_keys(plan.bounds, leads), failed))
