"""Scores a run against a corpus in PAN's layout, as a whole and by folder."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

from dejalu.annotation import Annotation
from dejalu.errors import DejaluError
from dejalu.evaluation import pan
from dejalu.evaluation.diarization import read_truth_files
from dejalu.evaluation.measures import Evaluation, by_character, evaluate
from dejalu.result import STYLE_CHANGE

_log = logging.getLogger(__name__)

OVERALL = "overall"
_PAN_SOURCE = "source-document"


def evaluate_run(
    truth: Path, run: Path, listed_only: bool, least_typical: bool = False
) -> dict[str, Evaluation]:
    """A pair is listed if it or its document has a truth file. Detections elsewhere only count in
    `OVERALL`."""
    files = _read_truth(truth)
    of_document = {_name(file.document): file.folder for file in files if file.covers_document}
    of_pair = {file.name: file.folder for file in files if not file.covers_document}
    of_pair |= {pan.pair_name(a.pair): file.folder for file in files for a in file.annotations}
    of_any_pair = {_name(file.document): file.folder for file in files}

    def by_folder(annotations: Iterable[Annotation]) -> dict[str | None, list[Annotation]]:
        filed = defaultdict(list)
        for a in map(_by_file_name, annotations):
            folder = of_pair.get(pan.pair_name(a.pair)) if a.source else of_any_pair.get(a.document)
            filed[of_document.get(a.document, folder)].append(a)
        return filed

    cases = by_folder(annotation for file in files for annotation in file.annotations)
    detections = by_folder(read_detections(run, least_typical))
    if detections.keys() == {None}:
        _log.warning("No detection is in a pair or document that %s lists.", truth)
    if listed_only:
        detections.pop(None, None)
    all_cases, all_detections = list(chain(*cases.values())), list(chain(*detections.values()))
    comparable = _comparable(all_cases, all_detections)

    def score(some: list[Annotation], found: list[Annotation], folder: str | None) -> Evaluation:
        some, found = comparable(some), comparable(found)
        documents = (_name(file.document) for file in files if folder in (None, file.folder))
        return replace(evaluate(some, found), characters=by_character(some, found, documents))

    folders = sorted({file.folder for file in files} - {"."})
    scores = {folder: score(cases[folder], detections[folder], folder) for folder in folders}
    return scores | {OVERALL: score(all_cases, all_detections, None)}


def _read_truth(truth: Path) -> list[pan.PairFile]:
    files = [*pan.read_truth(truth), *read_truth_files(truth)]
    # PAN-PC describes each source in an XML file too.
    files = [file for file in files if file.annotations or not file.name.startswith(_PAN_SOURCE)]
    if not files:
        raise DejaluError(
            f"{truth} is not a folder that holds PAN XML or PAN 2016 truth files. "
            "Name the truth first, then the detections"
        )
    for name, uses in Counter(file.name for file in files if file.covers_document).items():
        if uses > 1:
            raise DejaluError(f"{truth} has {uses} truth files for {name}; name one corpus in it")
    return files


def _comparable(
    cases: list[Annotation], detections: list[Annotation]
) -> Callable[[list[Annotation]], list[Annotation]]:
    """Where the truth or the run names no source at all, only the documents' side is scored.
    Where every case names one and the run does too, changes of style are no part of the task."""
    if not all(any(a.source for a in side) for side in (cases, detections) if side):
        return lambda annotations: [a.without_source() for a in annotations]
    if all(case.source for case in cases):
        return lambda annotations: [a for a in annotations if a.source]
    return list


def read_detections(run: Path, least_typical: bool = False) -> list[Annotation]:
    """From a folder of PAN XML, or from the JSON of `dejalu check` or `dejalu style`."""
    if run.is_dir() and not least_typical:
        files = pan.read_pair_files(run)
        if not files:
            raise DejaluError(f"{run} holds no PAN XML files")
        return [annotation for file in files for annotation in file.annotations]
    try:
        documents = json.loads(run.read_bytes())["documents"]
        if least_typical:
            spans = ((d["id"], span) for d in documents for span in d["style"]["least_typical"])
            return [Annotation(id, *span) for id, span in spans]
        return [found for document in documents for found in _detections_in(document)]
    except (ValueError, KeyError, TypeError, IsADirectoryError) as error:
        command = "style" if least_typical else "check or style"
        raise DejaluError(f"{run} is not the JSON that dejalu {command} writes") from error


def _detections_in(document: dict[str, Any]) -> Iterator[Annotation]:
    for match in document["matches"]:
        if match["source"] is not None:
            yield Annotation(document["id"], *(match[field] for field in Annotation._fields[1:]))
    for flag in document.get("flags", ()):
        if flag["kind"] == STYLE_CHANGE:
            yield Annotation(document["id"], flag["start"], flag["end"])


def _by_file_name(annotation: Annotation) -> Annotation:
    return annotation._replace(document=_name(annotation.document), source=_name(annotation.source))


def _name(id: str) -> str:
    """PAN names a document without its folder, where an id may have one."""
    return PurePosixPath(id).name
