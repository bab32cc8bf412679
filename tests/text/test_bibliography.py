"""Lists of references as a PDF gives them. All authors and works here are made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dejalu.document import Content
from dejalu.text.bibliography import find_bibliography, split_entries
from tests.samples import HONEST, PEAT

# A bar stands where a hanging indent after a full stop was taken for a new paragraph.
STYLES = {
    "year first": [
        "Ash A, Elm BC (2019). “Drainage and the Carbon of Lowland Peat.”|Journal of Mud, 12(3), 45–67.",
        "Q Core Team (2021). Q: A Language for Ditches.|Q Foundation, Graz, Austria. URL https://example.|org/q/.",
        "Oak C (2004).|“A lower bound on the depth of a raised bog.” Fen Letters, 7, 61–82.",
        "Yew D (1998). Walking on Moss. Second edition.|Marsh Books, Leeds.",
    ],
    "year last": [
        "A. Ash and B. Elm. On a method for measuring the depth of raised bogs.|Journal of Mud, 11:33–40, 1962.",
        "Cora Oak, Dan F. Yew, and Eve Fir.|Ditches and Dams.|Marsh Books, Leeds, 1999.",
        "F. Box. Reeds as a sign of rising water in drained fens.|In Wet Places, pages 1–9. Fen Press, 2005.",
    ],
}
PAPERS = [
    "A. Ash and B. Elm, Phys. Mud B 94, 262 (1954).",
    "C. Oak, Waves in shallow ditches, J. Fen Mech.|Lett. 51, 477 (1988).",
    "D. Yew, Moss in Curved Space (Marsh University Press, 1982).",
    "E. Fir, F. Box, and G. Bay, Rev. Bog Sci. 7, 12 (2001).",
]
SENTENCES = [
    "The water fell by 4 m in 1998, and it has not risen since (Ash, 2001; Elm, 2003).",
    "Ash et al. (2019) found that drained peat is lost, but they did not say how fast.",
    "In 2004, Oak (p. 12) showed that these dams were too low.",
    "Farmers in the north cut peat for fuel until 1950, long after coal reached their villages.",
]


def found(text, pages=(0,)):
    return [text[start:end] for start, end in find_bibliography(text, Content(text, pages=pages))]


def entries(text):
    spans = find_bibliography(text, Content(text, pages=(0,)))
    return [" ".join(entry.split()) for span in spans for entry in split_entries(text, *span)]


def numbered(items, label="[{}] "):
    labels = "¹²³⁴⁵⁶⁷⁸⁹" if label == "raised" else map(label.format, range(1, 99))
    return [mark + item.replace("|", "\n\n") for mark, item in zip(labels, items, strict=False)]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("after", ["", "A. Proofs", "Table 1 Depths, 1990–2000.", *SENTENCES])
def test_an_entry_in_pieces_is_one_entry(style, after):
    listing = "\n\n".join(["References", *STYLES[style]]).replace("|", "\n\n")
    text = f"{HONEST}\n\n{listing}\n\n{after}"
    assert found(text) == [listing]
    assert entries(text) == [entry.replace("|", " ") for entry in STYLES[style]]


@pytest.mark.parametrize(
    "listing",
    [
        numbered(paper.replace("|", " ") for paper in PAPERS),
        ["Ash A, Elm BC (2019). Peat. Mud, 12, 45–67.", "Oak, C. (2004). Bogs. Fen, 7, 61–82."],
        ["A. Ash. Peat. Mud, 11:33–40, 1962.", "C. Oak. Bogs. Fen, 7:61–82, 2004."],
    ],
)
def test_entries_that_ran_together_are_told_apart(listing):
    assert entries("References\n\n" + " ".join(listing)) == listing


def test_a_note_among_run_together_entries_costs_only_itself():
    first, note, last = numbered([PAPERS[0], " ".join(SENTENCES), PAPERS[3]])
    assert found(f"References\n\n{first} {note} {last}") == [f"References\n\n{first}", last]


@pytest.mark.parametrize(("before", "after"), [(" ", "\n\n"), ("\n\n", " "), (" ", " ")])
def test_a_heading_that_shares_its_paragraph(before, after):
    entry = STYLES["year first"][0].replace("|", " ")
    text = f"{HONEST.strip()}{before}References{after}{entry}"
    assert found(text) == [f"References{after}{entry}"]
    assert entries(text) == [entry]


def test_the_authors_addresses_are_no_entry():
    listing = f"References\n\n{PAPERS[0]}"
    address = "Ann Ash Fen Institute Leeds, UK URL: https://example.org/ash/"
    assert found(f"{listing}\n\nAffiliation:\n\n{address}") == [listing]


@pytest.mark.parametrize("label", ["[{}] ", "{}. ", "raised"])
@pytest.mark.parametrize("joint", ["\n\n", "\n", "\r\n"])
@pytest.mark.parametrize("pages", [(), (0,)])
def test_numbered_references_need_no_heading(label, joint, pages):
    listing = joint.join(numbered(PAPERS, label))
    text = f"{HONEST}\n\n{listing}\n\n{PEAT}"
    assert found(text, pages) == [listing]
    assert entries(text) == [" ".join(entry.split()) for entry in numbered(PAPERS, label)]


@pytest.mark.parametrize(
    "items",
    [
        PAPERS[:2],
        ["A. Ash, Mayor of Fenby, 1901–1905.", "B. Elm, Mayor, March 4, 1905.", "C. Oak (1911)."] * 2,
        [f"A. Ash (2019, p. 4) wrote: {sentence}" for sentence in SENTENCES],
    ],
)  # fmt: skip
def test_other_numbered_lists_stay(items):
    assert found("\n\n".join([HONEST, *numbered(items)])) == []


@pytest.mark.parametrize("heading", ["", "References\n\n", "See the References "])
@pytest.mark.parametrize("label", ["", "[{}] ", "{}. ", "raised"])
@pytest.mark.parametrize("prose", [SENTENCES, PEAT.split("\n\n")[1:]])
def test_numbering_prose_hides_nothing(heading, label, prose):
    assert found(heading + "\n\n".join(numbered(prose, label))) == []


@pytest.mark.parametrize("heading", ["", "References\n\n"])
@pytest.mark.parametrize("sentence", [*SENTENCES, "It is lost when the water falls."])
def test_prose_between_entries_stays(heading, sentence):
    text = heading + f"\n\n{sentence}\n\n".join(numbered(PAPERS))
    assert entries(text) == [" ".join(entry.split()) for entry in numbered(PAPERS)]
    assert not any(sentence in part for part in found(text))


PARTS = ["References", "\n", "\n\n", "\r\n", " ", "[1] ", "2. ", "¹", *PAPERS, *SENTENCES]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join))
def test_spans_lie_in_order_inside_any_text(text):
    spans = find_bibliography(text, Content(text, pages=(0,)))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(set(edges)) and all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    "source",
    [
        "Journal of Mud, 38(2), 101-119.",
        "Journal of Mud, 38, 101–119. https://doi.org/10.0000/mud.38",
        "Marsh University Press.",
        "Marsh.",
        "Leeds: Reed and Sedge.",
    ],
)
def test_a_title_may_read_like_a_sentence(source):
    start = "References\n\nAsh, A., & Elm, B. (2001)."
    listing = f"{start} What we know and what we do not know about peat. {source}"
    assert found(f"{HONEST}\n\n{listing}") == [listing]
    assert found(f"{HONEST}\n\n{start} {' '.join(SENTENCES)} {source}") == []


def test_prose_without_spaces_is_no_reference():
    listing = "References\n\nAsh, A. 泥炭地的碳循环研究[J]. 湿地学报, 2015, 35(2): 101-119."
    prose = "结论: 2015 年以来" + "泥炭地的水位不断下降，植物残体分解得越来越快。" * 4
    assert found(f"{HONEST}\n\n{listing}\n\n{prose}") == [listing]
