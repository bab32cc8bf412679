"""One check on a cluster: its shards, the ways to work on them, and its finished stages."""

import io
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from dask.delayed import Delayed
from distributed import Future
from upath import UPath

from dejalu.arrays.kernels import Ints, Table
from dejalu.cluster.engine import Column, Engine, Inbox, Outbox
from dejalu.cluster.shards import Plan, Shard, dealt, received, together
from dejalu.errors import DejaluError

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """Every task that it starts is given the plan first."""

    engine: Engine
    plan: Future
    shards: list[Future]
    work: UPath  # the folder for finished stages

    def later(self, work: Callable[..., object], *columns: Column) -> list[Delayed]:
        return self.engine.later(work, [self.plan] * len(columns[0]), *columns)

    def each(self, stage: str, work: Callable[..., object], *columns: Column) -> list[Future]:
        return self.engine.run(stage, self.later(work, *columns))

    def gather(self, stage: str, work: Callable[..., object], *columns: Column) -> list[Any]:
        return self.engine.gather(stage, work, [self.plan] * len(columns[0]), *columns)

    def exchange(self, send: Callable[..., Outbox], *columns: Column) -> list[Delayed]:
        plans = [self.plan] * len(columns[0])
        return self.engine.exchange(len(self.shards), send, plans, *columns)

    def deliver(self, outboxes: Column) -> list[Delayed]:
        return self.engine.exchange(len(self.shards), dict, outboxes)

    def route(
        self, stage: str, empty: Table, send: Callable[..., Outbox], *columns: Column
    ) -> list[Future]:
        """Exchange rows of tables like `empty`."""
        inboxes = self.exchange(send, *columns)
        return self.engine.each(stage, partial(received, empty=empty), inboxes)

    def ask(self, stage: str, wanted: Callable[..., Ints], *columns: Column) -> list[Future]:
        """Tell the shards which of their documents each of the others wants."""
        inboxes = self.exchange(partial(_requests, wanted), *columns)
        return self.engine.each(stage, dict, inboxes)

    def guests(self, requests: Column) -> list[Delayed]:
        """For each shard, the documents that it asked for, as a shard. Its own do not travel."""
        inboxes = self.exchange(_lent, self.shards, requests)
        return self.engine.later(_seated, self.shards, inboxes)

    def once(self, name: str, work: Callable[[], list[Future]]) -> list[Future]:
        """A stage that gives each shard a table or a tuple of them. A later run goes on from it."""
        paths = [self.work / f"{name}-{number}.npz" for number in range(len(self.shards))]
        marker = self.work / f"{name}.done"
        if marker.exists() and {p.name for p in paths} <= {p.name for p in self.work.iterdir()}:
            with suppress(DejaluError):
                loaded = self.engine.each("Resuming", _load, self.engine.put(paths))
                _log.warning(f"Going on from a stopped run, which had finished {name}.")
                return loaded
        tables = work()
        if all(self.engine.gather("Saving progress", _save, self.engine.put(paths), tables)):
            with suppress(OSError):
                marker.touch()
        else:
            _log.warning(f"The workers cannot write in {self.work}, so {name} is not saved.")
        return tables


def _requests(wanted: Callable[..., Ints], plan: Plan, *row: object) -> Outbox:
    numbers = wanted(plan, *row)
    return dealt(numbers, plan.shard_of[numbers])


def _lent(plan: Plan, shard: Shard, requests: Inbox) -> Outbox:
    return {
        asker: numbers if asker == plan.shard_of[numbers[0]] else shard.only(numbers)
        for asker, numbers in requests.items()
    }


def _seated(shard: Shard, inbox: Inbox) -> Shard:
    return together(
        some if isinstance(some, Shard) else shard.only(some) for some in inbox.values()
    )


def _save(path: UPath, tables: Table | Sequence[Table]) -> bool:
    np.savez(stored := io.BytesIO(), *([tables] if isinstance(tables, np.ndarray) else tables))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(stored.getvalue())
    except OSError:
        return False
    return True


def _load(path: UPath) -> Table | tuple[Table, ...]:
    try:
        with np.load(io.BytesIO(path.read_bytes())) as stored:
            tables = tuple(stored.values())
    except Exception as error:  # the file system, the ZIP and NumPy each have their own
        raise DejaluError(f"{path} cannot be read") from error
    return tables[0] if len(tables) == 1 else tables
