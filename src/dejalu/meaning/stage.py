"""The meaning stage: search → rough boxes → the encoder, where there is doubt → one merge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dejalu.arrays.boxes import (
    NO_BOXES,
    count_in,
    covered,
    deep_spans,
    flipped,
    held,
    in_order,
    lengths,
    merge,
    where,
    without_overlaps,
)
from dejalu.arrays.kernels import Ints, Mask, Table, joined
from dejalu.meaning.alignment import align_finely, align_roughly, judge_roughly
from dejalu.meaning.evidence import figures_differ, worth
from dejalu.meaning.kinds import across_languages, with_kinds
from dejalu.meaning.links import likely_links
from dejalu.meaning.merging import CROWD, beside_copies, copied_spans, explained, merge_evidence
from dejalu.meaning.reader import Reader
from dejalu.meaning.search import Windows, find_hits, find_hits_in_pairs, find_windows
from dejalu.meaning.store import load_model
from dejalu.meaning.weights import Weights, shipped_weights
from dejalu.progress import Progress, silent
from dejalu.text.passages import (
    EDITED,
    REWORDED,
    Found,
    as_boxes,
    as_passages,
    mirrored,
    number_pairs,
)
from dejalu.text.words import Words

_ACCEPTED = 0.5
_BEYOND_DOUBT = 0.95
_LONG, _BEYOND_DOUBT_IF_LONG = 400, 0.7  # so many words tell the encoder nothing new
_LONG_SHOT = 0.12
_WEIGHTY_SHARE = 0.2  # of a submission
_LONGEST_STOCK_PHRASE = 40
# Classmates who each put one lecture slide into their own words come close to a rewording.
_SAME_LECTURE = 30  # times the odds
_GAPS = 0, 2  # sentences, on each side, between two boxes that are one passage


class Rules(NamedTuple):
    """Tests of boxes of words."""

    allowed: Callable[[Table], Mask]  # whether their two texts may match
    counting: Callable[[Table], Mask]  # whether such a match would enter the score


@dataclass(frozen=True)
class MeaningStage:
    reader: Reader
    windows: Windows
    weights: Weights
    progress: Progress

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        words: Words,
        model: str,
        weights: Weights | None = None,
        progress: Progress = silent,
    ) -> "MeaningStage":
        reader = Reader.of(texts, words, load_model(model, progress), progress)
        windows = find_windows(reader.gists, reader.sentences)
        return cls(reader, windows, weights or shipped_weights(), progress)

    @property
    def signature(self) -> str:
        model = self.reader.model
        return f"encoder:{model.digest}|meaning:{model.whitening.digest}-{self.weights.digest}"

    def doubting(self, factor: float) -> "MeaningStage":
        return replace(self, weights=self.weights.doubting(factor))

    def search(
        self,
        texts: range,
        others: range,
        circles: Ints,
        wording: Table,
        rules: Rules,
        leads: Table = NO_BOXES,
    ) -> Found:
        """Add to what wording found of some texts in others, or of some texts in each other.

        Texts with one number in `circles` are not set against each other. `leads` are hits in
        further texts, in words.
        """
        hits = find_hits(self.windows, texts, others, circles, self.progress)
        hits = joined(self.reader.sentences.in_words(hits), leads)
        return self._align(hits, wording, rules, in_class=texts == others)

    def in_pairs(self, texts: Ints, sources: Ints, wording: Table) -> Found:
        """The same for given pairs of a text and a source."""
        hits = find_hits_in_pairs(self.windows, texts, sources, self.progress)
        # No pair's matches count against another's.
        rules = Rules(lambda boxes: lengths(boxes) > 0, lambda boxes: lengths(boxes) == 0)
        return self._align(self.reader.sentences.in_words(hits), wording, rules, in_class=False)

    def _align(self, hits: Table, wording: Table, rules: Rules, in_class: bool) -> Found:
        """With `in_class`, both sides of a passage are submissions.

        A pair is judged by itself, but for two kinds of span that all pairs have a say in.
        """
        crowded = deep_spans(copied_spans(wording), CROWD)
        drafts, taken = self.draft(hits, wording, crowded, rules, in_class)
        return self.finish(drafts, wording, crowded, taken, in_class)

    def draft(
        self, hits: Table, wording: Table, crowded_spans: Table, rules: Rules, in_class: bool
    ) -> tuple[Table, Table]:
        """The boxes that word vectors make plausible, and the spans that are sure to come from
        somewhere. All boxes that go in or come out are of words."""
        reader, sentences = self.reader, self.reader.sentences
        if in_class:
            hits = np.where(_shorter_first(reader.words, hits), hits, flipped(hits))
        hits, wording = self._in_pairs(hits, wording, in_class)
        crowded = held(crowded_spans, len(reader.words.table))
        hits = in_order(where(hits, ~explained(reader, hits, wording, crowded)))
        boxes = align_roughly(reader.gists, hits, self.weights, self.progress)
        boxes = where(boxes, rules.allowed(sentences.in_words(boxes)))
        boxes = where(boxes, ~figures_differ(reader.gists, boxes))
        # Several chains often grow into one passage. Keep the one that makes the most of it.
        boxes = without_overlaps(boxes, worth(reader.gists, boxes), cut=False)
        boxes, parts = beside_copies(sentences, boxes, wording, crowded)
        spans = sentences.in_words(
            joined(boxes, judge_roughly(reader.gists, parts, 0, self.weights))
        )
        accepted = _settled(spans, wording) & (spans["weight"] >= _ACCEPTED)
        sure = joined(where(spans, accepted), as_boxes(wording))
        sure = where(sure, rules.counting(sure))
        return spans, joined(sure, flipped(sure))

    def finish(
        self, drafts: Table, wording: Table, crowded_spans: Table, taken: Table, in_class: bool
    ) -> Found:
        reader, sentences = self.reader, self.reader.sentences
        boxes, wording = self._in_pairs(drafts, wording, in_class)
        boxes = self._with_second_opinions(boxes, wording, taken, in_class)
        boxes = merge(in_order(where(boxes, boxes["weight"] >= _ACCEPTED)), *_GAPS)
        if in_class:
            doubt = np.where(across_languages(reader, sentences.in_words(boxes)), 1, _SAME_LECTURE)
            boxes["weight"] /= boxes["weight"] + doubt * (1 - boxes["weight"])
            boxes = where(boxes, boxes["weight"] >= _ACCEPTED)
        crowded = held(crowded_spans, len(reader.words.table))
        boxes = in_order(*beside_copies(sentences, boxes, wording, crowded))
        merged = merge_evidence(reader, boxes, wording, self.weights.link)
        passages, close = with_kinds(reader, merged, wording, in_class)
        # Wording has had its say on short copies, and it knows a stock phrase when it sees one.
        stock = (passages["kind"] == EDITED) & (lengths(passages) < _LONGEST_STOCK_PHRASE)
        passages = where(passages, ~stock | (covered(passages, wording) > 0))

        loose = sentences.around(as_boxes(where(passages, passages["kind"] > EDITED)))
        pairs = sentences.in_words(likely_links(reader.gists, loose, self.weights.link))
        pairs = joined(pairs, flipped(pairs)) if in_class else pairs
        return Found(passages, close, as_passages(pairs, REWORDED))

    def _in_pairs(self, spans: Table, wording: Table, in_class: bool) -> tuple[Table, Table]:
        """The spans as sentences, and the wording in order, with their pairs numbered alike."""
        words, boxes = self.reader.words, self.reader.sentences.around(spans)
        wording = np.where(
            _shorter_first(words, wording) if in_class else True, wording, mirrored(wording)
        )
        boxes["pair"], wording["pair"] = number_pairs(words, spans, wording)
        return boxes, in_order(wording)

    def _with_second_opinions(
        self, boxes: Table, wording: Table, sure: Table, in_class: bool
    ) -> Table:
        """The encoder is slow, so it reads only the boxes that are in doubt. Of those, it skips
        any whose words are sure to come from somewhere else, and long shots that matter little."""
        spans = self.reader.sentences.in_words(boxes)
        settled, taken = _settled(spans, wording), held(sure, len(self.reader.words.table))
        own, other = (2 * count_in(s, taken) < lengths(s) for s in (spans, flipped(spans)))
        free = own | (other & in_class)
        words = self.reader.words
        weighty = (
            lengths(spans) >= _WEIGHTY_SHARE * np.diff(words.bounds)[words.owners(spans["start"])]
        )
        free &= weighty | (spans["weight"] >= _LONG_SHOT)
        read = align_finely(self.reader, where(boxes, ~settled & free), self.weights, self.progress)
        return joined(where(boxes, settled), read)


def _settled(spans: Table, wording: Table) -> Mask:
    """The boxes that the encoder could tell nothing new about."""
    settled = (2 * covered(spans, wording) >= lengths(spans)) | (spans["weight"] >= _BEYOND_DOUBT)
    return settled | (lengths(spans) >= _LONG) & (spans["weight"] >= _BEYOND_DOUBT_IF_LONG)


def _shorter_first(words: Words, boxes: Table) -> Mask:
    """Alignment treats its two sides differently, and a file's name must not choose them."""
    sums = np.append(0, np.cumsum(words.table["form"], dtype=np.int64))[words.bounds]
    ranks = np.lexsort((np.diff(sums), np.diff(words.bounds))).argsort()
    own, other = (ranks[words.owners(boxes[side])] for side in ("start", "source_start"))
    return np.asarray(own < other)
