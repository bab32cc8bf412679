"""What the SQLite files have in common."""

import sqlite3


def shows_damage(error: Exception) -> bool:
    """Whether the file itself is at fault, rather than a lock, a permission or a full disk."""
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
