"""Finds students' names in running text, so that they can be blacked out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import accumulate, compress, pairwise, product
from typing import NamedTuple

from dejalu.document import Span
from dejalu.report.spellings import WORD, inflections, spellings, with_endings
from dejalu.report.student_names import File, Key, Name, Vocabulary, is_caseless, names_of, text_of
from dejalu.text.spans import union
from dejalu.text.words import split_words

BLOCK = "█"
_BETWEEN_NAMES = re.compile(r"[\s,._'’-]{1,8}(?:[^\W\d_](?:\.? |['’])|[a-z]{2,3} ){0,2}")
# A line such as "Name: Will", "W. Brown" or "Brown 2".
_BEFORE_LONE_NAME = re.compile(r"(?:.*:)?[\W\d]*(?:[^\W\d_]\. ?)*")
_AFTER_LONE_NAME = re.compile(r"(?:, [^\W\d_]\.)?(?:[^\w\n]|\d)*$", re.MULTILINE)
_LONGEST_LABEL = 40
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_NUMBER = re.compile(r"\d\d\d\d+")
# In bits. Rarity is that of a stem in any language, so Nguyen has only 9: use must decide too.
_EVERYDAY_RARITY, _TELLING_RARITY = 8, 12
_EVERYDAY_USES = 3
_SHORTEST_INFLECTED, _SHORTEST_JOINED = 5, 7


class _Word(NamedTuple):
    start: int
    end: int
    capitalised: bool
    forms: set[str]  # its spellings
    names: set[str]  # the parts of names that it may be a form of


class Names:
    """The names of some files' students, each with the files that bear it."""

    def __init__(self, files: Sequence[File]) -> None:
        vocabulary = Vocabulary(map(text_of, files))
        names = names_of(files, vocabulary)
        self._exact: dict[str, set[Key]] = defaultdict(set)
        self._pairs: dict[frozenset[str], set[Key]] = defaultdict(set)
        self._in_any_case: dict[str, set[Key]] = defaultdict(set)
        self._if_capitalised: dict[str, set[Key]] = defaultdict(set)
        self._if_alone: dict[str, set[Key]] = defaultdict(set)
        self._forms: dict[str, set[str]] = defaultdict(set)

        parts = {form for name in names for word in name.words for form in spellings(word)} - {""}
        self._rarity = _rarities(sorted(parts))
        used = vocabulary.in_lower_case
        self._everyday = {word for word in used if used[word] >= _EVERYDAY_USES}
        self._everyday |= {part for part in parts if self._rarity[part] <= _EVERYDAY_RARITY}
        for name in names:
            (self._add_pair if len(name.words) == 2 else self._add_single)(name)
        for part in parts:
            self._forms[part].add(part)
            for form in set(inflections(part)) - self._everyday:
                self._forms[form].add(part)

        self._wanted = {*self._forms, *self._in_any_case}
        self._lengths = sorted({len(name) for name in self._exact})
        initials = {name[0] for name in self._exact if not name.isdigit()}
        self._initial = re.compile(f"[{re.escape(''.join(initials))}]") if initials else None
        self._seen: set[str] = set()
        self._suspects: set[str] = set()
        self._places = cache(self._find_places)  # one text may be in every student's report

    def _add_single(self, name: Name) -> None:
        (word,) = name.words
        # With no capitals and perhaps no spaces, a short word may be part of any other.
        if is_caseless(word) and (len(word) > 3 or (len(word) > 1 and _is_unspaced(word))):
            self._exact[word].add(name.bearer)
        for form in spellings(word) - {""}:
            self._if_alone[form].add(name.bearer)
            if form not in self._everyday or (
                name.certain and self._rarity[form] >= _TELLING_RARITY
            ):
                endings = with_endings(form) if len(form) >= _SHORTEST_INFLECTED else []
                for written in {form} | (set(endings) - self._everyday):
                    self._if_capitalised[written].add(name.bearer)
                if name.certain and word.islower() and len(form) >= _SHORTEST_JOINED:
                    self._add_joined(form, name.bearer)

    def _add_pair(self, name: Name) -> None:
        for first, second in product(*map(spellings, name.words)):
            self._pairs[frozenset((first, second))].add(name.bearer)
            self._add_joined(first + second, name.bearer)
            self._add_joined(second + first, name.bearer)

    def _add_joined(self, joined: str, bearer: Key) -> None:
        if len(joined) >= _SHORTEST_JOINED and joined not in self._everyday:
            self._in_any_case[joined].add(bearer)

    def blacked_out(self, text: str, but: Set[Key] = frozenset()) -> str:
        """The text at the same offsets, without any e-mail address or the names, `but` for names
        that only those files bear."""
        spans = [span for span, bearers in self._places(text) if not (bearers and bearers <= but)]
        if not spans:
            return text
        pieces: list[str] = []
        done = 0
        for start, end in union(spans):
            pieces += text[done:start], BLOCK * (end - start)
            done = end
        return "".join(pieces) + text[done:]

    def _find_places(self, text: str) -> list[tuple[Span, set[Key]]]:
        """Names with their bearers, and e-mail addresses with none."""
        places = [(span, bearers) for span, bearers in self._found(text) if bearers]
        addresses = _EMAIL.finditer(text) if "@" in text else ()
        return places + [(address.span(), set()) for address in addresses]

    def _found(self, text: str) -> Iterator[tuple[Span, set[Key] | None]]:
        """Each place that may hold a name, with its bearers if it does."""
        yield from (
            (number.span(), self._exact.get(number[0])) for number in _NUMBER.finditer(text)
        )
        for initial in self._initial.finditer(text) if self._initial else ():
            for name in (text[initial.start() : initial.start() + n] for n in self._lengths):
                yield (initial.start(), initial.start() + len(name)), self._exact.get(name)

        words = self._suspect_words(text)
        for word in words:
            tables = [self._in_any_case]
            if word.capitalised:
                tables.append(self._if_capitalised)
                if _stands_alone(text, word):
                    tables.append(self._if_alone)
            for table, form in product(tables, word.forms):
                yield (word.start, word.end), table.get(form)
        for first, second in pairwise(words):
            capitalised = first.capitalised and second.capitalised
            # "Jan novák" is a name, but "Brownlet. A will" is none.
            alike = first.capitalised == second.capitalised or second.start - first.end == 1
            if _BETWEEN_NAMES.fullmatch(text, first.end, second.start):
                for pair in map(frozenset, product(first.names, second.names)):
                    if capitalised or (alike and not pair <= self._everyday):
                        yield (first.start, second.end), self._pairs.get(pair)

    def _suspect_words(self, text: str) -> list[_Word]:
        """The words that are a form of some name. Each distinct word is judged once, for speed."""
        pieces = WORD.split(text)
        words = pieces[1::2]
        new = set(words) - self._seen
        self._seen |= new
        self._suspects.update(word for word in new if not self._wanted.isdisjoint(spellings(word)))
        ends = list(accumulate(map(len, pieces)))
        suspects = []
        for at in compress(range(1, len(pieces), 2), map(self._suspects.__contains__, words)):
            forms = spellings(pieces[at])
            names = {name for form in forms for name in self._forms.get(form, ())}
            suspects.append(_Word(ends[at - 1], ends[at], not pieces[at].islower(), forms, names))
        return suspects


def _is_unspaced(word: str) -> bool:
    """Chinese, Japanese and Korean, whose names have two or three characters."""
    return word[0] >= "\u2e80"


def _stands_alone(text: str, word: _Word) -> bool:
    before = text[max(0, word.start - _LONGEST_LABEL) : word.start].rpartition("\n")[2]
    return bool(_AFTER_LONE_NAME.match(text, word.end) and _BEFORE_LONE_NAME.fullmatch(before))


def _rarities(parts: list[str]) -> dict[str, int]:
    words = split_words(parts)
    return dict(zip(parts, words.table["rarity"][words.bounds[:-1]].tolist(), strict=True))
