"""Jobs on disk, one folder each. A job exists once its folder has been moved into `jobs/`."""

import asyncio
import logging
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dejalu.errors import DejaluError
from dejalu.server.models import Job
from dejalu.storage.disk import flush_to_disk, write_whole

FORMAT = 1
UPLOADS = "uploads"
_RECORD = "job.json"

_log = logging.getLogger(__name__)


class JobStore:
    """Only the event loop's thread may use it. It hands slow work on files to other threads."""

    def __init__(self, folder: Path) -> None:
        self._kept, self._scratch = folder / "jobs", folder / "scratch"
        shutil.rmtree(self._scratch, ignore_errors=True)  # half-received and half-deleted jobs
        for part in (self._kept, self._scratch):
            part.mkdir(0o700, exist_ok=True)
        stored = sorted(filter(None, map(_read, self._kept.iterdir())), key=lambda j: j.created)
        self.all = {job.id: job for job in stored}
        self.unfinished = {job.id: asyncio.Event() for job in stored if not job.ended}
        self.arriving = 0
        self._arrived = asyncio.Event()
        for job in stored:
            if job.ended:
                _erase_leftovers(self.folder_of(job), job)

    def folder_of(self, job: Job) -> Path:
        return self._kept / job.id

    @contextmanager
    def receiving(self) -> Iterator[Path]:
        """A folder for a new job, whose name is its id. It is erased unless it is accepted."""
        folder = self._scratch / secrets.token_hex(8)
        (folder / UPLOADS).mkdir(0o700, parents=True)
        self.arriving += 1
        try:
            yield folder
        finally:
            self.arriving -= 1
            shutil.rmtree(folder, ignore_errors=True)

    async def accept(self, job: Job, folder: Path) -> None:
        def commit() -> None:
            _record(folder, job)
            folder.rename(self.folder_of(job))
            flush_to_disk(self._kept)

        await asyncio.to_thread(commit)
        self.all[job.id], self.unfinished[job.id] = job, asyncio.Event()
        self._arrived.set()

    async def next(self) -> Job:
        while not (job := next(filter(_is_queued, map(self.all.get, self.unfinished)), None)):
            self._arrived.clear()
            await self._arrived.wait()
        return job

    async def end(self, job: Job, ended: Job) -> None:
        """Nobody is told of the outcome until it is on disk."""
        job.state, ended.progress = "running", None

        def commit(folder: Path) -> None:
            try:
                _record(folder, ended)
            except (DejaluError, OSError):
                if ended.summary:
                    raise
                _erase_leftovers(folder, ended)  # which makes room, if the disk is full
                _record(folder, ended)
            _erase_leftovers(folder, ended)

        try:
            await asyncio.to_thread(commit, self.folder_of(job))
        except (DejaluError, OSError):
            _log.warning(f"The outcome of job {job.id} was not stored; a restart will redo it.")
        self.all[job.id] = ended
        self.unfinished.pop(job.id).set()

    async def delete(self, job: Job) -> None:
        """The job must have ended."""
        gone = self.folder_of(job).rename(self._scratch / job.id)
        del self.all[job.id]
        await asyncio.to_thread(shutil.rmtree, gone)


def _is_queued(job: Job | None) -> bool:
    return job is not None and job.state == "queued"


def _read(folder: Path) -> Job | None:
    try:
        job = Job.model_validate_json((folder / _RECORD).read_bytes())
    except (OSError, ValueError):
        _log.warning(f"Passed over {folder}, which holds no job that this version can read.")
        return None
    if job.format > FORMAT:
        raise DejaluError(f"{folder} was stored by a newer version; upgrade dejalu")
    return job


def _record(folder: Path, job: Job) -> None:
    for parent, _, names in os.walk(folder):
        if not (job.ended and Path(parent).is_relative_to(folder / UPLOADS)):
            for name in (*names, "."):
                flush_to_disk(Path(parent, name))
    write_whole(folder / _RECORD, job.model_dump_json(), durable=True)


def _erase_leftovers(folder: Path, job: Job) -> None:
    """The uploads are of no more use, and nor is what a stopped job had begun to write."""
    shutil.rmtree(folder / UPLOADS, ignore_errors=True)
    for path in folder.iterdir():
        if path.name != _RECORD and (not job.summary or path.name.startswith(".")):
            with suppress(OSError):
                path.unlink()
