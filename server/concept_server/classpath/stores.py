"""Finds an artifact's files in the local Maven repository and in Gradle's cache."""

import os
import re
from functools import cache
from pathlib import Path

from concept_server.classpath import versions
from concept_server.classpath.coordinates import Artifact, Dependency, is_valid
from concept_server.classpath.disk import Disk

_TIMESTAMP = re.compile(r"-\d{8}\.\d{6}-\d+")
_CLASS = re.compile(rb"(?<!module-info)\.class")
_ZIP_END = b"PK\5\6"
_GRADLE_STORE = "files-2.1"


def home() -> Path:
    return Path(os.path.expanduser("~"))


def gradle_home() -> Path:
    return Path(os.environ.get("GRADLE_USER_HOME") or home() / ".gradle").absolute()


class Stores:
    def __init__(self, disk: Disk, maven: Path) -> None:
        self._disk = disk
        self._maven = maven
        self._gradle = gradle_home() / "caches" / "modules-2" / _GRADLE_STORE
        self._files = cache(self._list_files)
        self._choice = cache(self._choose)

    def artifact(self, dependency: Dependency) -> Artifact:
        """A range, or a version that is not known, becomes the newest on disk."""
        return self._choice(dependency.group, dependency.artifact, dependency.version)

    def pom(self, artifact: Artifact) -> Path | None:
        return self._file(artifact, ".pom")

    def sources(self, artifact: Artifact) -> Path | None:
        return self._file(artifact, "-sources.jar")

    def has_no_classes(self, artifact: Artifact) -> bool:
        """Whether it only gathers other artifacts, or holds only resources."""
        jar = self._file(artifact, ".jar")
        if jar is None:
            return artifact.artifact.startswith("spring-boot-starter")
        # A zip ends with the names of its files, and then the size of that list.
        listing, _, end = self._disk.tail(jar, 32_000).rpartition(_ZIP_END)
        size = int.from_bytes(end[8:12], "little")
        return 0 < size <= len(listing) and not _CLASS.search(listing[-size:])

    def _choose(self, group: str, name: str, wanted: str) -> Artifact:
        if is_valid(wanted) and not versions.is_range(wanted):
            return Artifact(group, name, wanted)
        present = [version for folder in self._folders(group, name) for version in self._disk.names(folder)]
        for version in sorted(present, key=versions.order, reverse=True):
            found = Artifact(group, name, version)
            fits = not versions.is_range(wanted) or versions.fits(version, wanted)
            # A failed download leaves a folder too.
            if fits and (self.pom(found) or self.sources(found) or self._file(found, ".jar")):
                return found
        return Artifact(group, name, "")

    def _folders(self, group: str, name: str) -> list[Path]:
        if not is_valid(group, name):
            return []
        return [self._maven.joinpath(*group.split("."), name), self._gradle / group / name]

    def _file(self, artifact: Artifact, ending: str) -> Path | None:
        stem = f"{artifact.artifact}-{artifact.version}"
        files = self._files(artifact)
        found = [folder / name for folder, name in files if name == stem + ending]
        if stem.endswith("-SNAPSHOT"):
            found += [
                folder / name
                for folder, name in files
                if _TIMESTAMP.sub("-SNAPSHOT", name, 1) == stem + ending
            ]
        return max(filter(self._disk.is_file, found), key=self._disk.modified, default=None)

    def _list_files(self, artifact: Artifact) -> list[tuple[Path, str]]:
        if not is_valid(*artifact):
            return []
        maven, gradle = self._folders(artifact.group, artifact.artifact)
        version = _TIMESTAMP.sub("-SNAPSHOT", artifact.version)
        by_checksum = [gradle / version / checksum for checksum in self._disk.names(gradle / version)]
        folders = [maven / version, *by_checksum]
        return [(folder, name) for folder in folders for name in self._disk.names(folder)]


def artifact_at(file: Path, maven: Path) -> Artifact | None:
    """The artifact that a file belongs to, if it lies as it would in one of the stores."""
    folders = file.parent.parts
    if len(folders) > 5 and folders[-5] == _GRADLE_STORE:
        return Artifact(*folders[-4:-1])
    if len(folders) < 4 or not file.name.startswith(f"{folders[-2]}-{folders[-1].removesuffix('SNAPSHOT')}"):
        return None
    starts = [depth + 1 for depth, name in enumerate(folders[:-3]) if name == "repository"]
    if file.is_relative_to(maven):
        starts = [len(maven.parts)]
    return Artifact(".".join(folders[starts[0] : -2]), *folders[-2:]) if starts else None
