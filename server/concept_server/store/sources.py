"""Where the text of an indexed file comes from, and where an editor can open it."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from concept_model.source import SourceError, UnreadableError, decode_source, editor_source, read_source
from concept_server.files.archive import read_entry
from concept_server.files.versions import FileVersion
from concept_server.store import cache


class Origin(NamedTuple):
    """A workspace folder, or a library."""

    folder: Path
    """Where its files are opened. A library's are copied there when they turn up in an answer."""
    archive: Path | None = None
    library: str = ""
    """The name of the artifact."""
    focus: str = ""
    """Where only a folder of it is searched: that folder's path, with a `/` at its end."""

    @classmethod
    def of_library(cls, name: str, archive: Path) -> "Origin":
        # Hidden, so that a workspace that holds the cache does not index the copies.
        return cls(cache.library_folder(archive) / ".src", archive, name)

    def path_of(self, file: Path) -> str | None:
        is_inside = file.parts[: len(self.folder.parts)] == self.folder.parts
        return "/".join(file.parts[len(self.folder.parts) :]) if is_inside else None


class Source(NamedTuple):
    path: str
    version: FileVersion
    unsaved_text: str | None = None

    def text(self, origin: Origin) -> str:
        if self.unsaved_text is not None:
            return editor_source(self.unsaved_text)
        if origin.archive:
            return decode_source(read_entry(origin.archive, self.path, self.version))
        return read_source(origin.folder / self.path, self.version.encoding)

    def is_readable(self, origin: Origin) -> bool:
        try:
            self.text(origin)
        except SourceError as error:
            return not isinstance(error, UnreadableError)
        return True

    def make_openable(self, origin: Origin) -> None:
        """Puts a read-only copy of a library's file in its place, unless a true one is there."""
        if not origin.archive:
            return
        copy = origin.folder / self.path
        if cache.load(copy, lambda file: zlib.crc32(file.read())) != self.version.check:
            with suppress(SourceError):  # the archive has just changed, and will be read again
                data = read_entry(origin.archive, self.path, self.version)
                cache.remove(copy)
                cache.save(copy, lambda file: file.write(data), mode=0o400)
