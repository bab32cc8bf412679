"""The library's SQLite file: its format, and transactions on it. docs/library.md describes it."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from dejalu.errors import DejaluError
from dejalu.reading.results import LIBRARY_FILE
from dejalu.storage.disk import flush_to_disk
from dejalu.storage.sqlite import shows_damage

FORMAT = 2
_APPLICATION = int.from_bytes(b"djlu")
_LOCK, _DRAFT = "writer.lock", "new.sqlite"
_PATIENCE = 120  # seconds, for another process's transaction
# The columns that format 2 added to `documents`, with their values in a row of format 1.
_SINCE_2 = {"title": "NULL", "url": "NULL", "series": "NULL", "date_is_last_edit": "0"}
_ADDED = "title TEXT", "url TEXT", "series TEXT", "date_is_last_edit INTEGER NOT NULL DEFAULT 0"

_TABLES = {
    "documents": [
        f"""CREATE TABLE documents (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL,
            collection TEXT NOT NULL, author TEXT, account TEXT, author_key TEXT NOT NULL,
            date TEXT, added TEXT NOT NULL, path TEXT NOT NULL, size INTEGER NOT NULL,
            digest BLOB NOT NULL, layout TEXT NOT NULL, {", ".join(_ADDED)})""",
        "CREATE UNIQUE INDEX by_id ON documents (id)",
        "CREATE INDEX by_identity ON documents (name, collection, author_key)",
        "CREATE INDEX by_path ON documents (path, collection, author_key)",
        "CREATE INDEX by_digest ON documents (digest)",
    ],
    "texts": ["CREATE TABLE texts (number INTEGER PRIMARY KEY, text BLOB NOT NULL)"],
    "segments": [
        """CREATE TABLE segments (
            file TEXT PRIMARY KEY, kind TEXT NOT NULL, rules TEXT NOT NULL,
            first INTEGER NOT NULL, last INTEGER NOT NULL, size INTEGER NOT NULL,
            checksum INTEGER NOT NULL, head_checksum INTEGER NOT NULL, stale INTEGER NOT NULL)"""
    ],
    "state": [
        "CREATE TABLE state (last_number INTEGER NOT NULL, blanked_bytes INTEGER NOT NULL)",
        "INSERT INTO state VALUES (0, 0)",
    ],
}

_log = logging.getLogger(__name__)


class Database:
    """Each transaction has a connection of its own, so threads can share this."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / LIBRARY_FILE

    def require(self) -> None:
        with self.reading():
            pass

    def require_sound(self) -> None:
        """Reads the whole file."""
        with self.reading() as connection:
            if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise self._damaged()

    def is_new(self) -> bool:
        """Whether there is no library yet. Fails if there can be none, or it cannot be used."""
        with self._explaining():
            if self.folder.exists() and not self.folder.is_dir():
                raise DejaluError(f"{self.folder} is a file; a library is a folder")
            ours = _LOCK, _DRAFT, ".DS_Store"
            foreign = any(not path.name.startswith(ours) for path in self.folder.glob("*"))
            if self.path.exists():
                self.require()
                return False
        if foreign:
            raise DejaluError(f"{self.folder} holds other files; give a library a new folder")
        return True

    def create_if_missing(self) -> None:
        """The file appears whole or not at all, so an empty one is never taken for a library."""
        if self.is_new():
            with self._explaining():
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
            with self.sole_writer():
                if not self.path.exists():
                    self._create()
                    _log.info(f"Started a new library in {self.folder}.")

    def _create(self) -> None:
        draft = self.folder / _DRAFT
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA auto_vacuum = FULL; BEGIN;"
                f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT};"
                f"{';'.join(line for table in _TABLES.values() for line in table)}; COMMIT"
            )
        draft.replace(self.path)
        flush_to_disk(self.folder)

    @contextmanager
    def sole_writer(self, wait: bool = True) -> Iterator[None]:
        """The system frees the lock when its process ends, however that happens."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / _LOCK, mode=self.file_mode() | 0o600)  # or it refuses
        with self._explaining():
            try:
                lock.acquire(blocking=False)
            except Timeout:
                if not wait:
                    raise DejaluError(f"the library {self.folder} is being changed") from None
                _log.warning(f"Waiting for another process that is changing {self.folder}.")
                lock.acquire()
            try:
                yield
            finally:
                lock.release()

    def file_mode(self) -> int:
        """The other files are as private as the database."""
        return self.path.stat().st_mode & 0o666 if self.path.exists() else 0o600

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """No writer can commit meanwhile, so keep it short."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self, documents: bool = False) -> Iterator[sqlite3.Connection]:
        """Only a change to `documents` brings an older format up to date, in the same commit."""
        with self._transaction("BEGIN IMMEDIATE", migrating=documents) as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str, migrating: bool = False) -> Iterator[sqlite3.Connection]:
        with self._explaining():
            if not self.path.is_file():
                raise DejaluError(f"there is no library in {self.folder}")
            # Not `as_uri`, which makes a host of a Windows share's server. SQLite refuses that.
            address = f"file:{quote(bytes(self.path.absolute()), safe='')}?mode=rw"
            connection = sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)
            # A rollback journal is gone after each commit. A write-ahead log would keep old text.
            with closing(connection):
                connection.executescript(
                    f"PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; "
                    f"PRAGMA fullfsync = ON; "  # on macOS, a plain fsync stops at the disk's cache
                    f"PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000; {begin}"
                )
                if self._format(connection) == 1:
                    (_migrate if migrating else _show_as_current)(connection)
                yield connection
                connection.execute("COMMIT")

    def _format(self, connection: sqlite3.Connection) -> int:
        application, format = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version")
        )
        if application != _APPLICATION:
            raise DejaluError(f"{self.path} is damaged, or is no library; restore it from a backup")
        if format > FORMAT:
            raise DejaluError(
                f"the library {self.folder} has format {format}, and this version of dejalu reads "
                f"up to format {FORMAT}; upgrade dejalu"
            )
        return int(format)

    def _damaged(self) -> DejaluError:
        return DejaluError(f"{self.path} is damaged; restore it from a backup")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if shows_damage(error):
                raise self._damaged() from error
            reason = getattr(error, "strerror", None) or error
            raise DejaluError(f"cannot use the library {self.folder}: {reason}") from error


def _migrate(connection: sqlite3.Connection) -> None:
    for column in _ADDED:
        connection.execute(f"ALTER TABLE documents ADD COLUMN {column}")
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def _show_as_current(connection: sqlite3.Connection) -> None:
    """A view in memory hides the old table from this connection. The file is not touched."""
    added = ", ".join(f"{value} AS {column}" for column, value in _SINCE_2.items())
    connection.execute(f"CREATE TEMP VIEW documents AS SELECT *, {added} FROM main.documents")


def rewrite(connection: sqlite3.Connection, table: str, kept: str = "true") -> None:
    """Copy a table to fresh pages, and blank the old ones.

    `secure_delete` alone is not enough: when SQLite moves rows between pages, it can leave copies
    of them in a page's unused space, which outlast the rows.
    """
    create, *indexes = _TABLES[table]
    copy = f"INSERT INTO {table} SELECT * FROM old WHERE {kept} ORDER BY number"
    for line in (f"ALTER TABLE {table} RENAME TO old", create, copy, "DROP TABLE old", *indexes):
        connection.execute(line)
