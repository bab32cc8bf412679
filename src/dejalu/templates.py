"""Finds the words of an assignment's prompt or form in other documents.

Only the template's exact wording is found, so that an answer in similar words stays the author's.
"""

import numpy as np

from dejalu.kernels import Ints, Mask
from dejalu.text.words import FULL_MASS, LINE, Words

_PHRASE = 6  # words in a row
_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def template_words(words: Words, templates: Mask) -> Mask:
    """Which words are a phrase of a template or, at a line's start, a short line of one."""
    table = words.table
    in_template = np.append(np.repeat(templates, np.diff(words.bounds)), False)
    line_start = table["gap"] >= LINE
    lines = np.flatnonzero(line_start)
    line_length = np.zeros(len(table), np.int64)
    line_length[lines[:-1]] = np.diff(lines)
    left = np.append(np.repeat(words.bounds[1:], np.diff(words.bounds)), 0) - np.arange(len(table))
    # Where characters stand in for words, a phrase takes more of them.
    phrase = (
        round(_PHRASE * FULL_MASS / table["mass"][in_template].mean()) if in_template.any() else 0
    )

    found = np.zeros(len(table), bool)
    hashes = np.zeros(len(table), np.uint64)
    for length in range(1, phrase + 1):
        hashes = (hashes + np.roll(table["form"], 1 - length)) * _FACTOR
        if length == phrase:
            known, sought = in_template & (left >= length), left >= length
        else:
            known, sought = in_template & (line_length == length), line_start & (left >= length)
            if length < 3:  # "Name:" or "Results", but not a sentence that starts with the word
                sought &= np.roll(table["gap"], -length) > 0
        starts: Ints = np.flatnonzero(sought)
        starts = starts[np.isin(hashes[starts], hashes[known])]
        for step in range(length):
            found[starts + step] = True
    return found
