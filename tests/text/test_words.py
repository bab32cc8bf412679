import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejalu.text import words as w


def split(text):
    return w.split_words([text]).table[:-1]


def spelled(text):
    return [text[word["start"] : word["end"]] for word in split(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's 3.5 km, well-known 😀 ok", ["It", "s", "3", "5", "km", "well-known", "ok"]),
        ("exam-\r\nple - dash -x", ["exam-\r\nple", "dash", "x"]),
        ("one-\n\ntwo", ["one", "two"]),
        ("cafe\u0301! zero\u200bwidth\u200b.", ["cafe\u0301", "zero\u200bwidth"]),
        ("研究GPU的カナ", ["研", "究", "GPU", "的", "カ", "ナ"]),
        ("ไปเที่ยว", ["ไป", "เที่", "ย", "ว"]),
        ("हिन्दी भाषा مَرْحَبًا 한국어", ["हिन्दी", "भाषा", "مَرْحَبًا", "한국어"]),
        ("a\ud800b", ["a", "b"]),
        ("", []),
    ],
)
def test_words_in_any_script(text, expected):
    assert spelled(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Příliš ŽLUŤOUČKÝ", "prilis zlutoucky"),
        ("Straße œuvre ﬁnal", "STRASSE oeuvre final"),
        ("рареr Ｗｉｄｅ 𝐛𝐨𝐥𝐝", "paper wide bold"),
        ("МОСКВА ΛΟΓΟΣ", "москва λόγος"),
        ("soft\u00adly hy-\nphen", "softly hyphen"),
        ("한국어 がぎ", unicodedata.normalize("NFD", "한국어 がぎ")),
    ],
)
def test_spellings_that_compare_equal(one, other):
    assert split(one)["form"].tolist() == split(other)["form"].tolist()


def test_stems_join_inflections_but_forms_do_not():
    words = split("draining drainage dogs dog drank")
    assert len(set(words["form"])) == 5
    assert (words["stem"][:4:2] == words["stem"][1:4:2]).all()
    assert len(set(words["stem"])) == 3


def test_common_words_of_many_languages_are_not_keys():
    assert not split("the les und jsou para")["key"].any()
    assert split("sphagnum tourbière Biberdamm")["key"].all()


def test_text_of_common_words_still_has_keys():
    assert split("the " * 60)["key"].sum() == 10


def test_gaps():
    gaps = split("Ask Mr. Li, then Go. Now\nTitle\n\nend. so")["gap"].tolist()
    assert gaps == [
        *(w.EDGE, w.BEFORE_CAPITAL, w.ABBREVIATION, w.CLAUSE, w.BEFORE_CAPITAL),
        *(w.ABBREVIATION, w.LINE, w.PARAGRAPH, w.STOP_BEFORE_LOWER),
    ]
    assert split("It rained. We left.")["gap"][2] == w.SENTENCE


@given(st.text("abÉ9ж中😀 .,'\n\r-", max_size=60))
def test_offsets_match_a_regular_expression(text):
    letter = "[abÉж]"
    joint = rf"(?<!9)-(?: *(?:\r\n|\r|\n) *)?(?={letter})"
    expected = [match.span() for match in re.finditer(rf"中|[abÉ9ж](?:[abÉ9ж]|{joint})*", text)]
    assert split(text)[["start", "end"]].tolist() == expected


@given(st.lists(st.text(max_size=30), max_size=5))
def test_texts_split_together_as_they_do_alone(texts):
    together = w.split_words(texts)
    assert len(together.bounds) == len(texts) + 1
    for text, words in zip(texts, np.split(together.table, together.bounds[1:]), strict=False):
        assert words.tolist() == split(text).tolist()
        edges = [0, *(edge for word in words for edge in (word["start"], word["end"])), len(text)]
        assert edges == sorted(edges)


@given(st.integers(-(2**63), 2**63 - 1), st.integers(0, 2**21))
def test_mix_wraps_around(state, value):
    product = (state ^ value) * w._HASH_FACTOR % 2**64
    assert w.mix(state, value) % 2**64 == product ^ (product >> 32)
