"""Generated inputs for every command, all made from one class of essays."""

import json
import random
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from benchmarks.dumps import WRITERS
from benchmarks.everywhere import Essay, texts, write_class
from dejalu.annotation import Annotation
from dejalu.evaluation import pan

DUMPS = ".jsonl", ".parquet", ".tar.gz", ".xml.bz2"
_EACH = 10  # records of a dump, pairs to align, cases in a book and edits, for each essay
_PARALLEL, _DICTIONARY = 500, 20_000  # lines


def write_inputs(folder: Path, size: int) -> None:
    write_class(folder, "en", "txt", size)
    write_class(folder / "pdf", "en", "pdf", size)
    essays, sources = texts("en", size)
    others = texts("en", _EACH * size, seed=1)[0]
    records = [(f"r{n}", "\n\n".join(e)) for n, e in enumerate([*sources, *others[len(sources) :]])]
    for suffix in DUMPS:
        WRITERS[suffix](folder / f"dump{suffix}", records[::-1])
    _write_pairs(folder, essays, sources)
    _write_book_cases(folder, _EACH * size)
    _write_translations(folder, essays)
    _write_edits(folder, others)


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _sentences(essays: Iterable[Essay]) -> list[str]:
    return [part for paragraph in chain(*essays) for part in paragraph.split(". ")]


def _write_pairs(folder: Path, essays: list[Essay], sources: list[Essay]) -> None:
    """In PAN's layout: each essay with the source that it copies, and with those that follow it."""
    (folder / "truth").mkdir()
    wholes, pairs = ["\n\n".join(source) for source in sources], []
    for number, essay in enumerate(essays):
        copy, start = essay[2], "\n\n".join(essay).index(essay[2])
        first = next(n for n, source in enumerate(sources) if copy in source)
        for other in range(first, first + min(_EACH, len(sources))):
            pair = f"c{number}.txt", f"s{other % len(sources)}.txt"
            at = wholes[other % len(sources)].find(copy)
            case = Annotation(pair[0], start, start + len(copy), pair[1], at, at + len(copy))
            xml = pan.pair_xml(pair[0], [case] if at >= 0 else [], pan.CASE)
            (folder / "truth" / f"{pan.pair_name(pair)}.xml").write_bytes(xml)
            pairs.append(" ".join(pair))
    _write_lines(folder / "pairs", pairs)


def _write_book_cases(folder: Path, count: int) -> None:
    """Many cases in one pair of documents, each detected a little late."""
    for name, feature, late in (("book-truth", pan.CASE, 0), ("book-run", pan.DETECTION, 50)):
        starts = range(0, 500 * count, 500)
        marked = (Annotation("a.txt", s + late, s + 300, "b.txt", s, s + 300) for s in starts)
        (folder / name).mkdir()
        (folder / name / "a-b.xml").write_bytes(pan.pair_xml("a.txt", marked, feature))


def _write_translations(folder: Path, essays: list[Essay]) -> None:
    """A word's translation is the French word of the same rank."""
    import wordfreq

    ranked = (wordfreq.top_n_list(language, _DICTIONARY) for language in ("en", "fr"))
    dictionary = dict(zip(*ranked, strict=True))
    _write_lines(folder / "en-fr.tsv", map("\t".join, dictionary.items()))

    def translated(text: str) -> str:
        return " ".join(dictionary.get(word, word) for word in text.lower().split())

    (folder / "french").mkdir()
    for number, essay in enumerate(essays):
        _write_lines(folder / "french" / f"f{number}.txt", map(translated, essay))
    lines = _sentences(essays)[: max(len(essays), 2)]  # a margin needs a rival
    parallel = _sentences(texts("en", _PARALLEL // 20, seed=2)[0])[:_PARALLEL]
    for name, some in (("lines", lines), ("parallel", parallel)):
        _write_lines(folder / f"{name}.en", some)
        _write_lines(folder / f"{name}.fr", map(translated, some))
    _write_lines(folder / "shortened.en", (" ".join(line.split()[3:]) for line in lines))


def _write_edits(folder: Path, pages: list[Essay]) -> None:
    """Each edit replaces one sentence of its page."""
    rng, edits = random.Random(0), []
    for number, page in enumerate(pages):
        old, new = "\n\n".join(page), rng.choice(_sentences([pages[number - 1]]))
        edit = {
            "id": str(number),
            "title": " ".join(old.split()[:2]),
            "editor": f"192.0.2.{number % 256}" if number % 3 else f"Editor {number}",
            "comment": new[:30],
            "old_text": old,
            "new_text": old.replace(rng.choice(_sentences([page])), new),
        }
        edits.append(json.dumps(edit))
    _write_lines(folder / "edits.jsonl", edits)
    _write_lines(folder / "few-edits.jsonl", edits[::_EACH])
