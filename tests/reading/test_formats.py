import io
import textwrap
from unittest import mock

import docx as python_docx
import mammoth
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dejalu
from dejalu.errors import UnreadableError
from dejalu.reading import formats
from dejalu.reading.formats import latex, markup
from tests.reading.files import docx, draw_lines, epub, odt, pdf, w_paragraph, w_run, zipped
from tests.samples import EXAMPLES, example


def read(suffix, data):
    data = data.encode() if isinstance(data, str) else data
    formats.largest_size(suffix)
    return formats.parse(formats.format_of(suffix, data), data)


def hidden(content):
    return [content.text[start:end] for start, end, _ in content.hidden]


def quoted(content):
    return [content.text[start:end].strip() for start, end in content.block_quotes]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, "Déjà lu, příliš 😀\r\nline two\r") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("utf-16-le", "Plain words, saved with no byte-order mark at all."),
        ("cp1252", "L’été dernier, le garçon a goûté une crème brûlée “très” légère à côté de l’hôtel."),
        ("cp1250", "Příliš žluťoučký kůň úpěl ďábelské ódy, když přecházel řeku u našeho města."),
        ("cp1251", "Торфяники занимают лишь три процента суши, однако хранят много углерода."),
    ],
)  # fmt: skip
def test_text_in_any_usual_encoding(encoding, text):
    assert read(".txt", text.encode(encoding)).text == text


def test_one_essay_in_every_format_gives_the_same_matches(write):
    paragraphs = (example("copied") + "\n" + example("edited")).strip().split("\n\n")
    page = "".join(f"<p>{p}</p>" for p in paragraphs)
    lines = [line for p in paragraphs for line in (*textwrap.wrap(p, 90), "")]
    files = {
        "txt": "\n\n".join(paragraphs),
        "wrapped.txt": "\r\n".join(lines),
        "md": "\n".join(lines),
        "tex": "\\documentclass{article}\\begin{document}" + "\n".join(lines) + "\\end{document}",
        "html": page,
        "epub": epub(page),
        "DOCX": docx(*map(w_paragraph, paragraphs)),
        "odt": odt("".join(f"<text:p>{p}</text:p>" for p in paragraphs)),
        "rtf": "{\\rtf1 " + "\\par ".join(paragraphs) + "}",
        "pdf": pdf(lambda c: draw_lines(c, lines[:7]), lambda c: draw_lines(c, lines[7:])),
    }
    paths = [write(f"essay.{suffix}", content) for suffix, content in files.items()]
    result = dejalu.check(paths, EXAMPLES / "sources", sources_only=True, fast=True)
    outcomes = {
        (d.score, *((m.source, m.source_start, m.source_end, m.kind) for m in d.matches))
        for d in result.documents
    }
    assert len(result.documents) == len(files)
    assert [len(outcome) for outcome in outcomes] == [4]
    assert [d.matches[0].pages for d in result.documents if d.id == "essay.pdf"] == [(1, 2)]


def test_docx_agrees_with_mammoth():
    document = python_docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("Title & <more>")
    paragraph = document.add_paragraph("One wo")
    paragraph.add_run("rd,\ttwo 😀").bold = True
    document.add_comment(paragraph.runs, "A marker's remark")
    for number, cell in enumerate(document.add_table(2, 2)._cells):
        cell.text = f"cell {number}"
    document.save(buffer := io.BytesIO())
    assert read(".docx", buffer.getvalue()).text == mammoth.extract_raw_text(buffer).value.strip()


