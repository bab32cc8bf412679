"""Texts for tests."""

import random
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def example(name):
    (path,) = EXAMPLES.rglob(f"{name}.txt")
    return path.read_text(encoding="utf-8")


PEAT, BEAVERS, HONEST = (example(name) for name in ("peat", "beavers", "honest"))
PEAT_PARAGRAPHS = PEAT.strip().split("\n\n")[1:]
BEAVER_PARAGRAPHS = BEAVERS.strip().split("\n\n")[1:]

_COMMON = ["the", "of", "and", "to", "in", "a", "is", "that", "for", "it", "with", "was", "on"]


def prose(seed, words):
    """Sentences of made-up words. Two seeds share only their common words."""
    rng = random.Random(str(seed))

    def word():
        if rng.random() < 0.45:
            return rng.choice(_COMMON)
        return "".join(rng.choice("bdfgklmnprtvz") + rng.choice("aeiou") for _ in range(3))

    sentences = []
    while words > 0:
        length = min(words, rng.randint(10, 24))
        sentences.append(" ".join(word() for _ in range(length)).capitalize() + ".")
        words -= length
    return " ".join(sentences)


def edited(text, every=6):
    words = text.split(" ")
    for at in range(3, len(words) - 2, every):
        if words[at].isalpha():
            words[at] = f"quux{at}"
    return " ".join(words)


def passages(result, id):
    """The text and kind of each match of one submission."""
    (document,) = (document for document in result.documents if document.id == id)
    return [(result.text(id)[match.start : match.end], match.kind) for match in document.matches]
