import re

import pytest

import dejalu
from dejalu.document import Content
from dejalu.text.tampering import undo_tampering
from tests.reading.files import docx, w_paragraph, w_run
from tests.samples import HONEST, PEAT, PEAT_PARAGRAPHS, prose

COPIED = PEAT_PARAGRAPHS[2]
WHITE, TINY, OFF = '<w:color w:val="FFFFFF"/>', '<w:sz w:val="2"/>', "<w:vanish/>"


def checked(essay):
    result = dejalu.check(essay, {"source": PEAT}, fast=True)
    return result.documents[0], result.text(result.documents[0].id)


@pytest.mark.parametrize(
    ("disguised", "kind"),
    [
        (COPIED.translate(str.maketrans("aeopc", "аеорс")), "lookalike-letters"),
        (COPIED.translate(str.maketrans("ovu", "ονυ")), "lookalike-letters"),
        ("\u200b".join(COPIED), "invisible-characters"),
        (re.sub(r"(\w\w)(\w)", "\\1\xad\\2", COPIED), "invisible-characters"),
        (COPIED.replace(" ", "\u200b"), "invisible-characters"),
        (COPIED.replace(" ", "\u3164"), "invisible-characters"),
        (re.sub(r"(\w\w)(\w)", "\\1\u200a\\2", COPIED), "invisible-characters"),
    ],
    ids=["Cyrillic", "Greek", "zero-width", "soft hyphens", "no spaces", "fillers", "hair spaces"],
)
def test_disguised_letters_keep_the_score_and_raise_a_flag(disguised, kind):
    document, _ = checked({"essay": f"{HONEST}\n{disguised}"})
    assert document.score == checked({"essay": f"{HONEST}\n{COPIED}"})[0].score > 0
    (flag,) = document.flags
    assert flag.kind == kind
    assert (
        len(HONEST) < flag.start < len(HONEST) + 20 and flag.end > len(HONEST) + len(disguised) - 20
    )


def _between(pieces, look):
    return w_run("x", look).join(map(w_run, pieces))


@pytest.mark.parametrize(
    "runs",
    [
        _between(COPIED.split(), WHITE),
        _between(COPIED.split(), TINY),
        _between(COPIED.split(), OFF),
        _between(re.findall(".{1,7}", COPIED), OFF),
        w_run(COPIED) + w_run(" " + prose(0, 500), WHITE),
        w_run("“", WHITE) + w_run(COPIED) + w_run("” (Ash, 2001)", WHITE),
    ],
    ids=[
        "white spaces",
        "tiny spaces",
        "hidden spaces",
        "hidden letters",
        "padding",
        "quotation marks",
    ],
)
def test_hidden_text_keeps_the_score_and_raises_a_flag(write, runs):
    document, _ = checked(write("essay.docx", docx(w_paragraph(HONEST), w_paragraph(runs))))
    assert document.score == checked({"essay": f"{HONEST}\n{COPIED}"})[0].score
    assert {flag.kind for flag in document.flags} == {"hidden-text"}
    assert [match.attribution for match in document.matches] == ["none"]


@pytest.mark.parametrize(
    "text",
    [
        "Торф растёт медленно. IT-компания купила iPhone и Wi-Fi роутер, а cистема работает хорошо в ХIХ, ХVII и ХVIII веках.",
        "Η τύρφη σχηματίζεται αργά, όπως γράφει το BBC και η NASA στο YouTube.",
        "TNFα, NF-κB, IκBα and PPARγ at 5 μm; Δx = dν/dt, 2πrh, ρgh, sin𝑥 + cos𝑦 + log𝑛, αβγ, sin𝑥cos𝑦, sin𝑎sin𝑏, cos𝑎cos𝑏",
        "Die Ent\xadwäs\xadse\xadrung der Moo\xadre ver\xadän\xaddert die Land\xadschaft. Auf\u200clage "
        * 5,
        "می\u200cخواهم " * 9 + "👩\u200d🔬 " * 9 + "ไป\u200bเที่ยว " * 9 + "\u200bpasted\u200b " * 9,
    ],
    ids=["Russian", "Greek", "formulas", "hyphenation", "joiners"],
)
def test_honest_text_raises_no_flag(text):
    assert undo_tampering(Content(text * 3)) == (text * 3, [])
