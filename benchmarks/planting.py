"""Plants reuse in real prose, in five languages.

With `same_topic`, an essay and its source are dealt a few sentences at a time from the same
articles, so they share names and phrases. News also repeats itself, so a few of the "false alarms"
in such pairs are real reuse. Otherwise they come from different articles.
"""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.corpora import Corpus
from dejalu.annotation import Annotation

LANGUAGES = ("en", "fr", "es", "de", "cs")
TRAINING_FILES = ("wmt-news/newstest2008.{}", "wmt-news/newstest2009.{}", "europarl/en-fr.{}")
TEST_FILES = ("ntrex/ntrex.{}", "flores200/devtest.{}")

_STRETCH = 110  # sentences dealt to one pair

Sentence = list[str]
# Takes the source's sentences from some point on. Gives the words to plant, the kind, and how many
# words of the source are skipped and used.
Planter = Callable[
    [random.Random, Sequence[Sentence], Sequence[str]], tuple[list[str], str, int, int]
]


def prose(data: Path, files: Sequence[str], language: str) -> list[Sentence]:
    """The distinct lines of the files, in order, as lists of words."""
    paths = (data / "parallel" / name.format(language) for name in files)
    lines = (
        line.strip()
        for path in paths
        if path.exists()  # Europarl is not there in every language
        for line in path.read_text(encoding="utf-8").split("\n")
    )
    return [line.split() for line in dict.fromkeys(lines) if line]


def _whole(sentences: Sequence[Sentence], words: int) -> list[Sentence]:
    """The fewest sentences that hold `words` words."""
    taken: list[Sentence] = []
    for sentence in sentences:
        if sum(map(len, taken)) < words:
            taken.append(sentence)
    return taken


def _flat(sentences: Sequence[Sentence]) -> list[str]:
    return [word for sentence in sentences for word in sentence]


def short_copy(rng, sentences, vocabulary):
    """15 to 40 words: whole sentences where they fit, half the time; else from anywhere."""
    length = rng.randint(15, 40)
    whole = _flat(_whole(sentences, length - 5))
    if rng.random() < 0.5 and 15 <= len(whole) <= 40:
        return whole, "verbatim", 0, len(whole)
    skipped = rng.randrange(len(sentences[0]))
    return _flat(sentences)[skipped : skipped + length], "verbatim", skipped, length


def long_copy(rng, sentences, vocabulary):
    words = _flat(_whole(sentences, rng.randint(40, 150)))
    return words, "verbatim", 0, len(words)


def _edited(rng, original: Sentence, vocabulary: Sequence[str], rate: float) -> Sentence:
    """Replace, drop, add or swap words at the given rate."""
    sentence = list(original)
    for _ in range(round(rate * len(sentence))):
        if len(sentence) < 4:
            break
        at = rng.randrange(1, len(sentence) - 2)
        first, second, other = sentence[at], sentence[at + 1], rng.choice(vocabulary)
        sentence[at : at + 2] = rng.choice(
            [[other, second], [other, second], [second], [other, first, second], [second, first]]
        )
    return sentence


def edited_copy(rng, sentences, vocabulary):
    """Whole sentences with 10% to 35% of their words changed."""
    original = _whole(sentences, rng.choice([20, 30, 50, 80, 120]))
    rate = rng.uniform(0.1, 0.35)
    edited = [_edited(rng, sentence, vocabulary, rate) for sentence in original]
    if rng.random() < 0.3:
        rng.shuffle(edited)
    return _flat(edited), "edited", 0, len(_flat(original))


def retelling(rng, sentences, vocabulary):
    """A long stretch followed sentence by sentence, some left out and the rest much changed."""
    original = _whole(sentences, rng.randint(100, 260))
    rate, dropped = rng.uniform(0.4, 1.0), rng.uniform(0.0, 0.4)
    words = []
    for number, sentence in enumerate(original):
        if number in (0, len(original) - 1) or rng.random() > dropped:
            sentence = _edited(rng, sentence, vocabulary, rate)
            cut = rng.randint(1, max(1, len(sentence) - 1)) if rng.random() < 0.5 else 1
            words += sentence[:1] + sentence[cut:-1] + sentence[1:cut] + sentence[1:][-1:]
    return words, "edited", 0, len(_flat(original))


