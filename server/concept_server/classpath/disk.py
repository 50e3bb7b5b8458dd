"""Looks at the disk, and remembers what it saw, so that a change is noticed without reading again."""

import os
import stat
from pathlib import Path

from concept_model.source import SourceError, decode_source
from concept_server.files.skipped import Skipped
from concept_server.files.versions import FileVersion

_LARGEST_FILE = 2_000_000
_FOLDER = FileVersion(size=-1)

_Sight = FileVersion | None


class Disk:
    def __init__(self, roots: list[Path]) -> None:
        self.problems: dict[Skipped, None] = {}
        self._roots = [os.path.join(os.path.realpath(root), "") for root in roots]
        self._seen: dict[str, _Sight] = {}
        self._listed: dict[str, _Sight] = {}
        self._real: dict[Path, Path] = {}

    def report(self, path: Path, reason: str) -> None:
        printable = "".join(letter if letter.isprintable() else " " for letter in reason[:300])
        self.problems[Skipped(str(path), printable)] = None

    def is_current(self) -> bool:
        return all(_sight(path) == seen for path, seen in self._seen.items()) and all(
            _folder_version(path) == seen for path, seen in self._listed.items()
        )

    def is_file(self, path: Path) -> bool:
        return self._look(path) not in (None, _FOLDER)

    def is_folder(self, path: Path) -> bool:
        return self._look(path) == _FOLDER

    def modified(self, file: Path) -> int:
        seen = self._look(file)
        return seen.modified if seen and seen != _FOLDER else 0

    def real(self, path: Path) -> Path:
        if path not in self._real:
            self._look(path)
            try:
                self._real[path] = Path(os.path.realpath(path))
            except (OSError, ValueError):
                self._real[path] = path
        return self._real[path]

    def in_workspace(self, path: Path) -> bool:
        return os.path.join(self.real(path), "").startswith(tuple(self._roots))

    def follow(self, folder: Path, written: str) -> Path | None:
        """Where a path in a build file leads, unless that is out of the workspace."""
        path = os.path.normpath(folder / written.replace("\\", "/"))
        # By its text first, so that nothing outside is even looked at.
        inside = os.path.join(path, "").startswith(tuple(self._roots)) and self.in_workspace(Path(path))
        return self.real(Path(path)) if inside else None

    def names(self, folder: Path) -> list[str]:
        if self._listed.setdefault(str(folder), _folder_version(str(folder))) is None:
            return []
        try:
            return sorted(os.listdir(folder))
        except OSError:
            return []

    def text(self, file: Path) -> str | None:
        """None if the file is absent; also, with a problem, if it cannot be read."""
        if not self.is_file(file):
            if os.path.lexists(file):
                self.report(file, "not a regular file")
            return None
        try:
            with open(file, "rb") as opened:
                data = opened.read(min(os.fstat(opened.fileno()).st_size, _LARGEST_FILE + 1))
        except OSError as error:
            self.report(file, f"unreadable: {error.strerror}")
            return None
        if len(data) > _LARGEST_FILE:
            self.report(file, f"larger than {_LARGEST_FILE // 1_000_000} MB")
            return None
        try:
            return decode_source(data)
        except SourceError as error:
            self.report(file, str(error))
            return None

    def tail(self, file: Path, size: int) -> bytes:
        if not self.is_file(file):
            return b""
        try:
            with open(file, "rb") as opened:
                opened.seek(max(0, opened.seek(0, os.SEEK_END) - size))
                return opened.read(size)
        except OSError:
            return b""

    def _look(self, path: Path) -> _Sight:
        name = str(path)
        if name not in self._seen:
            self._seen[name] = _sight(name)
        return self._seen[name]


def _sight(path: str) -> _Sight:
    """A folder is only known to exist, so that a new file beside a build file changes nothing."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(info.st_mode):
        return _FOLDER
    return FileVersion.of(info) if stat.S_ISREG(info.st_mode) else None


def _folder_version(path: str) -> _Sight:
    try:
        return FileVersion.of(os.stat(path))
    except (OSError, ValueError):
        return None