_BOX = f"<w:txbxContent>{w_paragraph('Boxed.')}</w:txbxContent>"
FINAL_TEXTS = {
    ".docx": docx(
        w_paragraph(
            "One ",
            "<w:del><w:r><w:delText>old </w:delText></w:r></w:del>",
            f"<w:ins>{w_run('new')}</w:ins>",
            '<w:r><w:footnoteReference w:id="1"/></w:r>',
            "<w:r><w:instrText>PAGEREF x</w:instrText></w:r>",
            f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{_BOX}</w:drawing></mc:Choice>"
            f"<mc:Fallback><w:pict>{_BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r>",
            f"<w:moveFrom>{w_run(' moved')}</w:moveFrom>",
            " café.",
        ),
        note=" A note.",
    ),
    ".odt": odt(
        "<text:tracked-changes><text:p>old</text:p></text:tracked-changes>"
        "<text:p>One<text:s/>new<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>A note.</text:p></text:note-body></text:note>"
        "<office:annotation><text:p>A remark</text:p></office:annotation>"
        "<draw:frame><draw:text-box><text:p>Boxed.</text:p></draw:text-box></draw:frame> café.</text:p>"
    ),
    ".rtf": r"{\rtf1\ansi{\header Head}One {\deleted old }new{\super\chftn{\*\footnote\chftn A note.}}"
    r"{\field{\*\fldinst PAGEREF x}{\fldrslt  caf\'e9}}.{\*\annotation A remark}"
    r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed.\par}}{\shprslt Boxed.}}}",
    ".epub": epub(
        '<p>One <del>old </del>new<aside epub:type="footnote">A note.</aside></p>'.replace(
            "p>", "div>"
        ).removesuffix("</div>")
        + "\n caf&eacute;.<script>x()</script></div>",
        "<p>Boxed.</p>",
    ),
    ".tex": "\\usepackage{x}\\begin{document}One new\\footnote{A note.} % a remark\n"
    "\\href{page}{caf\\'e}\\label{k}.\n\n\\mbox{Boxed.}\\end{document}",
}


@pytest.mark.parametrize("suffix", FINAL_TEXTS)
def test_the_text_is_the_authors_final_text_with_notes_at_the_end(suffix):
    content = read(suffix, FINAL_TEXTS[suffix])
    assert content.text == "One new café.\n\nBoxed.\n\nA note."
    assert content.notes == ((7, 23, 30),)


def _odt_style(name, properties, family="text"):
    return f'<style:style style:name="{name}" style:family="{family}"><style:text-properties {properties}/></style:style>'


_WHITE = '<w:color w:val="FEFEFE"/>'
FORMATTED = {
    ".docx": docx(
        w_paragraph("seen ", w_run("white", '<w:rStyle w:val="s"/>'), " and ", w_run("tiny", '<w:sz w:val="2"/>')),
        w_paragraph("also ", w_run("off", "<w:vanish/>"), w_run(" on", '<w:vanish w:val="0"/>')),
        w_paragraph(w_run("on dark", _WHITE), properties='<w:shd w:fill="000080"/>'),
        f'<w:tbl><w:tr><w:tc><w:tcPr><w:shd w:fill="000080"/></w:tcPr>{w_paragraph(w_run("cell", _WHITE))}</w:tc></w:tr></w:tbl>',
        w_paragraph("Set in.", properties='<w:ind w:left="720"/>'),
        w_paragraph("A reference.", properties='<w:ind w:left="720" w:hanging="720"/>'),
        styles=f'<w:style w:styleId="s"><w:rPr>{_WHITE}</w:rPr></w:style>',
    ),
    ".odt": odt(
        '<text:p>seen <text:span text:style-name="w">white</text:span> and <text:span text:style-name="t">tiny</text:span>'
        ' also <text:span text:style-name="h">off</text:span></text:p><text:p text:style-name="d">on dark</text:p>'
        '<text:p text:style-name="i">Set in.</text:p>',
        _odt_style("w", 'fo:color="#ffffff"')
        + _odt_style("t", 'fo:font-size="1pt"')
        + _odt_style("h", 'text:display="none"')
        + _odt_style("d", 'fo:color="#ffffff" fo:background-color="#000080"', "paragraph")
        + _odt_style("i", 'fo:margin-left="1.25cm"', "paragraph"),
    ),
    ".rtf": r"{\rtf1{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}seen {\cf1 white} and \fs2 tiny\fs24"
    r"  also \v off\v0\par{\cf1\highlight2 on dark}\par\pard\li720 Set in.\par\pard}",
    ".html": "<style>.w{color:#fff} p::odd{} @media print{p{display:none}}</style><p>seen <b class=w>white</b> and "
    "<i style='font-size:1px'>tiny</i> also <span hidden>off</span><p class=w style='background:navy'>on dark"
    "<blockquote>Set in.</blockquote>",
}  # fmt: skip


@pytest.mark.parametrize("suffix", FORMATTED)
def test_hidden_text_and_block_quotations_are_marked(suffix):
    content = read(suffix, FORMATTED[suffix])
    assert hidden(content) == ["white", "tiny", "off"]
    assert quoted(content) == ["Set in."]
    assert "on dark" in content.text


def test_indenting_everything_quotes_nothing():
    assert (
        quoted(read(".docx", docx(w_paragraph("All.", properties='<w:ind w:left="720"/>')))) == []
    )


