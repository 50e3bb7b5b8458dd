"""Reads the source files of a sources jar or a `src.zip`, which nobody here has vetted."""

import os
import re
import stat
import zipfile
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from concept_model.languages import ANY_LANGUAGE, SUFFIXES
from concept_model.source import SourceError, UnreadableError, check_size, decode_source
from concept_server.files.versions import FileVersion

MAX_FILES = 200_000
MAX_SOURCE_BYTES = 2_000_000_000
_MAX_NAME_BYTES = 255
# What zipfile raises for damaged, encrypted or unusual archives.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_COMMENT = re.compile(r"//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_EXPORTS = re.compile(r"\bexports\s++([\w.]++)\s*+;")
_NOT_ON_WINDOWS = re.compile(r'[<>"|?*\0-\x1f]|(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)[./]', re.IGNORECASE)
_INTERNAL_FOLDER = re.compile(r"^(?:sun|com/sun|jdk/nashorn)/|(?:^|/)(?:internal|shaded|repackaged)/")


def archive_version(archive: Path) -> FileVersion | None:
    try:
        info = os.stat(archive)
    except OSError:
        return None
    return FileVersion.of(info) if stat.S_ISREG(info.st_mode) else None


def list_sources(archive: Path) -> dict[str, FileVersion]:
    entries = {
        info.filename: info for info in _opened(archive).infolist() if info.filename.endswith(SUFFIXES)
    }
    if not entries:
        raise SourceError(f"holds no {ANY_LANGUAGE} sources; a library's are usually in its -sources.jar")
    if len(entries) > MAX_FILES or sum(info.file_size for info in entries.values()) > MAX_SOURCE_BYTES:
        raise SourceError(f"too large: over {MAX_FILES:,} files or {MAX_SOURCE_BYTES // 10**9} GB of sources")
    exports = _exports(archive, [name for name in entries if name.rpartition("/")[2] == "module-info.java"])
    return {
        name: FileVersion(info.file_size, check=info.CRC, internal=_is_internal(name, exports))
        for name, info in entries.items()
    }


def read_entry(archive: Path, name: str, expected: FileVersion | None = None) -> bytes:
    _check_name(name)
    opened = _opened(archive)
    try:
        info = opened.getinfo(name)
        check_size(info.file_size)
        if expected and (info.file_size, info.CRC) != (expected.size, expected.check):
            raise ValueError("it has just changed")
        # With other methods, zipfile would unpack far more than the stated size before it noticed.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise SourceError("packed by a method that jars do not use")
        with opened.open(info) as entry:
            return entry.read(info.file_size + 1)
    except (*_DAMAGE, OSError, KeyError) as error:
        raise UnreadableError(f"damaged entry: {error}") from error


def _check_name(name: str) -> None:
    """It must be safe as the path of a copy."""
    parts = name.split("/")
    if any(not part.strip(". ") or "\\" in part or ":" in part for part in parts):
        raise SourceError("its path leaves the archive, or is not a plain relative path")
    too_long = any(len(part.encode()) > _MAX_NAME_BYTES for part in parts)
    if too_long or (os.name == "nt" and _NOT_ON_WINDOWS.search(name)):
        raise SourceError("no file can have its name")


def _opened(archive: Path) -> zipfile.ZipFile:
    if (version := archive_version(archive)) is None:
        raise UnreadableError("unreadable: no such file")
    try:
        return _open(archive, version)
    except OSError as error:
        raise UnreadableError(f"unreadable: {error.strerror}") from error
    except _DAMAGE as error:
        raise UnreadableError(f"damaged, or not a zip archive: {error}") from error


@lru_cache(maxsize=64)
def _open(archive: Path, version: FileVersion) -> zipfile.ZipFile:
    """Kept: reading the JDK's table of contents takes longer than a query."""
    return zipfile.ZipFile(_OpenForEachRead(archive, size=version.size))


class _OpenForEachRead:
    """On Windows, a build could not replace a jar that is held open."""

    def __init__(self, path: Path, size: int) -> None:
        path.open("rb").close()  # zipfile would report a missing permission as damage
        self._path, self._size, self._position = path, size, 0

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, count: int = -1) -> bytes:
        with self._path.open("rb") as file:
            file.seek(self._position)
            data = file.read(min(count, self._size))
        self._position += len(data)
        return data


def _exports(archive: Path, module_files: list[str]) -> dict[str, set[str]]:
    """For each module's folder, the folders of the packages that it exports to everyone."""
    exports = {}
    for name in module_files:
        with suppress(SourceError):
            packages = _EXPORTS.findall(_COMMENT.sub(" ", decode_source(read_entry(archive, name))))
            exports[name.rpartition("/")[0]] = {package.replace(".", "/") for package in packages}
    return exports


def _is_internal(name: str, exports: dict[str, set[str]]) -> bool:
    folder = name.rpartition("/")[0]
    module, _, package = folder.partition("/")
    if "" in exports:
        return folder not in exports[""]
    if module in exports:  # as in the JDK: a folder for each module
        return package not in exports[module]
    return bool(_INTERNAL_FOLDER.search(name))
