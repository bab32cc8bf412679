"""Runs the two stages on the texts of a check, by the rules of which may match which."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from dejalu.arrays.boxes import NO_BOXES, where
from dejalu.arrays.frames import pair_keys
from dejalu.arrays.kernels import Ints, Mask, Table, joined
from dejalu.meaning.weights import Weights
from dejalu.pipeline.collusion import GROUP_LIMIT, from_one_side
from dejalu.pipeline.roster import Roster
from dejalu.preparation.preparing import Prepared
from dejalu.progress import Progress, silent
from dejalu.settings import Settings
from dejalu.text.passages import NO_PASSAGES, Found
from dejalu.text.words import Words
from dejalu.wording.alignment import align_all
from dejalu.wording.candidates import SOURCE_CROWDING, Crowding, find_clusters, regions_around
from dejalu.wording.circles import across_circles, class_leads
from dejalu.wording.index import build_index
from dejalu.wording.model import Model
from dejalu.wording.schemes import SCHEMES
from dejalu.wording.trials import excerpt_places, excerpts_at, failures, trial_regions

if TYPE_CHECKING:
    from dejalu.meaning.stage import MeaningStage, Rules

# Those who share a crowded passage are aligned with a few of their number, not with each other.
_CLASS_CROWDING = Crowding(limit=GROUP_LIMIT, kept=3)
# Classmates answer one question from the same lessons, and a class makes very many pairs.
_CLASS_DOUBT = 10

_Judge = TypeVar("_Judge", Model, "MeaningStage")


class Leads(NamedTuple):
    """What a search elsewhere found, as boxes of words."""

    wording: Table = NO_BOXES
    meaning: Table = NO_BOXES


def crowding_for(in_class: bool) -> Crowding:
    """`in_class` is for submissions among themselves, here and wherever it stands."""
    return _CLASS_CROWDING if in_class else SOURCE_CROWDING


def model_for(model: _Judge, in_class: bool) -> _Judge:
    return model.doubting(_CLASS_DOUBT) if in_class else model


@dataclass(frozen=True)
class Comparison:
    """The submissions come first, then the sources, then any documents that `leads` lead to."""

    texts: Sequence[Prepared]
    words: Words
    settings: Settings
    model: Model
    weights: Weights | None
    progress: Progress
    leads: Leads = field(default_factory=Leads)
    sources_are_led_to: bool = False  # by `leads` too, so that they need no search

    @cached_property
    def roster(self) -> Roster:
        return Roster([prepared.document for prepared in self.texts], self.settings)

    @cached_property
    def meaning(self) -> "MeaningStage | None":
        if self.settings.model is None:
            return None
        from dejalu.meaning.stage import MeaningStage

        model = self.settings.model
        return MeaningStage.of(self._visible, self.words, model, self.weights, self.progress)

    @property
    def signature(self) -> str:
        if self.meaning is None:
            return f"stages:wording|model:{self.model.digest}"
        return f"stages:wording+meaning|model:{self.model.digest}|{self.meaning.signature}"

    def in_sources(self) -> Found:
        roster = self.roster
        sought = range(0) if self.sources_are_led_to else roster.sources
        wording = self.wording(joined(self._clusters(sought, False), self.leads.wording), False)
        if self.meaning is None:
            return Found(wording)
        sides = roster.submissions, sought, roster.series
        return self.meaning.search(*sides, wording, self.rules(), self.leads.meaning)

    def sources_that_match(self) -> Ints:
        """Counted from the first text after the submissions. Most leads come to nothing, so trying
        them in batches leaves few documents to hold in memory."""
        found = replace(self, progress=silent).in_sources().passages["source_start"]
        return np.unique(self.words.owners(found)) - len(self.roster.submissions)

    def in_class(self) -> Found:
        classmates, circles = self.roster.classmates, self.roster.circles
        if len(classmates) < 2:
            return Found(NO_PASSAGES)
        wording = self.wording(self._clusters(classmates, True), True)
        if self.meaning is None:
            return Found(wording)
        meaning = model_for(self.meaning, True)
        return meaning.search(classmates, classmates, circles, wording, self.rules())

    def wording(self, clusters: Table, in_class: bool) -> Table:
        """The passages that clusters lead to."""
        model = model_for(self.model, in_class)
        regions = regions_around(self.words, clusters)
        regions = where(regions, self._each(self.roster.may_match, regions))
        passages = align_all(self._visible, self.words, regions, model, self.progress)
        passages = self._after_trials(passages, clusters, model)
        return from_one_side(self.words, passages) if in_class else passages

    def rules(self) -> "Rules":
        from dejalu.meaning.stage import Rules

        tests = self.roster.may_match, self.roster.counts
        return Rules(*(partial(self._each, test) for test in tests))

    @cached_property
    def _visible(self) -> list[str]:
        return [prepared.text for prepared in self.texts]

    def _each(self, test: Callable[[int, int], bool], boxes: Table) -> Mask:
        pairs = (self.words.owners(boxes[side]).tolist() for side in ("start", "source_start"))
        return np.array(list(map(test, *pairs)), bool)

    def _clusters(self, others: range, in_class: bool) -> Table:
        words, roster, found = self.words, self.roster, [NO_BOXES]
        circles = roster.circles if in_class else roster.series
        choose = self._class_leads if in_class else None
        for scheme in SCHEMES if others else ():
            index = across_circles(
                build_index(words, others, scheme), crowding_for(in_class), circles
            )
            found.append(
                find_clusters(words, roster.submissions, scheme, *index, self.progress, choose)
            )
        return joined(*found)

    def _class_leads(self, clusters: Table) -> Table:
        own, others = (self.words.owners(clusters[side]) for side in ("start", "source_start"))
        circles = self.roster.circles
        return class_leads(self.words, clusters, others, circles[own] != circles[others])

    def _after_trials(self, passages: Table, clusters: Table, model: Model) -> Table:
        words, texts = self.words, self._visible
        pairs = pair_keys(words.bounds, passages)
        clusters = where(clusters, np.isin(pair_keys(words.bounds, clusters), pairs))
        faint = trial_regions(words, clusters)
        excerpts = excerpts_at(texts, excerpt_places(words, faint))

        def fetch(numbers: Ints) -> tuple[list[str], Words]:
            return [texts[number] for number in numbers], words.of_texts(numbers)

        failed = failures(excerpts, faint, words.bounds, fetch, model)
        return where(passages, ~np.isin(pairs, failed))
