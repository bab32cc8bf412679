"""Parses files in a process of its own, so that a parser that crashes or hangs costs one file.

`multiprocessing` would run the caller's script again in each process, and cannot stop one task.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Timer
from typing import IO, NamedTuple, cast

from dejalu.document import Content, Described
from dejalu.errors import UnreadableError
from dejalu.reading import formats, limits

_START = "import sys; sys.path[:] = sys.argv[1:]; from dejalu.reading.worker import serve; serve()"
_MOST_WORKERS = 8

Answer = Content | Described | str  # the last is the reason that there is no content


class Unparsed(NamedTuple):
    format: str
    data: bytes


class Workers:
    """One for each core. Threads may share them."""

    def __init__(self, cores: int | None = None) -> None:
        self.count = min(cores or os.cpu_count() or 1, _MOST_WORKERS)
        self._all = [_Worker() for _ in range(self.count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._closed = False
        for worker in self._all:
            self._idle.put(worker)

    def parse(self, files: Sequence[Unparsed]) -> list[Answer]:
        """If a batch costs a worker, its files are tried one by one."""
        worker = self._idle.get()
        try:
            return worker.parse(files) if files and not self._closed else []
        except UnreadableError as error:
            if len(files) == 1:
                return [str(error)]
        finally:
            self._idle.put(worker)
        return [answer for file in files for answer in self.parse([file])]

    def close(self) -> None:
        self._closed = True
        for worker in self._all:
            worker.close()


class _Worker:
    """Starts its process when it is first needed, and again after losing it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def parse(self, files: Sequence[Unparsed]) -> list[Answer]:
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A numerical library would reserve memory for every core.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        requests, answers = cast("IO[bytes]", process.stdin), cast("IO[bytes]", process.stdout)
        watchdog = Timer(limits.READER_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            pickle.dump(files, requests)
            requests.flush()
            parsed: list[Answer] = pickle.load(answers)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            watchdog.join(0.1)
            self.close()
            raise UnreadableError(
                "it is damaged, and its reader crashed"
                if watchdog.is_alive()
                else f"reading it took longer than the limit of {limits.READER_SECONDS} seconds"
            ) from error
        finally:
            watchdog.cancel()
        return parsed

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """Answer each batch of files that comes on standard input."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops us
    sys.setrecursionlimit(3 * limits.MARKUP_DEPTH)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (limits.READER_MEMORY, limits.READER_MEMORY))
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        while True:
            pickle.dump([_answer(*file) for file in pickle.load(sys.stdin.buffer)], answers)
            answers.flush()


def _answer(format: str, data: bytes) -> Answer:
    try:
        return formats.parse(format, data)
    except UnreadableError as error:
        return str(error)
    except MemoryError:
        return f"reading it needs more than the limit of {limits.READER_MEMORY // limits.MB:,} MB"
    except RecursionError:
        return "its markup is nested too deeply"
    except Exception:  # a parser fails in many ways on a broken file
        return "it is damaged, or is not the kind of file that its name says; ask for a new copy"
