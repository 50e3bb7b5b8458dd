"""The cache folder. Everything in it can be rebuilt, so no failure here ever fails a search."""

import errno
import io
import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import platformdirs
import xxhash

FORMAT = 4
"""Raise this when anything stored changes its meaning, or the text that an encoder reads changes."""

ROOT_NOTE = "root"
"""The file that names a stored index's folder or archive. Its time is when that index was last opened."""

log = logging.getLogger(__name__)
T = TypeVar("T")


def cache_folder() -> Path:
    chosen = os.environ.get("CONCEPT_SEARCH_CACHE") or platformdirs.user_cache_dir("concept-search", False)
    return Path(chosen).expanduser().resolve() / f"index-v{FORMAT}"


def workspace_folder(root: Path) -> Path:
    return cache_folder() / "workspaces" / xxhash.xxh3_64_hexdigest(os.fsencode(root))


def library_folder(archive: Path) -> Path:
    """Its name shows in an editor's title bar."""
    name = re.sub(r"[^\w.-]", "_", archive.stem, flags=re.ASCII)[:60]
    digest = xxhash.xxh3_64_hexdigest(os.fsencode(archive))[:10]
    return cache_folder() / "libraries" / f"{name}-{digest}"


def make_private_folder(folder: Path) -> None:
    """The cache holds parts of the user's source, so only the user may enter it."""
    for part in (cache_folder().parent, cache_folder(), folder.parent, folder):
        part.mkdir(mode=0o700, parents=True, exist_ok=True)


def save(path: Path, write: Callable[[io.BufferedIOBase], object], mode: int = 0o600) -> bool:
    """Writes a whole file or none, so that another process never reads half of it."""
    partial = path.with_name(f"{uuid4().hex}.partial")
    try:
        make_private_folder(path.parent)
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            write(file)
        partial.chmod(mode)
        partial.replace(path)
    except OSError as error:
        warn_unwritable(error.strerror)
        remove(partial)
        return False
    return True


def load(path: Path, read: Callable[[io.BufferedIOBase], T]) -> T | None:
    """None if the file is missing or cannot be read just now. A damaged one is removed, to be built again."""
    try:
        with path.open("rb") as file:
            return read(file)
    except MemoryError:
        raise
    except Exception as error:  # damage can surface as almost any error, also as a seek to nowhere
        if not isinstance(error, OSError) or error.errno in (None, errno.EINVAL):
            log.info("rebuilding %s: %s", path, error)
            remove(path)
        return None


def listing(folder: Path, pattern: str) -> list[Path]:
    try:
        return list(folder.glob(pattern))
    except OSError:
        return []


def remove(path: Path) -> None:
    with suppress(OSError):
        if os.name == "nt":  # Windows does not delete a read-only file
            path.chmod(0o600)
        path.unlink()


_warned: set[Path] = set()


def warn_unwritable(reason: object) -> None:
    if (folder := cache_folder().parent) not in _warned:
        _warned.add(folder)
        log.warning("cannot write to the cache in %s (%s); the index will not be kept", folder, reason)
