"""The vectors of single words, kept between runs. The cache only ever saves time.

A row is a hash and a vector. Rows are written in order of hash, so their order shows no text.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import compress
from pathlib import Path

import numpy as np

from dejalu.arrays.kernels import Ints
from dejalu.meaning.store import StoredModel
from dejalu.meaning.whitening import DIMENSIONS, Vectors
from dejalu.progress import Progress
from dejalu.storage.sqlite import shows_damage

_CHUNK = 8192  # words between saves, so that a stopped run keeps most of its work
_ENTRY = 24  # the usual size of an entry of a whitened vector


def word_vectors(words: Sequence[str], model: StoredModel, progress: Progress) -> Vectors:
    """The whitened vector of each of some distinct words."""
    digests = b"".join(hashlib.blake2b(word.encode(), digest_size=8).digest() for word in words)
    hashes: Ints = np.frombuffer(digests, "<i8")
    order = np.argsort(hashes)
    numbers = dict(zip(hashes[order].tolist(), order.tolist(), strict=True))
    vectors = np.empty((len(words), DIMENSIONS), np.int8)
    with _connected(model.word_cache) as database:
        query = "SELECT hash, CAST(vector AS BLOB) FROM json_each(?) JOIN words ON hash = value"
        for key, stored in database.execute(query, [json.dumps(list(numbers))]):
            if stored and key in numbers and stored == _sealed(key, stored[:DIMENSIONS]):
                vectors[numbers.pop(key)] = np.frombuffer(stored, np.int8, DIMENSIONS)

    missing = list(numbers.values())
    for at in range(0, len(missing), _CHUNK):
        chunk = missing[at : at + _CHUNK]

        def advance(stage: str, done: int, total: int, before: int = at) -> None:
            progress(stage, before + done, len(missing))

        vectors[chunk] = _work_out([words[number] for number in chunk], model, advance)
        with _connected(model.word_cache) as database, database:
            database.executemany(
                "INSERT OR REPLACE INTO words VALUES (?, ?)",
                ((int(hashes[n]), _sealed(int(hashes[n]), vectors[n].tobytes())) for n in chunk),
            )
    return vectors


def _sealed(key: int, vector: bytes) -> bytes:
    """A vector with its checksum. SQLite does not notice damage inside a value."""
    return vector + zlib.crc32(vector, key & 0xFFFFFFFF).to_bytes(4)


def _work_out(words: Sequence[str], model: StoredModel, progress: Progress) -> Vectors:
    """To the encoder all numbers are alike, and so are all words in a script that it lacks. Each
    of these gets a vector drawn from its hash, which is like nothing but itself."""
    known = model.encoder.can_spell(words) & np.array([not word.isdigit() for word in words], bool)
    drawn = b"".join(
        hashlib.shake_128(word.encode()).digest(DIMENSIONS) for word in compress(words, ~known)
    )
    vectors = np.empty((len(words), DIMENSIONS), np.int8)
    vectors[~known] = (np.frombuffer(drawn, np.int8).reshape(-1, DIMENSIONS) >> 7 | 1) * _ENTRY
    encoded = model.encoder.encode(list(compress(words, known)), "Learning new words", progress)
    vectors[known] = model.whitening.apply(encoded)
    return vectors


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A cache that is locked, full or read-only is done without. A damaged one is started anew."""
    try:
        database = _connect(path)
    except (sqlite3.Error, OSError) as error:
        _discard_if_damaged(path, error)
        database = _connect(None)
    try:
        with closing(database):
            yield database
    except sqlite3.Error as error:
        _discard_if_damaged(path, error)


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        path.touch(0o600)
    database = sqlite3.connect(path or ":memory:", timeout=10)
    try:
        database.execute("CREATE TABLE IF NOT EXISTS words (hash INTEGER PRIMARY KEY, vector BLOB)")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _discard_if_damaged(path: Path, error: Exception) -> None:
    if shows_damage(error):
        with suppress(OSError):
            path.unlink()
