"""The truth files of PAN 2016's author diarization task."""

import json
from pathlib import Path

from dejalu.annotation import Annotation
from dejalu.document import Span
from dejalu.errors import DejaluError
from dejalu.evaluation.pan import PairFile


def read_truth_files(root: Path) -> list[PairFile]:
    """Every `NAME.truth` below `root`, each about the document `NAME.txt`."""
    files = []
    for path in sorted(root.rglob("*.truth")):
        document, folder = f"{path.stem}.txt", path.parent.relative_to(root).as_posix()
        cases = [Annotation(document, *span) for span in read_other_hands(path)]
        files.append(PairFile(folder, path.stem, cases, document))
    return files


def read_other_hands(path: Path) -> list[Span]:
    """The passages that are not by the main author, who is the one with the most text."""
    try:
        authors = [
            [(int(part["from"]), int(part["to"]) + 1) for part in parts]  # `to` is inclusive
            for parts in json.loads(path.read_bytes())["authors"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise DejaluError(f"{path} is not a PAN 2016 truth file") from error
    if any(not 0 <= start <= end for spans in authors for start, end in spans):
        raise DejaluError(f"{path} has a passage that ends before it starts")
    authors.sort(key=lambda spans: sum(end - start for start, end in spans))
    return sorted(span for spans in authors[:-1] for span in spans)
