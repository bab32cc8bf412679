import textwrap

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from dejalu.errors import UnreadableError
from dejalu.reading.formats import pdf as reader
from tests.reading.files import draw_lines, pdf
from tests.samples import BEAVER_PARAGRAPHS, PEAT

TEXT = BEAVER_PARAGRAPHS[1]
LINES = textwrap.wrap(TEXT, 45)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 230)), 0, 0, 595, 842)


def write(canvas, *pieces, at=(72, 740)):
    """Each piece is text, or text and the calls that style it."""
    line = canvas.beginText(*at)
    for text, style in ((piece, {}) if isinstance(piece, str) else piece for piece in pieces):
        plain = {
            "setFont": ("Helvetica", 11),
            "setFillGray": (0,),
            "setRise": (0,),
            "setTextRenderMode": (0,),
        }
        for call, arguments in (plain | style).items():
            getattr(line, call)(*arguments)
        line.textOut(text)
    canvas.drawText(line)


WHITE = {"setFillGray": (1,)}
SMALL = {"setFont": ("Helvetica", 9)}
RAISED = {"setFont": ("Helvetica", 6), "setRise": (4,)}
INKLESS = {"setTextRenderMode": (3,)}


@pytest.mark.parametrize("step", [0, 1])
def test_heads_and_page_and_line_numbers_are_left_out(step):
    def page(number):
        def draw(canvas):
            canvas.drawString(72, 800, f"Beavers, part {number}")
            for row, line in enumerate(LINES[5 * number : 5 * number + 5]):
                if step:
                    canvas.drawRightString(50, 740 - 14 * row, str(5 * number + row + 1))
                canvas.drawString(72, 740 - 14 * row, line)
            canvas.drawString(290, 40, f"- {number + 1} -")

        return draw

    content = reader.read(pdf(page(0), page(1)))
    assert content.text == " ".join(LINES[:10])
    assert content.pages == (0, TEXT.index(LINES[5]))


def test_columns_and_hyphens_do_not_break_the_text():
    def draw(canvas):
        draw_lines(
            canvas,
            [
                "The stream is much too shal-",
                "low for a beaver in North-",
                "West Wales to live in, and it con-",
            ],
        )
        draw_lines(canvas, ["tinues to fall."], left=320)

    assert reader.read(pdf(draw)).text == (
        "The stream is much too shallow for a beaver in North-West Wales to live in, and it continues to fall."
    )


def test_a_footnote_moves_to_the_end():
    def first(canvas):
        write(canvas, LINES[0], ("1", RAISED))
        draw_lines(canvas, LINES[1:4], top=726)
        write(canvas, ("1", RAISED), (" A note at the foot.", SMALL), at=(72, 90))

    content = reader.read(pdf(first, lambda canvas: draw_lines(canvas, LINES[4:])))
    assert content.text == f"{TEXT}\n\nA note at the foot."
    assert [note.at for note in content.notes] == [len(LINES[0])]


def test_hidden_text_is_told_from_white_on_dark():
    def draw(canvas):
        canvas.setFillGray(0.1)
        canvas.rect(60, 690, 300, 24, stroke=0, fill=1)
        write(canvas, ("on dark", WHITE), at=(72, 698))
        tiny = {"setFont": ("Helvetica", 1)}
        write(
            canvas, "seen ", ("white", WHITE), " and ", ("tiny", tiny), " or ", ("inkless", INKLESS)
        )

    content = reader.read(pdf(draw))
    assert [content.text[start:end] for start, end, _ in content.hidden] == [
        "white",
        "tiny",
        "inkless",
    ]


def test_an_ocr_layer_is_the_text():
    def draw(canvas):
        scan(canvas)
        for row, line in enumerate(LINES):
            write(canvas, (line, INKLESS), at=(72, 740 - 14 * row))

    content = reader.read(pdf(draw))
    assert (content.text, content.hidden, content.unread) == (TEXT, (), "")


def test_a_scan_is_refused_even_with_a_page_number():
    with pytest.raises(UnreadableError, match="run OCR"):
        reader.read(
            pdf(lambda canvas: (scan(canvas), canvas.drawString(72, 400, "Scanned at noon")))
        )


def test_a_partly_scanned_pdf_is_flagged(run, write):
    write("essay.pdf", pdf(lambda canvas: draw_lines(canvas, LINES), scan, lambda canvas: None))
    write("source.txt", PEAT)
    outcome = run("check", "essay.pdf", "--against", "source.txt", "--fast", "--json", "-")
    ((flag,),) = (document["flags"] for document in outcome.json["documents"])
    assert (outcome.status, flag["kind"]) == (3, "partly-checked")
    assert "page 2 has no text layer" in flag["message"]
    assert run("check", "source.txt", "--against", "essay.pdf", "--fast").status == 3


@pytest.mark.parametrize("cover_first", [True, False], ids=["black on black", "under a white box"])
def test_text_that_the_drawn_page_does_not_show_is_hidden(cover_first):
    def cover(canvas):
        canvas.setFillGray(0 if cover_first else 1)
        canvas.rect(60, 690, 300, 24, stroke=0, fill=1)

    def padding(canvas):
        write(canvas, "padding", at=(72, 698))

    def draw(canvas):
        write(canvas, "seen")
        for step in (cover, padding) if cover_first else (padding, cover):
            step(canvas)

    content = reader.read(pdf(draw))
    assert [content.text[start:end] for start, end, _ in content.hidden] == ["padding"]


def test_a_watermark_is_left_out_but_the_last_line_of_a_page_is_not():
    def draw(canvas):
        draw_lines(canvas, LINES[:3], top=130)
        draw_lines(canvas, LINES[3:4], top=72)
        canvas.rotate(45)
        canvas.drawString(400, 100, "DRAFT")

    assert reader.read(pdf(draw)).text.split() == " ".join(LINES[:4]).split()


@pytest.mark.parametrize(("top", "style"), [(740, {}), (440, SMALL)], ids=["high", "small"])
def test_an_affiliation_does_not_turn_the_page_below_it_into_a_footnote(top, style):
    def draw(canvas):
        write(canvas, "Ann Roe", ("1", RAISED), at=(72, top))
        write(canvas, ("1", RAISED), ("School of Fens", style), at=(72, top - 30))
        draw_lines(canvas, LINES, top=top - 70)

    content = reader.read(pdf(draw))
    assert content.notes == () and content.text.endswith(TEXT)


def test_a_journals_foot_on_the_first_page_alone_is_left_out():
    def first(canvas):
        draw_lines(canvas, LINES[:4], top=110)
        foot = "Journal of Fens and Mires | Volume 12, number 3 | Spring 2026 | pages 1-8"
        write(canvas, (foot, {"setFont": ("Helvetica", 7)}), at=(72, 36))

    assert reader.read(pdf(first, lambda canvas: draw_lines(canvas, LINES[4:]))).text == TEXT


def test_a_bracket_on_a_shaded_box_is_not_hidden():
    def draw(canvas):
        canvas.setFillGray(0.85)
        canvas.rect(60, 600, 400, 160, stroke=0, fill=1)
        canvas.setFillGray(0)
        for size in range(7, 13):
            canvas.setFont("Times-Roman", size)
            for step in range(10):
                canvas.drawString(72 + 20.13 * step, 740 - 20.2 * (size - 7), "[")

    assert reader.read(pdf(draw)).hidden == ()
