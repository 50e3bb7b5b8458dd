import os
from typing import NamedTuple

from concept_server.files.resources import Role


class FileVersion(NamedTuple):
    """If none of these differs, neither does anything that is read from the file."""

    size: int
    modified: int = 0
    check: int = 0
    """The time of the last change of any kind or, in an archive, the entry's CRC."""
    encoding: str = ""
    """The one that its build declares."""
    internal: bool = False
    """Whether a library keeps its package to itself."""
    role: Role = ""
    """Empty for a source file."""

    @classmethod
    def of(cls, info: os.stat_result, encoding: str = "", role: Role = "") -> "FileVersion":
        return cls(info.st_size, info.st_mtime_ns, info.st_ctime_ns, encoding, role=role)
