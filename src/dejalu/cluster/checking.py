"""The pipeline of `dejalu.checking`, a task for each shard and stage."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Client
from upath import UPath

from dejalu import __version__
from dejalu.arrays.kernels import Table
from dejalu.checking import require_named, signature_of
from dejalu.cluster import loading
from dejalu.cluster.engine import Column, Engine
from dejalu.cluster.groups import find_groups
from dejalu.cluster.run import Run
from dejalu.cluster.scoring import Scored, score
from dejalu.cluster.shards import Plan, Shard
from dejalu.cluster.wording import by_wording
from dejalu.document import Document, Role
from dejalu.errors import DejaluError
from dejalu.pipeline.coverage import Coverage
from dejalu.pipeline.roster import Roster
from dejalu.progress import Progress
from dejalu.reading.archives import Opener
from dejalu.reading.details import Metadata
from dejalu.reading.inputs import Inputs, as_list, listed_files, named_texts
from dejalu.reading.listing import Location
from dejalu.result import Findings, Group
from dejalu.settings import Settings
from dejalu.storage.cache import cache_folder
from dejalu.storage.digests import digest_of
from dejalu.text.passages import NO_PASSAGES, Found

_MEANING_WEIGHT = 2  # it needs so many times the memory for the same text

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    client: Client
    inputs: Mapping[Role, Inputs]
    metadata: Location | None
    settings: Settings
    work: Location | None
    progress: Progress


@dataclass(frozen=True)
class Outcome:
    signature: str
    coverage: Coverage
    parts: list[Any]


def check_on_cluster(request: Request) -> Findings:
    """The whole result comes to the client, with the texts that a report shows."""
    require_workers(request.client)
    with checked(request, _as_it_is) as outcome:
        parts: list[Scored] = outcome.parts
        groups: dict[int, Group] = {}
        for group in chain.from_iterable(part.groups for part in parts):
            whole = groups.setdefault(group.id, Group(group.id, group.text, []))
            whole.members += group.members
        inputs = {(d.role, d.id): d for part in parts for d in part.inputs}
        return Findings(
            signature=outcome.signature,
            compared=outcome.coverage.compared,
            documents=sorted((d for part in parts for d in part.documents), key=lambda d: d.id),
            groups=[Group(id, g.text, sorted(set(g.members))) for id, g in sorted(groups.items())],
            skipped=outcome.coverage.skipped,
            partly_read=outcome.coverage.partly_read,
            inputs={key: inputs[key] for key in sorted(inputs, key=_submissions_first)},
        )


@contextmanager
def checked(
    request: Request,
    keep: Callable[[Scored], Any],
    before_keeping: Callable[[Coverage], None] = lambda _: None,
) -> Iterator[Outcome]:
    """The workers apply `keep` to their parts. Until the block ends well, a new run can resume."""
    if request.work:
        require_apart(as_path(request.work), request)
    with closing(Engine(request.client, request.progress)) as engine:
        run, signature, coverage, roster = _started(engine, request)
        settings = request.settings
        in_sources = _found(run, settings, "the sources", False, bool(roster.sources))
        in_class = _found(run, settings, "the submissions", True, len(roster.classmates) > 1)
        groups = find_groups(run, in_class, in_sources)
        before_keeping(coverage)
        yield Outcome(signature, coverage, score(run, in_sources, in_class, groups, keep))
    remove_progress(run.work)
    # A folder that is not shared is on each machine.
    request.client.run(remove_progress, run.work, on_error="ignore")


def _started(engine: Engine, request: Request) -> tuple[Run, str, Coverage, Roster]:
    settings = request.settings
    if settings.model is not None:
        if Path(settings.model).is_dir():  # the workers have another current folder
            settings = replace(settings, model=str(Path(settings.model).absolute()))
        engine.gather("Loading the model", _require_model, engine.put([settings.model]))
    inputs = {role: as_paths(named) for role, named in request.inputs.items()}
    table = Metadata(Path(request.metadata) if request.metadata else None)
    named = {role: named_texts(some) for role, some in inputs.items()}
    files = listed_files(inputs, request.metadata, Opener())
    size = loading.SHARD_BYTES // (_MEANING_WEIGHT if settings.model else 1)
    loaded = loading.load_shards(engine, named, files, table, size)
    require_named(settings, settings.patterns_naming([*loaded.documents, *loaded.skipped]), None)
    roster = Roster(loaded.documents, settings)
    coverage = Coverage.of(roster, loaded.skipped)
    (plan,) = engine.put([_plan(roster, coverage, loaded)])
    (signature,) = engine.gather("Starting", _signature, [plan], engine.put([loaded.templates]))

    identity = (
        [signature, len(loaded.shards), table.rows],
        ((role, f.parts, f.depth, f.size, f.changed) for role, f in files),
        ((role, text.parts, text.content) for role in named for text in named[role]),
        ((document.id, document.details) for document in loaded.documents),
        loaded.word_counts.tolist(),
        loaded.checksums,  # a copy keeps a file's time, and some stores have none
    )
    work = as_path(request.work or cache_folder()) / f"cluster-{digest_of(chain(*identity))}"
    return Run(engine, plan, loaded.shards, work), signature, coverage, roster


def _found(run: Run, settings: Settings, side: str, in_class: bool, any_pairs: bool) -> Column:
    if not any_pairs:
        return run.engine.put([Found(NO_PASSAGES)]) * len(run.shards)
    wording = by_wording(run, side, in_class)
    if settings.model is None:
        return run.each("Aligning", _by_wording_alone, wording)
    from dejalu.cluster.meaning import by_meaning

    return by_meaning(run, wording, side, in_class)


def _by_wording_alone(plan: Plan, wording: Table) -> Found:
    return Found(wording)


def _plan(roster: Roster, coverage: Coverage, loaded: loading.Loaded) -> Plan:
    return Plan(
        roster.settings,
        len(roster.submissions),
        np.append(0, np.cumsum(loaded.word_counts)),
        loaded.shard_of,
        roster.series,
        roster.circles,
        roster.ignored,
        np.array([roster.is_a_classmates_file(n) for n in range(len(roster.documents))], bool),
        coverage.counterparts,
    )


def _require_model(name: str) -> None:
    """Fail before the input is read."""
    from dejalu.meaning.store import load_model

    load_model(name)


def _signature(plan: Plan, templates: Sequence[Document]) -> str:
    """On a worker, so that the client needs no model."""
    return signature_of(plan.comparison(Shard(np.empty(0, int), [])), templates)


def require_workers(client: Client) -> None:
    """The scheduler needs dejalu too, since it unpickles the tasks."""

    def version() -> str:
        with suppress(ImportError):
            import dejalu.cluster.checking

            return f"dejalu {dejalu.__version__}"
        return "no dejalu with the extra cluster"

    if not client.nthreads():
        _log.warning("Waiting for the scheduler to get a worker.")
        client.wait_for_workers(1)
    versions = {f"worker {a}": v for a, v in client.run(version, on_error="ignore").items()}
    for process, there in {"scheduler": client.run_on_scheduler(version), **versions}.items():
        if there != f"dejalu {__version__}":
            raise DejaluError(f"the {process} has {there}; install dejalu {__version__} there")


def require_apart(folder: UPath, request: Request) -> None:
    """What a run writes must not become the input of the next."""
    for inputs in map(as_paths, request.inputs.values()):
        for named in () if isinstance(inputs, Mapping) else map(as_path, as_list(inputs)):
            if _is_within(folder, named):
                raise DejaluError(f"will not write into {folder}: it is among the inputs")


def _is_within(path: UPath, folder: UPath) -> bool:
    inner, outer = (str(one.resolve()).replace("\\", "/").rstrip("/") for one in (path, folder))
    return f"{inner}/".startswith(f"{outer}/")


def as_path(location: Location) -> Any:
    """An address such as s3://bucket/folder goes through fsspec."""
    if not (isinstance(location, str) and "://" in location):
        return location if isinstance(location, UPath) else Path(location).absolute()
    try:
        path = UPath(location, use_listings_cache=False)  # workers add to what was listed
        path.exists()
    except Exception as error:  # a missing package, or one of the store's own errors
        raise DejaluError(f"{location} cannot be opened: {error}") from error
    return path


def as_paths(inputs: Inputs) -> Inputs:
    return inputs if isinstance(inputs, Mapping) else list(map(as_path, as_list(inputs)))


def remove_progress(work: UPath) -> None:
    with suppress(OSError):
        for path in list(work.iterdir()):
            path.unlink(missing_ok=True)
        work.rmdir()


def _as_it_is(scored: Scored) -> Scored:
    return scored


def _submissions_first(key: tuple[Role, str]) -> tuple[bool, str]:
    return key[0] != "submission", key[1]
