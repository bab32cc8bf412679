"""Tells a reference from prose, and finds where one ends and the next starts."""

import re
from collections.abc import Iterator
from itertools import islice

from dejalu.document import Span
from dejalu.text.paragraphs import paragraphs

_PARTICLES = r"(?:(?:de|van|von|der|del|la|le|d’|d') ?){0,2}"
_INITIAL = r"[^\W\d_a-zß-öø-ÿ]"
_NAME = rf"{_PARTICLES}{_INITIAL}[\w'’-]+"
_YEAR = r"(?:(?:1[5-9]|20)\d\d[a-z]?\b|n\. ?d\.|s\. ?[fd]\.|o\. ?J\.|b\. ?r\.)"
_RAISED = "[⁰¹²³⁴-⁹]"
_LABEL = rf"(?:\[\w{{1,8}}\]|\(?\d{{1,3}}[.)]?|[-*•–]|{_RAISED}+)\s*"
_INITIALS_FIRST = rf"(?:[A-Z][a-z]\. (?=[A-Z]\.))?(?:{_INITIAL}\.[ -]?){{1,3}}{_NAME}"
_NAMES = (
    rf"(?:{_INITIAL} )?{_NAME}(?:,? (?:and |& )?(?:{_NAME}|{_INITIAL}\.?)){{1,30}}"
    rf"(?: \([Ee]ds?\.\))?(?:\.|,? \(?{_YEAR})"
)
_OPENINGS = (
    rf"{_NAME}(?: {_NAME}){{0,2}}(?:,\s+{_INITIAL}| {_INITIAL}{{1,3}}[,. ]| et al)",  # Surname, A.
    _INITIALS_FIRST,
    _NAMES,
    rf"{_NAME}(?: [^\s.]+){{0,9}}(?:[.,:]? [(\[]{_YEAR}|[.,:] )",  # an organisation or a title
    r"[“\"„«‘*_]|[-—]{3}|https?://|www\.",
)
_CAPTION = r"(?:Table|Figure|Fig\.) \d"
_ENTRY_START = re.compile(rf"\s*+(?!{_CAPTION})(?:{_LABEL})?(?:{'|'.join(_OPENINGS)})")
_ENTRY_END = re.compile(r"[.\d)\]/>][ \t]*(\r\n|[\r\n])")
LOCATOR = re.compile(rf"{_YEAR}|https?://|www\.|doi|ISBN")

# Many a sentence fits one of the openings. Few start as a list of authors does.
_PERSON = rf"(?:{_INITIALS_FIRST}|{_NAME}(?: {_NAME})?(?:, {_INITIAL}\.|,? {_INITIAL}{{1,3}}[,. ]))"
AUTHORS = re.compile(rf"\s*(?:{_LABEL})?(?:{_PERSON}|{_NAMES})")
NUMBER = rf"(?:\[\d{{1,3}}\]|\d{{1,3}}\.|{_RAISED}{{1,3}})[ \t]*+"
NUMBERED_PERSON = re.compile(rf"{NUMBER}{_PERSON}")
_DATED_AUTHORS = rf"{_PERSON}\S*(?: (?:and|&|{_NAME},?|{_INITIAL}[.,]*)){{0,30}} \(?{_YEAR}"
_NO_NUMBER_BEFORE = r"(?<!\s\d\. )(?<!\s\d\d\. )(?<!\s\d\d\d\. )"
# These two take milliseconds to compile, so that waits for a text with references.
_RUN_ON = (
    rf" (?=\[\d{{1,3}}\] (?:{_INITIAL}|{_NAME}|“)|(?<=\. ){NUMBER}{_PERSON}|{_NO_NUMBER_BEFORE}"
    rf"(?:(?<=[\da-z/)]{{2}}\. ){_DATED_AUTHORS}|(?<=\d\. ){_INITIALS_FIRST}))"
)
_NEW_WORK = (
    rf"(?s){AUTHORS.pattern}(?:(?=.*[a-z]{{2}}[.?”)] )|\)\.\s*$)"  # then a title
    rf"|\s*(?:{NUMBER}{_PERSON}|{_PERSON}.*{_YEAR})"
    rf"|(?=\D*\b{_INITIALS_FIRST}\D*$){AUTHORS.pattern}"  # nothing but authors
    rf"|.{{0,60}}[(.] ?{_YEAR}\)?[.:] \D|\s*[*•—-]"
)
_QUOTED = re.compile(r"\s*[“\"„«]")
_AWAITS_TITLE = re.compile(rf"(?:\({_YEAR}\)\.|:)\s*$")
_DETAILS = re.compile(r"[,/]|\d[.:(]|\d{4}")
_OTHER_MATTER = re.compile(
    r"\s*(?:Affiliation|Appendi|Table|Fig|Note|\(?Received|[A-Z]?[\d.]+ [A-Z]|\[\w+\])"
)
_BREAKS_OFF = re.compile(r"(?:[^\w\s]|\d|/\S+)\s*$")
_MOST_PIECES = 4

