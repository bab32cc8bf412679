"""PDF files: `page` reads lines off a page, and `layout` puts them back into running text."""

import pypdfium2

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading.formats import markup, plain
from dejalu.reading.formats.pdf.layout import marked, remove_furniture
from dejalu.reading.formats.pdf.page import read_page

# A stamp or a page number on a scanned page is not its text.
_SCAN_CHARACTERS = 80
_PAGES_NAMED = 10


def read(data: bytes) -> Content:
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = [read_page(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise UnreadableError("the PDF is locked; save a copy without the password") from error
        raise UnreadableError("it is damaged, or is not a PDF") from error
    remove_furniture(pages)
    texts = ["".join(line.text for line in page.lines) for page in pages]
    unread = [
        number
        for number, (page, text) in enumerate(zip(pages, texts, strict=True), 1)
        # Fonts that do not say which letters they draw give garbage.
        if (page.pictured and len(text) < _SCAN_CHARACTERS)
        or plain.is_garbage(markup.clean(text), 0.3)
    ]
    if sum(map(bool, texts)) == sum(bool(texts[number - 1]) for number in unread):
        raise UnreadableError("the PDF has no text layer; run OCR on it first")
    return markup.assemble(marked(pages), _describe(unread) if unread else "")


def _describe(numbers: list[int]) -> str:
    named = ", ".join(map(str, numbers[:_PAGES_NAMED]))
    if len(numbers) > _PAGES_NAMED:
        named += f" and {len(numbers) - _PAGES_NAMED} more"
    subject = f"pages {named} have" if len(numbers) > 1 else f"page {named} has"
    return f"{subject} no text layer; run OCR on the PDF to check all of it"
