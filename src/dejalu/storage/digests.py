"""Tells versions of weights, tables, templates and runs apart."""

import hashlib
import zlib
from collections.abc import Iterable


def short_digest(content: bytes) -> str:
    """Signatures, libraries and the names of caches hold it, so it must never change."""
    return f"{zlib.crc32(content):08x}"


def digest_of(values: Iterable[object]) -> str:
    """Names the saved progress of a run, by all that it depends on."""
    digest = hashlib.sha256()
    for value in values:
        digest.update(ascii(value).encode())
    return digest.hexdigest()[:32]
