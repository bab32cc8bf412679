"""Plants translations, from line-aligned text, among other sentences of the same articles."""

import random
from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpora import Corpus
from benchmarks.planting import LANGUAGES
from dejalu.annotation import Annotation

_LENGTHS = (1, 2, 2, 3, 3, 4, 5, 6, 8, 20, 45)  # sentences


def plant_translations(data: Path, files: Sequence[str], pairs: int, name: str) -> Corpus:
    """Half the pairs are honest. A pair with a case is filed under its number of sentences."""
    lines = {
        language: [
            line.strip()
            for file in files
            for line in (data / "parallel" / file.format(language)).read_text("utf-8").split("\n")
        ]
        for language in LANGUAGES
    }
    rng, corpus = random.Random(name), Corpus()
    for number in range(pairs):
        own, other = (lines[language] for language in rng.sample(LANGUAGES, 2))
        at = rng.randrange(len(own) - 100)
        hands: tuple[list[str], list[str]] = [], []
        pair = f"{name}-{number}-essay.txt", f"{name}-{number}-source.txt"
        turn, length = (rng.randrange(4), rng.choice(_LENGTHS)) if number % 2 else (-1, 0)
        alone = number % 10 == 1  # the essay, the source or both hold nothing else
        own_alone, source_alone = rng.choice([(alone, alone), (alone, False), (False, alone)])
        for dealt in range(4):
            if dealt == turn:
                taken = list(range(at, at + length))
                kept = _rearranged(rng, taken)
                spans = []
                for hand, language, numbers in zip(hands, (own, other), (kept, taken), strict=True):
                    start = len(" ".join([*hand, ""]))
                    hand += (language[line] for line in numbers)
                    spans.append((start, len(" ".join(hand))))
                corpus.cases[Annotation(pair[0], *spans[0], pair[1], *spans[1])] = "translated"
                at += length
            for hand, language, bare in zip(
                hands, (own, other), (own_alone, source_alone), strict=True
            ):
                count = 0 if bare else rng.randint(1, 4)
                hand += language[at : at + count]
                at += count
        corpus.texts |= {text: " ".join(hand) for text, hand in zip(pair, hands, strict=True)}
        corpus.folders[pair] = str(length) if length else "honest"
    return corpus


def _rearranged(rng: random.Random, lines: list[int]) -> list[int]:
    """Now and then an inner sentence is dropped, or two change places."""
    kept = list(lines)
    if len(kept) > 3 and rng.random() < 0.3:
        del kept[rng.randrange(1, len(kept) - 1)]
    if len(kept) > 2 and rng.random() < 0.2:
        at = rng.randrange(len(kept) - 1)
        kept[at : at + 2] = kept[at + 1], kept[at]
    return kept
