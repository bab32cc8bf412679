"""Labelled pairs of texts, held in memory for benchmarks and training."""

import random
import tarfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from dejalu.annotation import Annotation, Pair
from dejalu.evaluation import pan
from dejalu.reading.formats.plain import decode

FOLDS = 5
# The meaning stage was developed on the first, and of PAN it is fitted on no more.
TUNING_FOLDS, HELD_OUT_FOLDS = (0, 1, 2), (3, 4)
PLANTED_SETS = ("translated", "abstracts", "rewritten")
PAN_HONEST = "01-no-plagiarism"
PAN_SUMMARY = "05-summary-obfuscation"


def fold_of(source: str) -> int:
    return zlib.crc32(source.encode()) % FOLDS


@dataclass
class Corpus:
    texts: dict[str, str] = field(default_factory=dict)
    folders: dict[Pair, str] = field(default_factory=dict)  # every pair, and what it is filed under
    cases: dict[Annotation, str] = field(default_factory=dict)  # every case, and its kind

    def only(self, pairs: Iterable[Pair]) -> "Corpus":
        folders = {pair: self.folders[pair] for pair in pairs}
        return Corpus(
            {name: self.texts[name] for pair in folders for name in pair},
            folders,
            {case: kind for case, kind in self.cases.items() if case.pair in folders},
        )

    def in_folder(self, folder: str) -> "Corpus":
        return self.only(pair for pair, filed in self.folders.items() if filed == folder)

    def in_folds(self, *folds: int) -> "Corpus":
        """Pairs that share a source fall in one fold."""
        return self.only(pair for pair in self.folders if fold_of(pair[1]) in folds)

    def renamed(self, prefix: str) -> "Corpus":
        return Corpus(
            {prefix + name: text for name, text in self.texts.items()},
            {(prefix + a, prefix + b): folder for (a, b), folder in self.folders.items()},
            {
                case._replace(document=prefix + case.document, source=prefix + case.source): kind
                for case, kind in self.cases.items()
            },
        )

    def __or__(self, other: "Corpus") -> "Corpus":
        return Corpus(
            self.texts | other.texts, self.folders | other.folders, self.cases | other.cases
        )


def unpack_pan(data: Path, scratch: Path) -> Path:
    with tarfile.open(data / "pan13-train.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
    return scratch / "pan13-train"


def load_pan(root: Path) -> Corpus:
    corpus = Corpus()
    pairs = {pan.pair_name(pair): pair for pair in pan.read_pairs(root / "pairs")}
    for file in pan.read_pair_files(root):
        corpus.folders[pairs[file.name]] = file.folder
        kind = {"02": "verbatim", "05": "summarised"}.get(file.folder[:2], "edited")
        corpus.cases |= dict.fromkeys(file.annotations, kind)
    for side in ("susp", "src"):
        corpus.texts |= {path.name: decode(path.read_bytes()) for path in (root / side).iterdir()}
    return corpus


def with_embedded_sources(corpus: Corpus, seed: int) -> Corpus:
    """PAN's summary pairs, with each source set among two to six other sources of those pairs.

    In PAN a summary's source is a whole file, which gives its ends away.
    """
    summaries = corpus.in_folder(PAN_SUMMARY)
    summarised = {case.source for case in summaries.cases}
    rng = random.Random(seed)
    embedded = Corpus()
    for document, source in summaries.folders:
        # News beside news, so that a change of genre does not mark the ends either.
        others = rng.sample(sorted(summarised - {source}), rng.randint(2, 6))
        joint = rng.choice(["\n\n", "\n\n", "\n", " "])
        split = rng.randint(1, len(others) - 1)
        before = "".join(corpus.texts[name].strip() + joint for name in others[:split])
        after = "".join(joint + corpus.texts[name].strip() for name in others[split:])
        name = f"embedded-{seed}-{len(embedded.folders)}-{source}"
        embedded.texts[document] = corpus.texts[document]
        embedded.texts[name] = before + corpus.texts[source] + after
        embedded.folders[document, name] = "embedded"
        for case, kind in summaries.cases.items():
            if case.pair == (document, source):
                start, end = case.source_start + len(before), case.source_end + len(before)
                embedded.cases[case._replace(source=name, source_start=start, source_end=end)] = (
                    kind
                )
    return embedded
