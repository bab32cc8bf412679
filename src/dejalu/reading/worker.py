"""Parses files in a process of its own, so that a parser that crashes or hangs costs one file.

`multiprocessing` would run the caller's script again in each process, and cannot stop one task.
"""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Timer
from typing import IO, cast

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading import formats, limits

_START = "import sys; sys.path[:] = sys.argv[1:]; from dejalu.reading.worker import serve; serve()"


class Worker:
    """Starts its process when it is first needed, and again after losing it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def parse(self, format: str, data: bytes) -> Content:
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
            pickle.dump((format, data), requests)
            requests.flush()
            answer: Content | str = pickle.load(answers)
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
        if isinstance(answer, str):
            raise UnreadableError(answer)
        return answer

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """Answer each request on standard input with a Content, or with the reason for none."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops us
    sys.setrecursionlimit(3 * limits.MARKUP_DEPTH)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (limits.READER_MEMORY, limits.READER_MEMORY))
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        while True:
            pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


def _answer(format: str, data: bytes) -> Content | str:
    try:
        return formats.parse(format, data)
    except UnreadableError as error:
        return str(error)
    except MemoryError:
        return f"reading it needs more than the limit of {limits.READER_MEMORY // limits.MB:,} MB"
    except RecursionError:
        return "its markup is nested too deeply"
    except Exception as error:  # a parser fails in many ways on a broken file
        return (
            f"it is damaged, or is not the kind of file that its name says ({type(error).__name__})"
        )
