"""`dejalu evaluate cross-language`."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from dejalu.cli.options import Output, Paths
from dejalu.cli.outputs import require_outputs, write_figures
from dejalu.cli.tables import print_figures
from dejalu.settings import DEFAULT_MODEL

_Several = Parameter(consume_multiple=1)


def cross_language(
    files: list[Path],
    /,
    *,
    parallel: Paths = None,
    comparable: Paths = None,
    dictionary: Paths = None,
    translator: str | None = None,
    document_ids: Paths = None,
    methods: Annotated[list[str] | None, _Several] = None,
    levels: Annotated[list[Literal["chunk", "sentence", "document"]] | None, _Several] = None,
    threshold: float | None = None,
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0,
    model: str = DEFAULT_MODEL,
    json: Output = None,
) -> None:
    """Score cross-language methods by the protocol of Ferrero et al. 2017.

    Each unit is compared with its translation and 999 others, in ten folds.

    Args:
        files: Line-aligned files to test on, named for corpus and language: news.en news.fr.
        parallel: Line-aligned sentences to learn from, named likewise.
        comparable: Aligned documents for cl-esa and cl-lsi, one on each line, named likewise.
        dictionary: Files with a word, a tab and a translation on each line, named like en-fr.tsv.
        translator: For t-ma, a command that translates lines from {source} to {target}.
        document_ids: For each corpus, a file that names each line's document; else 15 make one.
        methods: Names as in dejalu similarity. The default is all that have the files they need.
        levels: The default is all three. The shortest fifth of the lines stand in for chunks.
        threshold: Use this threshold, not the best.
        seed: For drawing the 999 others.
        model: The sentence encoder: a name on Hugging Face, or a local folder.
        json: Write the figures as JSON to this file, or to standard output with -.
    """
    from dejalu.cli.console import console, showing_progress
    from dejalu.evaluation.cross_language.corpora import LEVELS, read_corpora
    from dejalu.evaluation.cross_language.resources import read_resources
    from dejalu.evaluation.cross_language.study import directions_of, run_study
    from dejalu.evaluation.cross_language.tables import paper_tables
    from dejalu.methods.cross_language.tma import Program
    from dejalu.methods.encoder import EncoderCosine
    from dejalu.report.terminal import one_line

    ids, training = document_ids or [], (parallel or [], comparable or [], dictionary or [])
    require_outputs([json], [path for paths in (files, ids, *training) for path in paths])
    corpora = read_corpora(files, ids)
    program = None if translator is None else Program.of(translator)
    encoder = cache(lambda: EncoderCosine(model))
    resources = read_resources(directions_of(corpora), encoder, *training, translator=program)
    with showing_progress() as progress:
        results = run_study(
            corpora,
            resources,
            methods or (),
            levels or LEVELS,
            seed=seed,
            threshold=threshold,
            progress=progress,
        )
    tables = list(paper_tables(results))
    figures = {"results": list(map(asdict, results)), "tables": [t._asdict() for t in tables]}
    if not write_figures(json, figures):
        for title, headings, rows in tables:
            console().print(one_line(title))
            print_figures(headings, rows)
