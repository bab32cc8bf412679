"""PDF files: lines are read off each page, and then put back into running text."""

import pypdfium2

from dejalu.document import Content
from dejalu.errors import UnreadableError
from dejalu.reading.formats import markup, plain
from dejalu.reading.formats.pdf.furniture import remove_furniture
from dejalu.reading.formats.pdf.layout import marked
from dejalu.reading.formats.pdf.page import read_page

_SCAN = 0.3  # of a page
_STAMP = 250  # characters that a scanner or a library may add to a page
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
    texts = [markup.clean("".join(line.text for line in page.lines)) for page in pages]
    # Fonts that do not say which letters they draw give garbage.
    textless = [
        (page.pictured > _SCAN and len(text) < _STAMP) or plain.is_garbage(text, 0.3)
        for page, text in zip(pages, texts, strict=True)
    ]
    if all(lacking or not text for lacking, text in zip(textless, texts, strict=True)):
        raise UnreadableError("the PDF has no text layer; run OCR on it first")
    unread = [
        n + 1
        for n, page in enumerate(pages)
        if textless[n] or page.pictured > markup.PAGE_OF_PICTURE
    ]
    return markup.assemble(marked(pages), _describe(unread) if unread else "")


def _describe(numbers: list[int]) -> str:
    named = ", ".join(map(str, numbers[:_PAGES_NAMED]))
    if len(numbers) > _PAGES_NAMED:
        named += f" and {len(numbers) - _PAGES_NAMED} more"
    subject = f"pages {named} have" if len(numbers) > 1 else f"page {named} has"
    return f"{subject} no text layer, or a large picture; if there is text in it, run OCR"
