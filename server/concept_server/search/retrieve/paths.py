"""Which files a `path:` filter selects. Paths are compared as text, so the disk is never looked at."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePath

import numpy as np

from concept_server.store.snapshot import Snapshot

_ABSOLUTE = re.compile(r"(?:[a-z]:)?/")


def files_matching(pattern: str, snapshot: Snapshot) -> np.ndarray:
    """A mask of the current files. `pattern` is in lower case, with forward slashes."""
    is_current = np.zeros(snapshot.file_count, bool)
    is_current[snapshot.columns["file"][snapshot.live]] = True
    inside = is_current & np.array([_holds(path, pattern) for path in snapshot.full_paths], bool)
    if inside.any() or not _ABSOLUTE.match(pattern):
        return inside
    below: list[bool] = []
    for view in snapshot.views:
        real = view.origin.folder
        roots = [real, *(written for written, target in snapshot.spellings.items() if target == real)]
        below += starting_with(pattern, roots, view.segment.paths)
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
