"""Finds the Java files of a folder, and can say what it left out and why."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import rignore

from concept_server.settings import Settings

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
_OUTPUT_NAMES = ("target", "build")
_PACKAGE = re.compile(rb"^\W*?package\s+([\w.]+)\s*;", re.MULTILINE)

Stamp = tuple[int, int, int]
"""Size, modification time and change time: if none differs, neither does the file."""


class Skipped(NamedTuple):
    path: str
    reason: str


@dataclass
class Scan:
    """Paths are relative to the root and written with `/`."""

    files: dict[str, Stamp] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)


def scan(root: Path, settings: Settings) -> Scan:
    found = Scan(folders=[""])
    prefix = len(str(root).rstrip(os.sep)) + 1
    for entry in walk(root, settings, lambda path: path.name.startswith(".") or _is_build_output(path)):
        try:
            info = os.lstat(path := str(entry))
        except OSError:  # just deleted
            continue
        relative = path[prefix:].replace(os.sep, "/")
        if stat.S_ISDIR(info.st_mode) and relative:
            found.folders.append(relative)
        elif stat.S_ISREG(info.st_mode) and path.endswith(".java"):
            found.files[relative] = stamp_of(info)
    return found


def stamp_of(info: os.stat_result) -> Stamp:
    return info.st_size, info.st_mtime_ns, info.st_ctime_ns


def left_out(root: Path, settings: Settings) -> list[Skipped]:
    """The folders and Java files that `scan` passes over."""
    found = scan(root, settings)
    kept = {*found.files, *found.folders}
    without_excludes = scan(root, Settings(use_ignore_files=settings.use_ignore_files))
    excluded = {*without_excludes.files, *without_excludes.folders} - kept
    skipped = []
    for folder in found.folders:
        try:
            entries = list((root / folder).iterdir())
        except OSError as error:
            skipped.append(Skipped(folder, f"unreadable: {error.strerror}"))
            continue
        for entry in entries:
            relative = entry.relative_to(root).as_posix()
            matters = entry.suffix == ".java" or os.path.isdir(entry)
            if matters and relative not in kept and entry.name != ".git":
                skipped.append(Skipped(relative, "excluded" if relative in excluded else _reason(entry)))
    return sorted(skipped)


def _reason(path: Path) -> str:
    if not os.path.lexists(path):
        return "unreadable"
    if str(path) != os.fsencode(path).decode(errors="replace"):
        return "its name is not valid UTF-8"
    if path.is_symlink():
        return "symbolic link"
    if path.name.startswith("."):
        return "hidden"
    if _is_build_output(path):
        return "build output"
    return "ignored by .gitignore" if path.is_file() or path.is_dir() else "not a regular file"


def walk(
    root: Path, settings: Settings, skips: Callable[[Path], bool], depth: int | None = None
) -> Iterator[Path]:
    """What no ignore file or pattern excludes."""
    # As in git, the ignore files above the root count only up to the top of its repository.
    in_repository = any((folder / ".git").exists() for folder in (root, *root.parents))
    ignoring = settings.use_ignore_files
    walker = rignore.walk(
        root,
        max_depth=depth,
        ignore_hidden=False,
        read_ignore_files=False,
        read_git_ignore=ignoring,
        read_git_exclude=ignoring,
        read_global_git_ignore=ignoring and in_repository,
        read_parents_ignores=ignoring and in_repository,
        require_git=in_repository,
        overrides=[f"!{pattern}" for pattern in settings.exclude if pattern.strip()],
        should_exclude_entry=skips,
    )
    while True:
        try:
            if path := next(walker):
                yield path
        except StopIteration:
            return
        except (OSError, ValueError):  # unreadable or badly named; `left_out` reports it
            continue


def _is_build_output(folder: Path) -> bool:
    """Whether this is Maven's `target` or Gradle's `build`, and no module or package of that name."""
    if folder.name not in _OUTPUT_NAMES:
        return False
    try:
        # A Gradle subproject needs no build file, so `src` marks a module too.
        return _is_module(folder.parent) and not _is_module(folder) and not _is_package(folder)
    except OSError:
        return False


def _is_module(folder: Path) -> bool:
    return any((folder / name).exists() for name in (*_BUILD_FILES, "src/main", "src/test"))


def _is_package(folder: Path) -> bool:
    """Whether a file below `folder` declares a package that runs through it."""
    for file in islice(filter(Path.is_file, folder.rglob("*.java")), 3):
        with file.open("rb") as source:
            declared = _PACKAGE.search(source.read(20_000).replace(b"\0", b"").replace(b"\r", b"\n"))
        below = file.parent.relative_to(folder.parent).parts
        if declared and tuple(declared[1].decode().split(".")[-len(below) :]) == below:
            return True
    return False
