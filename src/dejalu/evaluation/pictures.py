"""Saves plots."""

import io
from pathlib import Path

from matplotlib.figure import Figure

from dejalu.errors import DejaluError
from dejalu.storage.disk import write_whole

_SUFFIXES = ".png", ".svg", ".pdf"


def require_picture_name(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise DejaluError(f"cannot write {path}: its name must end in one of {' '.join(_SUFFIXES)}")


def write_picture(path: Path, figure: Figure) -> None:
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower())
    write_whole(path, image.getvalue())
