"""Runs the peers on given pairs. Install Debian's `similarity-tester` and PyPI's `text-matcher`."""

import contextlib
import io
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import Corpus
from dejalu.annotation import Annotation

YARDSTICK = "sim_text -n -T -S -r 5 susp/* / src/*"

_SIM_WORD = re.compile(r"(?:[A-Za-z0-9]|[^\x00-\x7f])+")
_SIM_RUN = re.compile(r"^a: line (\d+)-(\d+)\s*\|b: line (\d+)-(\d+)", re.MULTILINE)


def sim_text(corpus: Corpus, scratch: Path) -> Iterator[Annotation]:
    """sim_text reports lines, so it is given one word a line, with its defaults."""
    for pair in corpus.folders:
        spans = []
        for name, file in zip(pair, "ab", strict=True):
            words = list(_SIM_WORD.finditer(corpus.texts[name]))
            (scratch / file).write_text("\n".join(word[0] for word in words), encoding="utf-8")
            spans.append([word.span() for word in words])
        command = ["sim_text", "-n", "-T", "-S", "a", "/", "b"]
        output = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=True)
        for run in _SIM_RUN.finditer(output.stdout):
            first, last, source_first, source_last = (int(line) - 1 for line in run.groups())
            own = spans[0][first][0], spans[0][last][1]
            other = spans[1][source_first][0], spans[1][source_last][1]
            yield Annotation(pair[0], *own, pair[1], *other)


def text_matcher(corpus: Corpus, scratch: Path) -> Iterator[Annotation]:
    """With the defaults of its command line. It needs NLTK's `stopwords`."""
    from text_matcher.matcher import Matcher, Text

    for document, source in corpus.folders:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(IndexError):
            texts = (Text(corpus.texts[name], name) for name in (document, source))
            _, own, other = Matcher(*texts, threshold=3, cutoff=5, ngramSize=3).match()
            for own_span, other_span in zip(own, other, strict=False):
                yield Annotation(document, *own_span, source, *other_span)
