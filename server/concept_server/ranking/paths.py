"""Which files a `path:` filter selects. Paths are compared as text, so the disk is never looked at."""

import os
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

import numpy as np

from concept_server.index.snapshot import Snapshot

Spellings = Mapping[Path, Path]
"""From each root as the user wrote it, perhaps through a symbolic link, to its real path."""

_ABSOLUTE = re.compile(r"(?:[a-z]:)?/")


def spellings_of(roots: list[Path]) -> dict[Path, Path]:
    return {Path(os.path.abspath(root)): root.resolve() for root in roots}


def files_matching(pattern: str, snapshot: Snapshot, spellings: Spellings) -> np.ndarray:
    """A mask of the current files. `pattern` is in lower case, with forward slashes."""
    is_current = np.zeros(snapshot.file_count, bool)
    is_current[snapshot.columns["file"][snapshot.live]] = True
    inside = is_current & np.array([_holds(path, pattern) for path in snapshot.full_paths], bool)
    if inside.any() or not _ABSOLUTE.match(pattern):
        return inside
    below: list[bool] = []
    for part in snapshot.parts:
        real = part.origin.folder
        roots = [real, *(written for written, target in spellings.items() if target == real)]
        below += starting_with(pattern, roots, part.segment.paths)
    return is_current & np.array(below, bool)


def starting_with(pattern: str, roots: Sequence[PurePath], paths: list[str]) -> list[bool]:
    """For each path, whether its absolute form starts with `pattern` under some spelling of its root."""
    starts = [root.as_posix().lower().rstrip("/") + "/" for root in roots]
    if "/" not in pattern.strip("/"):  # `/net/` does not mean all of a project that lies in /net
        starts = [start for start in starts if start.rstrip("/") == pattern.rstrip("/")]
    return [any(_starts(start + path.lower(), pattern) for start in starts) for path in paths]


def _starts(path: str, pattern: str) -> bool:
    return path.startswith(pattern) or (_has_wildcard(pattern) and fnmatchcase(path, f"{pattern}*"))


def _holds(path: str, pattern: str) -> bool:
    path = "/" + path.lower()
    if _has_wildcard(pattern):
        return fnmatchcase(path, f"*{pattern}*")
    return pattern in path or ("." in pattern[1:] and pattern.replace(".", "/") in path)  # as a package


def _has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern
