"""The Python interface."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING

from dejalu.checking import check_documents
from dejalu.document import Role
from dejalu.errors import DejaluError
from dejalu.progress import Progress, silent
from dejalu.reading.inputs import Inputs, as_list, read_inputs, read_or_stream
from dejalu.reading.listing import Location
from dejalu.report.files import file_names, make_folder, require_writable
from dejalu.report.json import render_json
from dejalu.result import Findings
from dejalu.settings import DEFAULT_MODEL, Settings
from dejalu.storage.disk import write_whole

if TYPE_CHECKING:
    from distributed import Client

    from dejalu.cluster.parquet import Summary
    from dejalu.library.managing import Library
    from dejalu.report.clusters import Occurrence


@dataclass
class Result(Findings):
    """What a check found. It writes the same files as the command line."""

    named: tuple[Path, ...] = field(default=(), repr=False)  # never written over

    def anonymised(self) -> "Result":
        """The same, with labels for students' files and their names blacked out in the texts."""
        from dejalu.report.sharing import anonymised

        return Result(**vars(anonymised(self)))

    def to_json(self) -> str:
        return render_json(self)

    def write_json(self, path: Location) -> None:
        self._write(path, self.to_json())

    def write_csv(self, path: Location) -> None:
        from dejalu.report.csv import render_csv

        self._write(path, render_csv(self))

    def clusters(self) -> "list[list[Occurrence]]":
        """Each passage that was found, as the list of its occurrences. Both go earliest first."""
        from dejalu.report.clusters import find_clusters

        return find_clusters(self)

    def write_clusters(self, path: Location) -> None:
        """A row for each occurrence, as JSON Lines or CSV: the name ends in .jsonl or .csv."""
        from dejalu.report.clusters import renderer_for

        self._write(path, renderer_for(Path(path))(self.clusters()))

    def write_report(self, path: Location, submission: str | None = None) -> None:
        """With the id of a `submission`, the report is about it alone, and names no classmate."""
        from dejalu.report.html import render_html
        from dejalu.report.sharing import about_each

        alone = submission is not None
        findings = self if submission is None else next(about_each(self, [submission]))
        self._write(path, render_html(findings, alone))

    def write_reports(self, folder: Location, progress: Progress = silent) -> dict[str, Path]:
        """Write a report about each submission alone. Returns their paths, by id."""
        from dejalu.report.html import render_html
        from dejalu.report.sharing import about_each

        names = file_names(document.id for document in self.documents)
        paths = {id: Path(folder, f"{name}.html") for id, name in names.items()}
        make_folder(Path(folder))
        for path in paths.values():
            require_writable(path, [*self.named, Path(folder)])
        for done, (id, alone) in enumerate(zip(paths, about_each(self, paths), strict=True), 1):
            write_whole(paths[id], render_html(alone, True))
            progress("Writing reports", done, len(paths))
        return paths

    def _write(self, path: Location, text: str | Iterable[bytes]) -> None:
        require_writable(Path(path), self.named)
        write_whole(Path(path), text)

    def _repr_html_(self) -> str:
        from dejalu.report.html import render_table

        return render_table(self)


