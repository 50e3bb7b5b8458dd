"""Every vector that a model has made, by content, shared by all workspaces and processes."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import xxhash

from concept_server.store import cache

_KEYS_A_QUERY = 900
_TABLE = "CREATE TABLE vectors (key INTEGER UNIQUE, record BLOB, checksum INTEGER)"
_SELECT = "SELECT key, record, checksum FROM vectors WHERE typeof(record) || typeof(checksum) = 'blobinteger'"

log = logging.getLogger(__name__)


class _DamageError(sqlite3.DatabaseError):
    pass


class VectorStore:
    def __init__(self, fingerprint: str) -> None:
        self.path = cache.cache_folder() / "vectors" / f"{fingerprint}.sqlite"

    def get(self, keys: list[int]) -> dict[int, bytes]:
        found: dict[int, bytes] = {}
        with self._database() as database:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                marks = ",".join("?" * len(some))
                rows = database.execute(f"{_SELECT} AND key IN ({marks})", some)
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
        """The file serves every workspace, so only proof of damage removes it."""
        code = getattr(error, "sqlite_errorname", "")
        is_damage = code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or "unsupported file format" in str(
            error
        )
        if is_damage or isinstance(error, _DamageError | TypeError | UnicodeError):
            log.warning("the stored vectors are damaged (%s), and will be built again", error)
            cache.remove(self.path)
        else:
            cache.warn_unwritable(error)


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
    database.execute(_TABLE.replace("TABLE", "TABLE IF NOT EXISTS"))
    tables = database.execute("SELECT CAST(sql AS BLOB) FROM sqlite_master WHERE type = 'table'").fetchall()
    if tables != [(_TABLE.encode(),)]:
        raise _DamageError("its table has changed")
    return database


def _checksum(key: int, record: bytes) -> int:
    return xxhash.xxh32_intdigest(record, seed=key & 0xFFFFFFFF)