_MARK = re.compile(r"[.,:;()\[\]/]")
_WINDOW = 30
_LEAST_DENSITY = 0.42
_DENSITY_OF_DETAILS = 0.6
# English sentences need these, and titles seldom have more than two.
_CLAUSE_WORDS = frozenset(
    """is are was were be been has have had can could may might will would should must not that
    which this these those it we they he she there but if because however also""".split()
)
_CLAUSE_WEIGHT = 2
_MOST_CLAUSE_WORDS = 2
_PUBLISHER = r"[.?”](?: (?:(?:and|of|&) )?[A-Z][\w'’-]+[,:]?){1,7}(?: \d{4})?"
_PUBLISHED_AT_END = re.compile(
    rf"(?:[\d)][,:] ?\d+[–-]\d+| Press|{_PUBLISHER})\.?\s*(?:\S*doi\S+\s*)?$"
)
# In a script without spaces, from Thai to Han, a few characters stand for a word.
_UNSPACED_WORD = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff]{4}")
_LONGEST_PLAIN_ENTRY = 45  # words


def items(text: str, start: int, end: int) -> Iterator[tuple[Span, bool]]:
    """Each reference, whole, and each paragraph that is none, with which of the two it is."""
    pieces = _pieces(text, start, end)
    ahead: list[Span] = []
    while ahead := ahead + list(islice(pieces, _MOST_PIECES - len(ahead))):
        count = _pieces_of_entry([text[low:high] for low, high in ahead])
        taken = max(count, 1)
        yield (ahead[0][0], ahead[taken - 1][1]), count > 0
        del ahead[:taken]


def is_entry(item: str, density: float = _LEAST_DENSITY) -> bool:
    """References are thick with marks, numbers and capitals from end to end. Prose is not."""
    return bool(
        _ENTRY_START.match(" ".join(item.split()[:14]) + " ") and LOCATOR.search(item)
    ) and _is_dense(item, density)


def _pieces_of_entry(pieces: list[str]) -> int:
    """How many of the pieces make up the reference that the first one starts, if it does.

    In a PDF, the hanging indent after a full stop looks like a new paragraph.
    """
    count = int(is_entry(pieces[0]))
    if not AUTHORS.match(pieces[0]):
        return count
    for number, piece in enumerate(pieces[1:], 2):
        before = pieces[: number - 1]
        if _OTHER_MATTER.match(piece) or _starts_another(piece, " ".join(before)):
            break
        if count and not _BREAKS_OFF.search(before[-1][-100:]):
            break
        density = _LEAST_DENSITY if _AWAITS_TITLE.search(before[-1]) else _DENSITY_OF_DETAILS
        if _DETAILS.search(piece) and _is_dense(piece, density):
            whole = " ".join([*before, piece])
            if is_entry(whole, _DENSITY_OF_DETAILS) and not any(map(has_clause, before[count:])):
                count = number
    return count


def _starts_another(piece: str, before: str) -> bool:
    """Until there is a year or an address, names may be more authors, or editors."""
    if not LOCATOR.search(before):
        return False
    return bool(
        re.match(_NEW_WORK, piece) or (_QUOTED.match(piece) and not _AWAITS_TITLE.search(before))
    )


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Paragraphs, cut again where a reference is complete and another starts."""
    for low, high in _lines(text, start, end):
        for space in re.compile(_RUN_ON).finditer(text, low, high):
            if LOCATOR.search(text, max(low, space.start() - 1000), space.start()):
                yield low, space.start()
                low = space.end()
        yield low, high


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    """Paragraphs, cut again where one line ends like an entry and the next starts like one."""
    for low, high in paragraphs(text[start:end]):
        low, high = start + low, start + high
        for line_end in _ENTRY_END.finditer(text, low, high):
            following = line_end.end()
            complete = LOCATOR.search(
                text, max(low, following - 1000), following
            ) or not _ENTRY_START.match(text, low, high)
            rest = text[following : min(high, following + 300)]
            if (
                complete
                and not rest[:1].isspace()
                and _ENTRY_START.match(rest)
                and (LOCATOR.search(rest) or NUMBERED_PERSON.match(rest))
            ):
                yield low, line_end.start(1)
                low = following
        if text[low:high].strip():
            yield low, high


def has_clause(item: str) -> bool:
    return not _CLAUSE_WORDS.isdisjoint(item.split())


def _is_dense(item: str, least: float) -> bool:
    words = _UNSPACED_WORD.sub(r"\g<0> ", item).split()
    # Between authors and a journal's pages or a publisher, a sentence is the title.
    short = len(words) <= _LONGEST_PLAIN_ENTRY
    titled = short and _PUBLISHED_AT_END.search(item) and AUTHORS.match(item)
    clauses = [not titled and word in _CLAUSE_WORDS for word in words]
    weights = [
        min(len(_MARK.findall(word)), 3)
        + any(map(str.isdigit, word))
        + word[0].isupper() / 2
        - _CLAUSE_WEIGHT * clause
        for word, clause in zip(words, clauses, strict=True)
    ]
    windows = [slice(at, at + _WINDOW) for at in range(0, max(len(words) - _WINDOW, 0) + 1, 5)]
    return sum(weights) >= least * len(words) and all(
        sum(weights[window]) >= least * 0.6 * len(weights[window])
        and sum(clauses[window]) <= _MOST_CLAUSE_WORDS
        for window in windows
    )