def digest(rng, sentences, vocabulary):
    """A crude summary: a phrase from most sentences of a section, three phrases a sentence."""
    section = _whole(sentences, rng.randint(300, 450))
    kept = [s for i, s in enumerate(section) if i in (0, len(section) - 1) or rng.random() < 0.7]
    words: list[str] = []
    for number, sentence in enumerate(kept):
        length = rng.randint(3, 8)
        start = rng.randint(0, max(0, len(sentence) - length))
        phrase = [word.rstrip(".!?") or "-" for word in sentence[start : start + length]]
        phrase.append(rng.choice(vocabulary))
        if number % 3 == 0:
            phrase[0] = phrase[0].capitalize()
        if number % 3 == 2 or number == len(kept) - 1:
            phrase[-1] += "."
        words += phrase
    return words, "summarised", 0, len(_flat(section))


RECIPES: dict[str, Callable[[random.Random], list[Planter]]] = {
    "honest": lambda rng: [],
    "short": lambda rng: [short_copy] * rng.randint(1, 3),
    "mixed": lambda rng: [short_copy, long_copy, edited_copy],
    "with digest": lambda rng: [rng.choice([short_copy, long_copy]), edited_copy, digest],
    "edited": lambda rng: [edited_copy, rng.choice([long_copy, edited_copy])],
    "retold": lambda rng: [retelling],
    # Passages from different places in the source, set side by side.
    "patchwork": lambda rng: rng.choices([short_copy, long_copy, edited_copy], k=rng.randint(2, 4)),
}


def plant(
    sentences: Sequence[Sentence], recipe: str, pairs: int, name: str, same_topic: bool
) -> Corpus:
    """Make pairs by one of the recipes. The name seeds them."""
    rng = random.Random(f"{name}-{recipe}")
    corpus = Corpus()
    for number in range(pairs):
        pair = f"{name}-{recipe}-{number}-essay.txt", f"{name}-{recipe}-{number}-source.txt"
        corpus.folders[pair] = recipe
        own, source = _deal(rng, sentences, same_topic)
        vocabulary = [word for word in _flat(own) if word.isalpha() and word.islower()]
        source_text, offsets = _typeset(rng, source)

        plants = []
        planters = RECIPES[recipe](rng)
        rng.shuffle(planters)
        first = rng.randint(0, 4)
        for planter in planters:
            if len(_flat(source[first:])) < {digest: 500, retelling: 300}.get(planter, 160):
                break
            words, kind, skipped, used = planter(rng, source[first:], vocabulary)
            at = len(_flat(source[:first])) + skipped
            plants.append((words, kind, offsets[at][0], offsets[at + used - 1][1], skipped))
            first += len(_whole(source[first:], skipped + used)) + rng.randint(3, 7)
        rng.shuffle(plants)

        if rng.random() < 0.4:  # a short answer, with little text around what was planted
            own = own[: 3 * len(plants) + rng.randint(0 if plants else 5, 8)]
        places = sorted(rng.sample(range(0, len(own), 3), len(plants)))
        if recipe == "patchwork":
            places = places[:1] * len(plants)
        marks = []
        for place, (words, kind, source_start, source_end, inside) in reversed(
            list(zip(places, plants, strict=True))
        ):
            # A copy from the middle of a sentence goes into the middle of one.
            cut = rng.randrange(len(own[place])) if inside and recipe != "patchwork" else 0
            own[place] = own[place][:cut] + words + own[place][cut:]
            after = len(_flat(own[place:])) - cut
            marks.append((after, len(words), kind, source_start, source_end))
        essay, offsets = _typeset(rng, own)
        corpus.texts |= dict(zip(pair, (essay, source_text), strict=True))
        for after, length, kind, *in_source in marks:
            start, end = offsets[-after][0], offsets[length - 1 - after][1]
            corpus.cases[Annotation(pair[0], start, end, pair[1], *in_source)] = kind
    return corpus


def _deal(
    rng: random.Random, sentences: Sequence[Sentence], same_topic: bool
) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences of an essay and of a source."""
    if not same_topic:
        first, second = rng.sample(range(0, len(sentences) - _STRETCH, 2 * _STRETCH), 2)
        at, source_at = (start + rng.randrange(_STRETCH // 2) for start in (first, second))
        return list(sentences[at : at + 40]), list(sentences[source_at : source_at + 70])
    at = rng.randrange(len(sentences) - _STRETCH - 20)
    end = at + _STRETCH
    own, source = [], []
    while at < end:
        for hand, most in ((own, 4), (source, 8)):
            count = rng.randint(1, most)
            hand += sentences[at : at + count]
            at += count
    return own, source


def _typeset(rng: random.Random, sentences: list[Sentence]) -> tuple[str, list[tuple[int, int]]]:
    """Join sentences into paragraphs. Gives the text and the span of each word."""
    text, spans = "", []
    for sentence in sentences:
        for word in sentence:
            spans.append((len(text), len(text) + len(word)))
            text += word + " "
        if rng.random() < 0.2:
            text = text[:-1] + "\n\n"
    return text, spans
