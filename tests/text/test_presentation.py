"""Quotations, citations and the bibliography. All authors and works here are made up."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejalu.document import Content
from dejalu.text.bibliography import find_bibliography
from dejalu.text.citations import find_citations
from dejalu.text.paragraphs import paragraphs
from dejalu.text.quotations import find_quotations
from dejalu.text.spans import union, without
from tests.samples import HONEST, PEAT


def quotations(text):
    return [
        text[start:end] for start, end in find_quotations(text, Content(text), paragraphs(text))
    ]


@pytest.mark.parametrize(
    "quotation",
    [
        '"a b"', "“a b.”", "„a b“", "»a b«", "«a b»", "«\xa0a b\xa0»", "« a “b” c »", "‚a b‘", ',,a b"',
        "‘it isn’t the farmers’ fault’", "'it isn't so'", "“a ‘b’ c”", "“a\nb”", "“a.\n\n“b.\n\n“c.”",
    ],
)  # fmt: skip
def test_quotation_marks(quotation):
    assert quotations(f"The otters' friend wrote {quotation} and didn't sign it.") == [quotation]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's the '90s, and the boys' dog's bowl is 12\" wide.", []),
        ("An “open mark.\n\nA stray one.”", []),
        ('An "open mark, then "a real one" here.', ['"a real one"']),
        ("An “open mark, then “a real one” here.", ["“a real one”"]),
        ('An "open mark, then a ditch 5" wide.', []),
        ("„eins“ und „zwei“", ["„eins“", "„zwei“"]),
        ("« un » et « deux »", ["« un »", "« deux »"]),
        ("As she says:\n\n> one\n> two\n(Ash 2001)", ["> one\n> two"]),
        (f"{HONEST}\n    one\n    two\n\nAfter.", ["    one\n    two"]),
        ("\tA first line.\n\n\tAnother.\n\n\tA third.", []),
    ],
)
def test_what_is_and_is_not_quoted(text, expected):
    assert quotations(text) == expected


def citations(text):
    return find_citations(text, Content(text), 0, len(text))


@pytest.mark.parametrize(
    "text",
    [
        "so (Ash, 2001).", "Ash et al. (2001a) say", "so (Ash & Elm 2001: 4; Oak 1999)", "so (Ash 23–25)",
        "so (p. 4)", "so [3, 5–7]", "so (12).", "so.¹²", "so.”3 Then", "so (vgl. ebd.)", "so (tamtéž)",
        "Selon Frêne (2013 : 58), il", "así (Fresno y Olmo, s. f.)", "tak (JASAN a kol., 2007, s. 83)",
        "so (Office for Wet Places, 2019)", "so (Şimşir, 2019)", "so (May, 2019)", "“so” (Ash xii)",
    ],
)  # fmt: skip
def test_citations(text):
    assert len(citations(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "the war (1914–1918)", "so (see Table 2)", "so (in March 2020)", "Ash (born 1950) says", "20 m² of 10³",
        "first (1) moss and (2) reeds", "it [sic] is", "the flood (2007) was", "According to Ash, so",
    ],
)  # fmt: skip
def test_what_is_no_citation(text):
    assert citations(text) == []


ENTRIES = {
    "References": [
        "Ash, A., & Elm, B. (2019). The slow effect of drainage on the carbon that is stored in lowland peat. Journal of Mud, 12(3), 45–67.",
        "Office for Wet Places. (n.d.). How to block a ditch. https://example.org/ditch",
    ],
    "5. Bibliographie sélective :": [
        "FRÊNE, Anne. La tourbe et les hommes. Paris : Éditions du Marais, 2004."
    ],
    "BIBLIOGRAFÍA": [
        "[1] A. Fresno y B. Olmo, «La turba», Revista del Barro, vol. 3, pp. 1-9, 2011."
    ],
    "Literaturverzeichnis": [
        "Esche, Anna (2010): Das Moor und seine Menschen. 2. Aufl. Berlin: Torfverlag."
    ],
    "Seznam použité literatury": [
        "JASAN, Jan. Rašeliniště v Čechách. Praha: Bláto, 2007. ISBN 000-00-0."
    ],
}


@pytest.mark.parametrize("heading", ENTRIES)
@pytest.mark.parametrize("layout", ["paragraphs", "lines", "wrapped"])
def test_the_bibliography_ends_where_its_entries_do(heading, layout):
    entries = [
        textwrap.fill(entry, 60 if layout == "wrapped" else 999) for entry in ENTRIES[heading] * 2
    ]
    listing = ("\n\n" if layout == "paragraphs" else "\n").join([heading, *entries])
    text = f"{HONEST}\n{listing}\n\nAppendix\n\n{PEAT}"
    assert [text[start:end] for start, end in find_bibliography(text, Content(text))] == [listing]


@pytest.mark.parametrize("opening", ["", "Ash, A. (2019). ", "[1] In 2019, "])
def test_a_heading_above_prose_hides_nothing(opening):
    text = "References\n\n" + "\n\n".join(opening + p for p in PEAT.split("\n\n")[1:])
    assert find_bibliography(text, Content(text)) == []


@given(st.text("a s\n\t>.\"'“”„«»‘’()[]1¹", max_size=60))
def test_spans_lie_in_order_inside_any_text(text):
    content = Content(text)
    edges = [edge for span in find_quotations(text, content, paragraphs(text)) for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
    assert all(0 <= start < end <= len(text) for start, end in citations(text))


spans = st.tuples(st.integers(0, 30), st.integers(1, 9)).map(lambda s: (s[0], s[0] + s[1]))


@given(spans, st.lists(spans, max_size=6))
def test_without_against_sets(span, holes):
    left = {at for piece in without(span, union(holes)) for at in range(*piece)}
    assert left == set(range(*span)).difference(*(range(*hole) for hole in holes))