def test_markdown():
    content = read(
        ".md", "---\ntitle: x\n---\n# A *title*\n\n> Said[^a] [here](page).\n\n[^a]: A note.\n"
    )
    assert content.text.strip() == "A title\n\nSaid[¹] here.\n\nA note."
    assert quoted(content) == ["Said[¹] here."]


def test_latex_citations_leave_a_place_but_no_words():
    content = read(".tex", "``Moss'' grows\\citep[p.~4]{key}.")
    assert (content.text, content.citations) == ("“Moss” grows.", (12,))


@pytest.mark.parametrize(
    ("suffix", "data"),
    [(".html", "a&#2;b&#3;c"), (".tex", "a\x02b\x03c"), (".rtf", r"{\rtf1 a\'02b\u3 c}")],
)
def test_a_file_cannot_hold_the_readers_own_codes(suffix, data):
    content = read(suffix, data)
    assert (content.text, content.hidden) == ("abc", ())


def test_a_renamed_file_is_read_as_what_it_is():
    assert read(".doc", r"{\rtf1 \u-10179?\u-8704? words}").text == "😀 words"
    assert read(".pdf", docx(w_paragraph("words"))).text == "words"


@pytest.mark.parametrize(
    ("suffix", "data", "reason"),
    [
        (".doc", b"\xd0\xcf\x11\xe0" + bytes(99), "old Word format.*save it as DOCX"),
        (".docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "locked"),
        (".odt", zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "locked"),
        (".pdf", pdf(lambda canvas: None, encrypt="secret"), "locked"),
        (".html", b"<div>" * 5000, "nested past"),
        (".pages", b"PK", "Pages.*export it"),
        (".docx", zipped({"other": ""}), "damaged"),
        (".docx", zipped({"word/document.xml": bytes(60_000_000)}), "100 times its size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_say_why(suffix, data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(suffix, data)


@given(st.text("ab \x01\x02\x03\x04\x05\x06\x07\x08\x0e\x0f\x10\x11\x12", max_size=40))
def test_any_markup_keeps_every_letter_and_gives_spans_inside_the_text(marked):
    content = markup.assemble(marked)
    assert sorted("".join(content.text.split())) == sorted("".join(markup.clean(marked).split()))
    spans = [
        *(h[:2] for h in content.hidden),
        *content.block_quotes,
        *(n[1:] for n in content.notes),
    ]
    assert all(0 <= start <= end <= len(content.text) for start, end in spans)


@pytest.mark.parametrize(
    ("style", "is_hidden"),
    [
        ("position:absolute;left:-9999px", True),
        ("opacity:0.01", True),
        ("color:rgb(255 255 255);background:#fff none", True),
        ("height:0;overflow:hidden", True),
        ("opacity:0.5;margin-left:-2em", False),
        ("color:white;background:url(night.png)", False),
    ],
)
def test_ways_to_hide_text_in_html(style, is_hidden):
    assert hidden(read(".html", f"seen <span style='{style}'>x</span>")) == ["x"] * is_hidden


@pytest.mark.parametrize(
    ("suffix", "data"),
    [
        (".md", "The <script> tag. Last words."),
        (".tex", r"\abstract{Last words.}\begin{document}\end{document}"),
        (".tex", r"\begin{verbatim}100% Last words.\end{verbatim}"),
        (".doc", "<html><p>Last words."),
    ],
)
def test_no_text_is_lost(suffix, data):
    assert "Last words." in read(suffix, data).text


def test_a_cut_off_rtf_says_so():
    assert "cut off" in read(".rtf", r"{\rtf1 Half of the").unread
    assert read(".rtf", r"{\rtf1 All of it}").unread == ""


_LATEX = [
    *"peat moss grows slowly, naïve 1850 { } $ % ~ -- `` '' . & \\\\ \\emph \\footnote{ \\item".split(),
    *("\\'", "\\frac", "\\cite{a}", "\\section{", "\\begin{quote}", "\\end{quote}", "\n", "\n\n"),
    *("\\verb!a", "\\verb.a", "bogs!", "a--b", "a''b", "why?`", "\\href", "\\textcolor"),
    *["peat moss grows very slowly indeed", "in wet, ice-cold fens. It's so; why? See 2.5"] * 6,
]


@given(st.lists(st.sampled_from(_LATEX), min_size=1, max_size=30))
def test_latex_reads_the_same_when_its_prose_bypasses_the_parser(tokens):
    def outcome():
        try:
            return latex.read(" ".join(tokens).encode())
        except Exception as error:
            return type(error)

    quick = outcome()
    with mock.patch.object(latex, "_STAND_INS", range(0)):
        assert outcome() == quick
