"""Finds a workspace's builds, and reads each with the right tool."""

import os
from collections.abc import Iterator
from pathlib import Path

from concept_server.classpath import gradle
from concept_server.classpath.disk import Disk
from concept_server.classpath.maven import read_maven
from concept_server.classpath.maven_options import read_options
from concept_server.classpath.poms import Poms
from concept_server.classpath.resolution import Build
from concept_server.files.build_files import GRADLE_SETTINGS, POM
from concept_server.files.walking import walk
from concept_server.settings import Settings

_DEEPEST_BUILD = 3


def read_builds(disk: Disk, roots: list[Path], settings: Settings, java: str) -> Iterator[Build]:
    # Builds with the same options share what has been read, and can depend on each other.
    shared: list[Poms] = []
    for folder in dict.fromkeys(each for root in roots for each in _build_folders(disk, root, settings)):
        options = read_options(disk, folder, java)
        poms = next((each for each in shared if each.options == options), None)
        if poms is None:
            shared.append(poms := Poms(disk, options))
        if maven := read_maven(poms, folder):
            yield maven
        if _has_gradle(disk, folder):
            yield gradle.read_gradle(poms, folder)


def project_around(root: Path) -> Path:
    """The root, or the nearest folder above with a build that has it in its `src` or its repository."""
    disk, top = (
        Disk([]),
        next((each for each in (root, *root.parents) if os.path.exists(each / ".git")), root),
    )
    for folder in (root, *root.parents):
        is_related = folder.is_relative_to(top) or root.is_relative_to(folder / "src")
        if is_related and _has_build(disk, folder):
            return folder
    return root


def _build_folders(disk: Disk, root: Path, settings: Settings) -> list[Path]:
    """The outermost folders with a build file. Inside one, the build itself says what belongs to it."""
    if _has_build(disk, root) or not disk.is_folder(root):
        return [root]
    found = []
    for folder in walk(
        root, settings, lambda at: not _may_hold_builds(at) or _has_build(disk, at.parent), _DEEPEST_BUILD
    ):
        if _has_build(disk, folder):
            found.append(folder)
        elif len(folder.parts) - len(root.parts) < _DEEPEST_BUILD:
            # So that a new folder, or a new rule for ignoring one, is noticed.
            disk.names(folder)
            disk.is_file(folder / ".gitignore")
    return sorted(found)


def _may_hold_builds(path: Path) -> bool:
    is_test_data = path.parent.name == "src" and path.name in ("main", "test", "it")
    try:
        return not is_test_data and path.name[0] != "." and path.is_dir() and not path.is_symlink()
    except OSError:
        return False


def _has_build(disk: Disk, folder: Path) -> bool:
    return disk.is_file(folder / POM) or _has_gradle(disk, folder)


def _has_gradle(disk: Disk, folder: Path) -> bool:
    return any(disk.is_file(folder / name) for name in (*gradle.build_files(folder), *GRADLE_SETTINGS))