def check(
    submissions: Inputs,
    against: Inputs = (),
    *,
    library: "Library | Location | None" = None,
    template: Inputs = (),
    own: Inputs = (),
    metadata: Location | None = None,
    sources_only: bool = False,
    min_words: int = 0,
    ignore: str | Iterable[str] = (),
    count_quotations: bool = False,
    style: bool = False,
    fast: bool = False,
    model: Location = DEFAULT_MODEL,
    client: "Client | None" = None,
    work: Location | None = None,
    progress: Progress = silent,
) -> Result:
    """Find the passages of each submission that are also in a source or in another submission.

    Args:
        submissions: A file, folder or ZIP, several of them, or a mapping from names to texts.
        against: The sources, in the same forms.
        library: A library to compare with too, or its folder. `Library.add` stores the result.
        template: The assignment's prompt or form. Its words are taken out of every document.
        own: The authors' own earlier work. It is shown but not counted.
        metadata: A CSV file that gives inputs an author, team, date, series, title or url.
        sources_only: Do not compare the submissions with each other.
        min_words: Leave out matches of fewer words than this.
        ignore: Sources whose matches are left out, by id. Wildcards work.
        count_quotations: Count words that are quoted and cited, too.
        style: Also flag passages in another style than the rest. The scores do not change.
        fast: Compare wording only. That needs no model, and misses translation and rewording.
        model: The sentence encoder: a name on Hugging Face, or a local folder.
        client: Run on the cluster of this Dask client. Inputs may then be addresses for fsspec.
        work: With `client`, a folder that the workers share, where a run keeps its progress.
        progress: Called with a stage's name, the items done and the items in all.

    Raises:
        DejaluError: The check cannot be done as asked. A file that cannot be read is no such
            case: it is listed in `Result.skipped`.
    """
    settings = _settings(sources_only, min_words, ignore, count_quotations, style, fast, model)
    roles = _roles(submissions, against, own, template)
    named = [*_named_paths(roles), *([Path(metadata)] if metadata else [])]
    if client is not None:
        from dejalu.cluster.checking import Request, check_on_cluster

        if library is not None:
            raise DejaluError("a library cannot be used on a cluster; name its files as sources")
        findings = check_on_cluster(Request(client, roles, metadata, settings, work, progress))
        return Result(**vars(findings), named=tuple(named))
    if work is not None:
        raise DejaluError("work is for a cluster, and needs a client")
    if library is not None:
        from dejalu.library.managing import Library

        library = library if isinstance(library, Library) else Library(library)
        library.database.require()
        named.append(library.database.folder)
    if settings.model is not None:
        from dejalu.meaning.store import preload

        preload(settings.model)
    documents, skipped, stream = read_or_stream(roles, metadata, progress, may_stream=True)
    findings = check_documents(
        documents, skipped, settings, progress, library=library, stream=stream
    )
    return Result(**vars(findings), named=tuple(named))


def check_to_parquet(
    submissions: Inputs,
    against: Inputs = (),
    *,
    client: "Client",
    folder: Location,
    template: Inputs = (),
    own: Inputs = (),
    metadata: Location | None = None,
    sources_only: bool = False,
    min_words: int = 0,
    ignore: str | Iterable[str] = (),
    count_quotations: bool = False,
    style: bool = False,
    fast: bool = False,
    model: Location = DEFAULT_MODEL,
    work: Location | None = None,
    progress: Progress = silent,
) -> "Summary":
    """`check` on a cluster, whose workers write the result into a folder that they share.

    No text and no match comes to the client. `work` is in `folder` unless it is given.
    """
    from dejalu.cluster.checking import Request
    from dejalu.cluster.parquet import write_result

    settings = _settings(sources_only, min_words, ignore, count_quotations, style, fast, model)
    roles = _roles(submissions, against, own, template)
    return write_result(Request(client, roles, metadata, settings, work, progress), folder)


def check_style(submissions: Inputs, *, progress: Progress = silent) -> Result:
    """Find the passages whose style differs from the rest of their document, with no source.

    Each gets a `style-change` flag. Nothing is compared, so there are no matches and no scores.

    Args:
        submissions: A file, folder or ZIP, several of them, or a mapping from names to texts.
        progress: Called with a stage's name, the items done and the items in all.
    """
    from dejalu.style.stage import style_alone

    roles = _roles(submissions)
    documents, skipped = read_inputs(roles, None, progress)
    return Result(
        **vars(style_alone(documents, skipped, progress)), named=tuple(_named_paths(roles))
    )


def _settings(
    sources_only: bool,
    min_words: int,
    ignore: str | Iterable[str],
    count_quotations: bool,
    style: bool,
    fast: bool,
    model: Location,
) -> Settings:
    patterns = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    encoder = None if fast else fspath(model)
    return Settings(sources_only, min_words, patterns, count_quotations, encoder, style)


def _roles(*given: Inputs) -> dict[Role, Inputs]:
    """Each as named texts or as a list, since it may be possible to go through it only once."""
    roles: tuple[Role, ...] = "submission", "source", "own", "template"
    return {
        role: inputs if isinstance(inputs, Mapping) else as_list(inputs)
        for role, inputs in zip(roles, given, strict=False)
    }


def _named_paths(roles: dict[Role, Inputs]) -> list[Path]:
    lists = (inputs for inputs in roles.values() if not isinstance(inputs, Mapping))
    return [Path(path).absolute() for paths in lists for path in as_list(paths)]
