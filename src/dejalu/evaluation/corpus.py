"""Scores a run against a corpus in PAN's layout, as a whole and by folder."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from dejalu.errors import DejaluError
from dejalu.evaluation import pan
from dejalu.evaluation.measures import Annotation, Evaluation, evaluate

OVERALL = "overall"


def evaluate_run(truth: Path, run: Path, listed_only: bool) -> dict[str, Evaluation]:
    """A pair is listed if it has a truth file. Detections elsewhere only count in `OVERALL`."""
    files = pan.read_pair_files(truth, pan.CASE) if truth.is_dir() else []
    if not files:
        raise DejaluError(f"{truth} is not a folder that holds PAN XML files")
    folder_of = {file.name: file.folder for file in files}
    folder_of |= {pan.pair_name(a.pair): file.folder for file in files for a in file.annotations}

    def by_folder(annotations: Iterable[Annotation]) -> dict[str | None, list[Annotation]]:
        filed = defaultdict(list)
        for annotation in annotations:
            filed[folder_of.get(pan.pair_name(annotation.pair))].append(_by_file_name(annotation))
        return filed

    cases = by_folder(annotation for file in files for annotation in file.annotations)
    detections = by_folder(read_detections(run))
    if listed_only:
        detections.pop(None, None)
    folders = sorted(set(folder_of.values()) - {"."})
    scores = {folder: evaluate(cases[folder], detections[folder]) for folder in folders}
    return scores | {OVERALL: evaluate(_all(cases.values()), _all(detections.values()))}


def read_detections(run: Path) -> list[Annotation]:
    """From a folder of PAN XML, or from the JSON of `dejalu check`."""
    if run.is_dir():
        files = pan.read_pair_files(run, pan.CASE)
        if not files:
            raise DejaluError(f"{run} holds no PAN XML files")
        return _all([file.annotations for file in files])
    try:
        return [
            Annotation(
                document["id"],
                m["start"],
                m["end"],
                m["source"],
                m["source_start"],
                m["source_end"],
            )
            for document in json.loads(run.read_bytes())["documents"]
            for m in document["matches"]
            if m["source"] is not None
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise DejaluError(f"{run} is not the JSON that dejalu check writes") from error


def _by_file_name(annotation: Annotation) -> Annotation:
    """PAN names a document without its folder, where an id may have one."""
    document, source = (PurePosixPath(name).name for name in annotation.pair)
    return annotation._replace(document=document, source=source)


def _all(groups: Collection[list[Annotation]]) -> list[Annotation]:
    return [annotation for group in groups for annotation in group]
