"""PDF files."""

import pypdfium2

from dejalu.document import Content
from dejalu.errors import UnreadableError


def read(data: bytes) -> Content:
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = [page.get_textpage().get_text_range() for page in pdf]
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise UnreadableError("the PDF is locked; save a copy without the password") from error
        raise UnreadableError("it is damaged, or is not a PDF") from error
    text = "\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "")
    if not text.strip():
        raise UnreadableError("the PDF has no text layer; run OCR on it first")
    return Content(text)
