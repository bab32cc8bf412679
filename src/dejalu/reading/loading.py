"""Reads listed files, on all cores."""

import os
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading import formats, limits, records
from dejalu.reading.archives import Opener
from dejalu.reading.listing import File
from dejalu.reading.worker import Worker

# A file's content, the documents that it lists, or the reason that there are none.
Loaded = Content | list[records.Record] | str

_MOST_WORKERS = 8


def load(files: Sequence[File], opener: Opener) -> Generator[Loaded, None, None]:
    """In the order given. Plain text is read here: handing it over would cost more than reading."""
    workers = [Worker() for _ in range(min(os.cpu_count() or 1, _MOST_WORKERS))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def load_one(file: File) -> Loaded:
        try:
            if file.problem:
                return file.problem
            if file.suffix in records.SUFFIXES:
                with opener.open(file.address, limits.ARCHIVE_BYTES) as (stream, _):
                    return list(records.read_records(stream)) or "the file is empty"
            data = opener.read(file.address, formats.largest_size(file.suffix))
            format = formats.format_of(file.suffix, data)
            if format == formats.PLAIN:
                return formats.parse(format, data)
            worker = idle.get()
            try:
                return worker.parse(format, data)
            finally:
                idle.put(worker)
        except UnreadableError as error:
            return str(error)

    pool = ThreadPoolExecutor(len(workers))
    try:
        with closing(opener):
            pending: list[Future[Loaded] | None] = [
                None if file.suffix in (".txt", *records.SUFFIXES) else pool.submit(load_one, file)
                for file in files
            ]
            for file, future in zip(files, pending, strict=True):
                yield future.result() if future else load_one(file)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
