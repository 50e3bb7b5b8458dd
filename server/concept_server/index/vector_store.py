"""Every vector that a model has made, by content, shared by all workspaces and processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import xxhash

from concept_server.index import cache

_KEYS_A_QUERY = 900
# These say nothing against the file. Any other failure means that it is damaged.
_CANNOT_WRITE = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "PERM", "READONLY")


class VectorStore:
    def __init__(self, fingerprint: str) -> None:
        self.path = cache.cache_folder() / "vectors" / f"{fingerprint}.sqlite"

    def get(self, keys: list[int]) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        with self._database() as database:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                marks = ",".join("?" * len(some))
                rows = database.execute(
                    f"SELECT key, record, checksum FROM vectors WHERE key IN ({marks})", some
                )
                found |= {key: record for key, record, checksum in rows if checksum == _checksum(key, record)}
        return found

    def put(self, records: dict[int, bytes]) -> None:
        rows = [(key, record, _checksum(key, record)) for key, record in records.items()]
        with self._database() as database, database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def keep_only(self, keys: set[int]) -> None:
        with self._database() as database:
            stale = [row for row in database.execute("SELECT key FROM vectors") if row[0] not in keys]
            if len(stale) > len(keys) // 4:  # less is not worth rewriting the file
                with database:
                    database.executemany("DELETE FROM vectors WHERE key = ?", stale)
                database.execute("VACUUM")

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """A connection whose failures only cost the work that it would have saved."""
        try:
            database = _connect(self.path)
        except (OSError, sqlite3.Error, UnicodeError) as error:
            self._recover(error)
            database = _with_table(sqlite3.connect(":memory:"))
        try:
            with closing(database):
                yield database
        except (sqlite3.Error, TypeError, UnicodeError) as error:
            self._recover(error)

    def _recover(self, error: Exception) -> None:
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if isinstance(error, OSError) or code.startswith(_CANNOT_WRITE):
            cache.warn_unwritable(error)
        else:
            cache.remove(self.path)


def _connect(path: Path) -> sqlite3.Connection:
    cache.make_private_folder(path.parent)
    if not path.exists():
        path.touch(mode=0o600)
    database = sqlite3.connect(path, timeout=30)
    try:
        # A power cut may then damage the file, which the checksums catch; a kill cannot.
        database.execute("PRAGMA synchronous = OFF")
        return _with_table(database)
    except Exception:
        database.close()
        raise


def _with_table(database: sqlite3.Connection) -> sqlite3.Connection:
    database.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER UNIQUE, record BLOB, checksum INTEGER)")
    return database


def _checksum(key: int, record: bytes) -> int:
    return xxhash.xxh32_intdigest(record, seed=key & 0xFFFFFFFF)
