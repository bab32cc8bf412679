"""Step 17 of Palkovskii and Belov 2014: the clusters of a pair, with the truth laid over them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dejalu.annotation import Annotation
from dejalu.arrays.kernels import Ints, Table
from dejalu.methods.palkovskii.analysis import sentence_clusters
from dejalu.methods.palkovskii.detector import Alignment
from dejalu.methods.palkovskii.ngrams import Kind

_MARKERS = (
    ("Word pairs", (Kind.DELETION,), "tab:olive", "."),
    ("Stop and frequent words", (Kind.STOP_WORD, Kind.FREQUENT_WORD), "tab:green", "+"),
    ("Contextual and skipping", (Kind.CONTEXTUAL, Kind.SURROUNDING, Kind.ODD_EVEN), "orange", "."),
    ("Regular", (Kind.REGULAR,), "tab:red", "."),
    ("Named entities", (Kind.NAMED_ENTITY,), "tab:blue", "x"),
)
_MOST_DRAWN = 20_000  # of one kind; more would only cover each other


def cluster_plot(alignment: Alignment, truth: Iterable[Annotation] = ()) -> Figure:
    """The axes count words, as the ellipse does."""
    evidence, preset = alignment.evidence, getattr(alignment.parameters, alignment.preset)
    (whole,) = evidence.pairs
    origin = np.array([whole["start"], whole["source_start"]])
    sides = [
        evidence.tokens.words.table["start"][whole[f"{side}start"] : whole[f"{side}end"]]
        for side in ("", "source_")
    ]

    def in_words(annotations: Iterable[Annotation]) -> Ints:
        spans = np.array([(*a[1:3], *a[4:6]) for a in annotations], int).reshape(-1, 2, 2)
        return np.hstack([starts.searchsorted(spans[:, at]) for at, starts in enumerate(sides)])

    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.subplots()
    handles: list[Any] = []
    for label, kinds, colour, marker in _MARKERS:
        points = _thinned(evidence.points[np.isin(evidence.points["kind"], kinds)])
        x, y = points["start"] - origin[0], points["source_start"] - origin[1]
        handles += axes.plot(x, y, marker, color=colour, markersize=4, label=label, rasterized=True)

    alike = _thinned(sentence_clusters(evidence, preset))
    edges = [alike[edge] for edge in ("start", "end", "source_start", "source_end")]
    sentences, found = np.column_stack(edges) - origin.repeat(2), in_words(alignment.passages)
    handles.append(_outline(axes, sentences, "Similar sentences", "grey", 0.8, "-"))
    handles.append(_outline(axes, found, "Detected", "black", 1.5, "-"))
    if len(cases := in_words(truth)):
        handles.append(_outline(axes, cases, "Truth", "red", 1.5, "--"))
    if len(found):
        x, y = found[0].reshape(2, 2).mean(axis=1)
        size = 2 * preset.along, 2 * preset.across
        ellipse = patches.Ellipse((x, y), *size, angle=preset.angle, color="purple", alpha=0.25)
        ellipse.set_label("The ellipse")
        handles.append(axes.add_patch(ellipse))

    axes.set_xlim(0, max(len(sides[0]), 1))
    axes.set_ylim(0, max(len(sides[1]), 1))
    axes.set(xlabel="Words into the document", ylabel="Words into the source")
    axes.set_title(f"Shared n-grams and clusters, by the preset “{alignment.preset}”")
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    return figure


def _thinned(rows: Table) -> Table:
    return rows[:: len(rows) // _MOST_DRAWN + 1]


def _outline(axes: Axes, boxes: Ints, label: str, colour: str, width: float, dashes: str) -> Line2D:
    """Draw the boxes, and return their entry for the legend."""
    style: dict[str, Any] = {"linewidth": width, "linestyle": dashes}
    shapes = [patches.Rectangle((x, y), right - x, top - y) for x, right, y, top in boxes.tolist()]
    axes.add_collection(
        PatchCollection(shapes, facecolor="none", edgecolor=colour, zorder=3, **style)
    )
    return Line2D([], [], color=colour, label=label, **style)
