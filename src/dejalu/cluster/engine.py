"""All that the pipeline asks of Dask: a task for each shard, and messages between shards."""

import gc
import io
import pickle
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4
from weakref import WeakSet

import dask.dataframe
import pandas as pd
import pyarrow as pa
from dask.delayed import Delayed, delayed
from dask.utils import funcname
from distributed import Client, Future, KilledWorker, as_completed, get_worker

from dejalu.arrays.memory import return_freed_memory, reuse_freed_memory
from dejalu.arrays.parallel import on_this_thread
from dejalu.errors import DejaluError
from dejalu.progress import Progress

# A value on the workers for each shard: there already, or still to be worked out.
Column = Sequence[Future | Delayed]
Inbox = Mapping[int, Any]  # messages, by sender and in that order
Outbox = Mapping[int, Any]  # by receiver

_COLLECTING = gc.isenabled()  # asked once, since a task on another thread may have paused it
_PATIENCE = 20  # tenths of a second


def task(work: Callable[..., object], *arguments: object) -> Delayed:
    """It takes one core, as Dask expects, and the name of its work, for the dashboard."""
    key = f"{funcname(work).lstrip('_')}-{uuid4().hex}"
    return delayed(partial(_in_a_worker, work))(*arguments, dask_key_name=key)


def _in_a_worker(work: Callable[..., object], *arguments: object) -> object:
    reuse_freed_memory()
    _let_it_spill()
    try:
        with _without_collecting():
            return on_this_thread(work, *map(_opened, arguments))
    finally:
        # Or the worker takes it to be in use, and pauses.
        pa.default_memory_pool().release_unused()
        return_freed_memory()


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A shard's many objects would have Python trace all of the worker's, again and again."""
    gc.disable()
    try:
        yield
    finally:
        if _COLLECTING:
            gc.enable()


def _let_it_spill() -> None:
    """A run of quick tasks can fill a worker's memory before it has moved anything to its disk."""
    worker = get_worker()
    limit, share = worker.memory_manager.memory_limit, worker.memory_manager.memory_spill_fraction
    for _ in range(_PATIENCE if limit and share else 0):
        if worker.monitor.get_process_memory() < share * limit:
            return
        time.sleep(0.1)


def _opened(argument: object) -> object:
    """Messages stay packed until a task needs them, since a worker can then tell their size."""
    return _as_inbox(argument) if isinstance(argument, pd.DataFrame) else argument


class Engine:
    def __init__(self, client: Client, progress: Progress) -> None:
        self._client, self._progress = client, progress
        self._started: WeakSet[Future] = WeakSet()

    def close(self) -> None:
        """Stop what is left. A traceback would keep it running, and on the workers."""
        for future in list(self._started):
            future.release()

    def put(self, values: Sequence[object]) -> list[Future]:
        """As tasks and not by `scatter`, so that they outlive a worker."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            futures = self._client.map(pickle.loads, list(map(pickle.dumps, values)), pure=False)
        self._started.update(futures)
        return list(futures)

    def later(self, work: Callable[..., object], *columns: Column) -> list[Delayed]:
        return [task(work, *row) for row in zip(*columns, strict=True)]

    def run(self, stage: str, column: Column) -> list[Future]:
        """Work a column out, and keep it on the workers."""
        futures: list[Future] = self._client.compute(list(column), optimize_graph=False)
        self._started.update(futures)
        self._progress(stage, 0, len(futures))
        with _explaining():
            for done, future in enumerate(as_completed(futures, self._client.loop), 1):
                if future.status in ("error", "cancelled"):
                    future.result()
                self._progress(stage, done, len(futures))
        return futures

    def each(self, stage: str, work: Callable[..., object], *columns: Column) -> list[Future]:
        return self.run(stage, self.later(work, *columns))

    def gather(self, stage: str, work: Callable[..., object], *columns: Column) -> list[Any]:
        futures = self.each(stage, work, *columns)
        with _explaining():
            return list(self._client.gather(futures))

    def exchange(
        self, receivers: int, send: Callable[..., Outbox], *columns: Column
    ) -> list[Delayed]:
        """An `Inbox` for each receiver. Dask's shuffle needs a task for each shard, not each pair
        of them. Run what reads the inboxes all at once, or they are sent again."""
        rows = enumerate(zip(*columns, strict=True))
        frames = [task(partial(_sent, send, sender), *row) for sender, row in rows]
        messages = dask.dataframe.from_delayed(frames, meta=_as_frame({}, 0), verify_meta=False)
        divisions = list(range(receivers + 1))
        delivered = messages.set_index("to", divisions=divisions, shuffle_method="p2p")
        return list(delivered.to_delayed())


def _sent(send: Callable[..., Outbox], sender: int, *arguments: object) -> pd.DataFrame:
    return _as_frame(send(*arguments), sender)


def _as_frame(outbox: Outbox, sender: int) -> pd.DataFrame:
    """The messages are written end to end, as Arrow keeps them, which saves a copy."""
    packed, ends = io.BytesIO(), [0]
    for message in outbox.values():
        pickle.dump(message, packed, pickle.HIGHEST_PROTOCOL)
        ends.append(packed.tell())
    buffers = [None, pa.array(ends, pa.int64()).buffers()[1], pa.py_buffer(packed.getvalue())]
    messages = pa.Array.from_buffers(pa.large_binary(), len(outbox), buffers)
    columns = {
        "to": pd.array(list(outbox), "int64"),
        "from": pd.array([sender] * len(outbox), "int64"),
        "message": pd.arrays.ArrowExtensionArray(messages),
    }
    return pd.DataFrame(columns, copy=False)


def _as_inbox(frame: pd.DataFrame) -> Inbox:
    messages = (pickle.loads(message.as_buffer()) for message in pa.array(frame["message"]))
    return dict(sorted(zip(frame["from"].tolist(), messages, strict=True)))


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except KilledWorker as error:
        raise DejaluError(
            "several workers died at the same step, most likely for want of memory. Give each "
            "2 GB or more for every thread; the same command then goes on from the last stage"
        ) from error
    except CancelledError as error:
        raise DejaluError(
            "the scheduler was lost, or it cancelled the run; the same command goes on from the "
            "last stage"
        ) from error
