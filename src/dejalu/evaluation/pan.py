"""PAN's files: the list of pairs, and XML for each pair or, in PAN-PC, for each document."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename, splitext
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from dejalu.annotation import Annotation, Pair
from dejalu.errors import DejaluError
from dejalu.reading.formats.plain import decode

CASE = "plagiarism"
DETECTION = "detected-plagiarism"
_NAMES_A_CASE = re.compile(rf"""name\s*=\s*["']{CASE}["']""".encode())


@dataclass(frozen=True)
class PairFile:
    """One XML file: the folder it is in, its name without `.xml`, and what it marks in which
    document."""

    folder: str
    name: str
    annotations: list[Annotation]
    document: str
    has_detections: bool = False

    @property
    def covers_document(self) -> bool:
        """Whether it lists the cases from every source, rather than from one."""
        return self.name == splitext(basename(self.document))[0]


def pair_name(pair: Pair) -> str:
    """The name of a pair's XML file, without `.xml`."""
    return "-".join(splitext(basename(name))[0] for name in pair)


def read_pairs(path: Path) -> list[Pair]:
    """Read lines of a suspicious document's name and a source's name."""
    pairs = []
    for number, line in enumerate(decode(path.read_bytes()).splitlines(), 1):
        match line.split():
            case [document, source]:
                pairs.append((document, source))
            case []:
                pass
            case _:
                raise DejaluError(
                    f"{path}, line {number}: expected two file names with a space between them"
                )
    return list(dict.fromkeys(pairs))


def read_pair_files(root: Path) -> list[PairFile]:
    """Read every XML file below `root`, with its cases and detections alike."""
    return [_read_xml(root, path) for path in sorted(root.rglob("*.xml"))]


def read_truth(root: Path) -> list[PairFile]:
    """The XML files below `root`, less those of any run that was written there."""
    files = read_pair_files(root)
    runs = {file.folder for file in files if file.has_detections}
    # A pair with nothing marked looks the same in a run and in the truth, so its folder decides.
    return [
        file
        for file in files
        if not file.has_detections
        and (file.annotations or file.covers_document or file.folder not in runs)
    ]


def holds_cases(path: Path) -> bool:
    return path.is_file() and _NAMES_A_CASE.search(path.read_bytes()) is not None


def _read_xml(root: Path, path: Path) -> PairFile:
    try:
        document = etree.fromstring(path.read_bytes())
        name = str(document.attrib["reference"])
        annotations = [
            _annotation(name, element.attrib)
            for element in document.iter("feature")
            if element.get("name", "").endswith(CASE)
        ]
    except KeyError as error:
        raise DejaluError(f"{path} is not PAN XML: the attribute {error} is missing") from error
    except (etree.XMLSyntaxError, ValueError) as error:
        raise DejaluError(f"{path} is not PAN XML: {error}") from error
    detected = any(element.get("name") == DETECTION for element in document.iter("feature"))
    folder = path.parent.relative_to(root).as_posix()
    return PairFile(folder, path.stem, annotations, name, detected)


def _annotation(document: str, fields: Any) -> Annotation:
    start = int(fields["this_offset"])
    end = start + int(fields["this_length"])
    if not fields.get("source_reference"):
        return Annotation(document, start, end)
    source_start = int(fields["source_offset"])
    source_end = source_start + int(fields["source_length"])
    return Annotation(document, start, end, fields["source_reference"], source_start, source_end)


def pair_xml(document: str, annotations: Iterable[Annotation], feature: str = DETECTION) -> bytes:
    features = "".join(
        f'<feature name="{feature}" this_offset="{a.start}" this_length="{a.end - a.start}"'
        f' source_reference={quoteattr(a.source)} source_offset="{a.source_start}"'
        f' source_length="{a.source_end - a.source_start}"/>\n'
        for a in annotations
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f"<document reference={quoteattr(document)}>\n{features}</document>\n"
    ).encode()
