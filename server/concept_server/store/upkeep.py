"""Keeps the cache small, and free of source code that its owner has deleted."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from concept_model.errors import UserError
from concept_model.languages import language_of
from concept_server.store import cache

_LIMIT_VARIABLE = "CONCEPT_SEARCH_CACHE_MB"
_DEFAULT_MEGABYTES = 5000
_LONGEST_WRITE_SECONDS = 3600
# Another release may still be in use beside this one, in an editor say.
_OTHER_FORMAT_SECONDS = 7 * 24 * 3600


class _Usage(NamedTuple):
    last_used: float
    size: int
    path: Path


def size_limit() -> int:
    megabytes = os.environ.get(_LIMIT_VARIABLE) or str(_DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise UserError(f"{_LIMIT_VARIABLE} must be a whole number of megabytes, not {megabytes}")
    return int(megabytes) * 1_000_000


def drop_leftovers() -> None:
    """Removes half-written files, and the indexes of vanished folders, archives and releases."""
    now = time.time()
    for home in _homes():
        for partial in cache.listing(home, "*.partial"):
            if now - _usage(partial).last_used > _LONGEST_WRITE_SECONDS:
                cache.remove(partial)
        if _is_abandoned(home, now):
            _remove(home)
    for folder in _other_formats():
        if now - _usage(folder).last_used > _OTHER_FORMAT_SECONDS:
            _remove(folder)


def overlapping_roots(roots: list[Path]) -> list[Path]:
    """The other indexed folders that hold some of the same files. Another release's indexes are removed."""
    found = []
    for home in cache.listing(cache.cache_folder().parent, "index-v*/workspaces/*"):
        other = _root_of(home)
        if other and any(other.is_relative_to(root) or root.is_relative_to(other) for root in roots):
            if not home.is_relative_to(cache.cache_folder()):
                _remove(home)
            elif other not in roots:
                found.append(other)
    return found


def shrink(limit: int, in_use: set[Path]) -> bool:
    """Removes what has gone unused for longest, until the cache fits. Returns whether it does."""
    vectors = cache.listing(cache.cache_folder(), "vectors/*.sqlite")
    usages = sorted(map(_usage, _homes() + vectors + _other_formats()))
    total = sum(usage.size for usage in usages)
    for usage in usages:
        if total > limit and usage.path not in in_use:
            _remove(usage.path)
            total -= usage.size
    return total <= limit


def clear_cache() -> tuple[Path, int]:
    """Returns the cache's folder and the size of what was in it. Other files in the folder are not ours."""
    size = 0
    for folder in _formats():
        size += _usage(folder).size
        _remove(folder)
        if os.path.lexists(folder):
            raise UserError(f"cannot remove all of {folder}: it is read-only or in use")
    return cache.cache_folder().parent, size


def _root_of(home: Path) -> Path | None:
    written = cache.load(home / cache.ROOT_NOTE, lambda file: os.fsdecode(file.read()))
    return Path(written) if written else None


def _is_abandoned(home: Path, now: float) -> bool:
    if root := _root_of(home):
        return not os.path.exists(root)
    # Without its note, a folder may be one that another process has only just made.
    return (
        not os.path.exists(home / cache.ROOT_NOTE) and now - _usage(home).last_used > _LONGEST_WRITE_SECONDS
    )


def _homes() -> list[Path]:
    return [
        home
        for kind in ("workspaces", "libraries")
        for home in cache.listing(cache.cache_folder() / kind, "*")
    ]


def _formats() -> list[Path]:
    folders = cache.listing(cache.cache_folder().parent, "index-v*")
    return [folder for folder in folders if folder.name.removeprefix("index-v").isdecimal()]


def _other_formats() -> list[Path]:
    return [folder for folder in _formats() if folder != cache.cache_folder()]


def _usage(path: Path) -> _Usage:
    last_used, size = 0.0, 0
    for each in [path, *cache.listing(path, "**/*")]:
        with suppress(OSError):  # another process has removed it
            info = each.stat()
            last_used, size = max(last_used, info.st_mtime), size + info.st_size
    return _Usage(last_used, size, path)


def _remove(path: Path) -> None:
    if os.path.isdir(path):
        for copy in cache.listing(path, "**/*"):  # read-only, which stops rmtree on Windows
            if language_of(copy):
                cache.remove(copy)
        shutil.rmtree(path, ignore_errors=True)
    else:
        cache.remove(path)
