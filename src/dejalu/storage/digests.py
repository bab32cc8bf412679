"""Tells versions of weights, tables and templates apart."""

import zlib


def short_digest(content: bytes) -> str:
    """Signatures, libraries and the names of caches hold it, so it must never change."""
    return f"{zlib.crc32(content):08x}"
