"""`dejalu text`."""

import sys
from pathlib import Path

from dejalu.errors import DejaluError, UnreadableError


def text(file: Path, /) -> None:
    """Print the text that offsets refer to.

    Args:
        file: The document to read.
    """
    from dejalu.reading.formats import read_file
    from dejalu.report.terminal import harmless

    try:
        content = read_file(file).text
    except UnreadableError as error:
        raise DejaluError(f"{file}: {error}") from error
    if sys.stdout.isatty():
        content = harmless(content).removesuffix("\n") + "\n"
    sys.stdout.buffer.write(content.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()
