"""Builds the table of character roles and folds from Python's Unicode database."""

import unicodedata

import numpy as np

from dejalu.text import characters as table

# Each letter, in either case, is compared as the Latin letter that one of its cases looks like.
LOOKALIKES = {
    **dict(zip("авекмнорстухѕіјһԁԛԝӏү", "abekmhopctyxsijhdqwly", strict=True)),
    **dict(zip("αβεζηικμνορτυχϲϳ", "abezhikmnoptyxcj", strict=True)),
    **dict(zip("օսոհցզ", "ounhgq", strict=True)),
    **dict(zip("ɑɡɩᴄᴏᴜᴠᴡᴢ", "agicouvwz", strict=True)),
}
# Accented letters and ligatures that Unicode does not decompose.
SPELLINGS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i"}

NEWLINES = "\n\r\v\f\x85\u2028\u2029"
FULL_STOPS = ".!?…。！？．｡؟۔।॥։።។။"
PAUSES = ",;:、，；：،؛–—"
HYPHENS = "-\u2010\u2011"
# Letters by category that look like a space.
BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
# The Arabic stretching stroke, two silent Khmer vowels, and a space too thin to see.
UNSEEN = "\u0640\u17b4\u17b5\u200a"
ROMAN_NUMERALS = range(0x2160, 0x2180)
# Letters by category that are typed as apostrophes.
APOSTROPHES = "\u02b9\u02bb\u02bc"

IDEOGRAPH_NAMES = ("CJK UNIFIED", "CJK COMPATIBILITY IDEO", "IDEOGRAPHIC", "KANGXI", "CJK RADICAL")
SYLLABLE_NAMES = ("HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
LEADING_VOWELS = "เแโใไເແໂໃໄ"
TRAILING_VOWELS = "ะาำๅະາຳ"
# Scripts whose combining marks are vowels, and so part of the spelling.
INDIC = range(0x0900, 0x0E00)


def is_accent(character: str) -> bool:
    if not unicodedata.category(character).startswith("M"):
        return False
    name = unicodedata.name(character, "")
    spelling = ord(character) in INDIC or name.startswith(SYLLABLE_NAMES)
    return not spelling or "NUKTA" in name


def fold(character: str) -> str:
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    letters = (c for c in plain if unicodedata.category(c)[0] in "LMN" and not is_accent(c))
    lunate = LOOKALIKES.get(character.lower()) if character in "ϲϹ" else None  # NFKD makes it σ
    return lunate or "".join(LOOKALIKES.get(c) or SPELLINGS.get(c, c) for c in letters)


def role(character: str) -> int:
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    for members, listed_role in (
        (NEWLINES, table.NEWLINE),
        (FULL_STOPS, table.FULL_STOP),
        (PAUSES, table.PAUSE),
        (HYPHENS, table.HYPHEN),
        (BLANK_LETTERS, table.SPACE),
        (UNSEEN, table.INVISIBLE),
        (APOSTROPHES, table.SYMBOL),
        (LEADING_VOWELS, table.LEADING),
        (TRAILING_VOWELS, table.TRAILING),
    ):
        if character in members:
            return listed_role
    if character.isspace():
        return table.SPACE
    if category in ("Cc", "Cf"):
        return table.INVISIBLE
    if ord(character) in ROMAN_NUMERALS:
        return table.LOWER if character.islower() else table.UPPER
    if category == "Nd":
        return table.DIGIT
    # PDFs often give a radical in place of the ideograph that it looks like.
    if name.startswith(IDEOGRAPH_NAMES) and fold(character) and category[0] != "M":
        return table.IDEOGRAPH
    if category[0] not in "LM":
        return table.SYMBOL
    if not fold(character):
        return table.ACCENT
    if name.startswith(SYLLABLE_NAMES):
        return table.TRAILING if category[0] == "M" else table.SYLLABLE
    return {"Ll": table.LOWER, "Lu": table.UPPER, "Lt": table.UPPER}.get(category, table.UNCASED)


def build() -> None:
    roles = np.array([role(chr(point)) for point in range(table.CODE_POINTS)], np.uint8)
    folds = {}
    for point in np.flatnonzero(roles >= table.LOWER).tolist():
        folded = fold(chr(point))[:3]
        if folded != chr(point):
            folds[point] = sum(ord(c) << (table.FOLD_BITS * i) for i, c in enumerate(folded))
    np.savez_compressed(
        table.TABLE_PATH,
        roles=roles,
        folded=np.array(list(folds), np.int32),
        folds=np.array(list(folds.values()), np.int64),
    )
    table.characters.cache_clear()
