"""Work in batches on all cores. Batches depend on the work alone, so results do too."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numba
import numpy as np
from numpy.typing import ArrayLike

from dejalu.arrays.boxes import lengths, source_lengths
from dejalu.arrays.kernels import Table, joined
from dejalu.progress import Progress, silent

R = TypeVar("R")

THREADS: int = numba.config.NUMBA_NUM_THREADS

_thread = threading.local()


def busy_pool(threads: int) -> ThreadPoolExecutor:
    """Where there are several threads, each runs its own batches: yet more would only cost."""
    return ThreadPoolExecutor(threads, "", setattr, (_thread, "alone", threads > 1))


def on_this_thread(work: Callable[..., R], *arguments: object) -> R:
    """For a caller that already has a task for each core."""
    before, _thread.alone = getattr(_thread, "alone", False), True
    try:
        return work(*arguments)
    finally:
        _thread.alone = before


def batches(costs: ArrayLike, budget: int) -> list[slice]:
    """Cut a list of items into runs that each cost about `budget`."""
    spent = np.cumsum(costs, dtype=np.int64)
    cuts = np.flatnonzero(np.diff(spent // budget)) + 1
    return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(spent)])]


def run_batches(
    work: Callable[[slice], R], parts: list[slice], stage: str, progress: Progress = silent
) -> list[R]:
    return list(each_batch(work, parts, stage, progress))


def each_batch(
    work: Callable[[slice], R], parts: list[slice], stage: str, progress: Progress = silent
) -> Iterator[R]:
    """Apply `work` to each batch on a pool of threads, and keep the order."""
    pool = busy_pool(THREADS)
    try:
        alone = len(parts) == 1 or getattr(_thread, "alone", False)
        done = map(work, parts) if alone else pool.map(work, parts)
        for part, result in zip(parts, done, strict=True):
            progress(stage, part.stop, parts[-1].stop)
            yield result
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for the queue


def by_pairs(
    work: Callable[[Table], Table], boxes: Table, budget: int, stage: str, progress: Progress
) -> Table:
    """Apply `work` to boxes that are in order, in batches of whole pairs about `budget` long."""
    firsts = np.append(np.flatnonzero(np.diff(boxes["pair"], prepend=-1)), len(boxes))
    spent = np.append(0, np.cumsum(lengths(boxes) + source_lengths(boxes)))

    def work_on(pairs: slice) -> Table:
        return work(boxes[firsts[pairs.start] : firsts[pairs.stop]])

    # A small job is halved, so that it too has two cores.
    budget = min(budget, max(int(spent[-1]) // 2 + 1, budget // 20))
    return joined(*run_batches(work_on, batches(np.diff(spent[firsts]), budget), stage, progress))
