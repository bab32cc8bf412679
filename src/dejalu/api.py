"""The Python interface."""

from os import PathLike
from pathlib import Path

from dejalu.checking import check_documents
from dejalu.progress import Progress, silent
from dejalu.reading.inputs import Inputs, read_inputs
from dejalu.report.files import write_whole
from dejalu.report.json import render_json
from dejalu.result import Findings


class Result(Findings):
    """What a check found. It writes the same files as the command line."""

    def to_json(self) -> str:
        return render_json(self)

    def write_json(self, path: str | PathLike[str]) -> None:
        write_whole(Path(path), self.to_json())

    def write_report(self, path: str | PathLike[str]) -> None:
        from dejalu.report.html import render_html

        write_whole(Path(path), render_html(self))


def check(
    submissions: Inputs,
    against: Inputs = (),
    *,
    sources_only: bool = False,
    fast: bool = False,
    progress: Progress = silent,
) -> Result:
    """Find the passages of each submission that are also in a source or in another submission.

    Args:
        submissions: A file or folder, several of them, or a mapping from names to texts.
        against: The sources, in the same forms.
        sources_only: Do not compare the submissions with each other.
        fast: Compare wording only. For now that is all that a check does.
        progress: Called with a stage's name, the items done and the items in all.

    Raises:
        DejaluError: No submission was found. Files that cannot be read are in `Result.skipped`.
    """
    documents, skipped = read_inputs(submissions, against, progress)
    return Result(**vars(check_documents(documents, skipped, sources_only, progress)))
