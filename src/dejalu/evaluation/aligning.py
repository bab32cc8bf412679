"""PAN's text alignment task: the pairs are given, so there is no search."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dejalu.annotation import Annotation, Pair
from dejalu.document import Content, Described, Role, Skipped
from dejalu.errors import DejaluError
from dejalu.evaluation import pan
from dejalu.progress import Progress, silent
from dejalu.reading.archives import Address, Opener
from dejalu.reading.listing import File
from dejalu.reading.loading import load
from dejalu.text.locating import Located, locate
from dejalu.text.tampering import visible_text
from dejalu.text.words import split_words
from dejalu.wording.alignment import align_all, whole_texts
from dejalu.wording.model import Model, shipped_model

# Given pairs of names, and the documents and the sources by name.
Aligner = Callable[[Sequence[Pair], Mapping[str, str], Mapping[str, str]], Iterable[Annotation]]


class Corpus(NamedTuple):
    pairs: list[Pair]  # those whose two files could be read
    documents: dict[str, str]
    sources: dict[str, str]
    skipped: list[Skipped]


def align_pairs(
    pairs: Sequence[Pair],
    documents: Mapping[str, str],
    sources: Mapping[str, str],
    model: Model,
    encoder: str | None,
    progress: Progress = silent,
) -> dict[Annotation, Located]:
    """The passages in pairs of named texts. With no `encoder`, by wording alone."""
    names, texts = [*documents, *sources], [*documents.values(), *sources.values()]
    numbers = (
        {name: number for number, name in enumerate(documents)},
        {name: number for number, name in enumerate(sources, len(documents))},
    )
    sides = [np.array([numbers[side][pair[side]] for pair in pairs], np.int64) for side in (0, 1)]
    words = split_words(texts, progress)
    passages = align_all(texts, words, whole_texts(words, *sides), model, progress)
    if encoder is not None:
        from dejalu.meaning.stage import MeaningStage

        meaning = MeaningStage.of(texts, words, encoder, progress=progress)
        passages = meaning.in_pairs(sides[0], sides[1], passages).passages
    return {
        Annotation(names[at.text], at.start, at.end, names[at.source], *at[4:6]): at
        for at in locate(texts, words, passages)
    }


def shipped_aligner(encoder: str | None, progress: Progress) -> Aligner:
    return partial(align_pairs, model=shipped_model(), encoder=encoder, progress=progress)


def read_texts(
    folder: Path, names: Sequence[str], role: Role, progress: Progress = silent
) -> tuple[dict[str, str], list[Skipped]]:
    texts, skipped = {}, []
    files = [File((name,), 0, name, Address(folder / name)) for name in names]
    for done, (name, loaded) in enumerate(zip(names, load(files, Opener()), strict=True), 1):
        content = loaded.content if isinstance(loaded, Described) else loaded
        if isinstance(content, Content):
            texts[name] = visible_text(content, all_of_it=False)
        else:
            reason = loaded if isinstance(loaded, str) else "it holds several documents"
            skipped.append(Skipped(name, role, reason))
        progress(f"Reading {role}s", done, len(names))
    return texts, skipped


def read_corpus(pairs: Sequence[Pair], src: Path, susp: Path, progress: Progress) -> Corpus:
    for folder in (src, susp):
        if not folder.is_dir():
            raise DejaluError(f"{folder}: no such folder")
    documents, skipped = read_texts(susp, sorted({a for a, _ in pairs}), "submission", progress)
    sources, more_skipped = read_texts(src, sorted({b for _, b in pairs}), "source", progress)
    readable = [pair for pair in pairs if pair[0] in documents and pair[1] in sources]
    return Corpus(readable, documents, sources, skipped + more_skipped)


def align_corpus(
    pairs_file: Path, src: Path, susp: Path, out: Path, aligner: Aligner, progress: Progress
) -> tuple[int, list[Skipped]]:
    """Write an XML file for each readable pair. Returns their number, and the files not read."""
    pairs = pan.read_pairs(pairs_file)
    if len(set(map(pan.pair_name, pairs))) < len(pairs):
        raise DejaluError(f"{pairs_file}: two pairs would be written to the same XML file")
    if out.exists() and not out.is_dir():
        raise DejaluError(f"cannot write into {out}: it is not a folder")
    files = {pair: out / f"{pan.pair_name(pair)}.xml" for pair in pairs}
    # The truth of a pair has the same file name as its detections.
    if truth := next(filter(pan.holds_cases, files.values()), None):
        raise DejaluError(f"will not write over {truth}: it is a truth file; name another folder")
    corpus = read_corpus(pairs, src, susp, progress)
    out.mkdir(parents=True, exist_ok=True)
    found: dict[Pair, list[Annotation]] = {pair: [] for pair in corpus.pairs}
    for annotation in aligner(corpus.pairs, corpus.documents, corpus.sources):
        found[annotation.pair].append(annotation)
    for pair, annotations in found.items():
        files[pair].write_bytes(pan.pair_xml(pair[0], annotations))
    return len(found), corpus.skipped
