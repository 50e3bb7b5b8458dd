"""Reads what a git repository tracks. git itself is never run: a repository can tell it what to run."""

import logging
import os
import re
from functools import lru_cache
from pathlib import Path

from concept_model.languages import SUFFIXES
from concept_server.files.build_files import build_text
from concept_server.files.resources import RESOURCE_SUFFIXES
from concept_server.files.versions import FileVersion

log = logging.getLogger(__name__)
_SUBMODULE_MODE = 0o160000


class Repository:
    def __init__(self, top: Path) -> None:
        self.top = top
        # In a worktree or a submodule, `.git` is a file that names the folder.
        self._own = _named_in(top / ".git", "gitdir:") or top / ".git"
        self._shared = _named_in(self._own / "commondir", "") or self._own

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        return next((cls(each) for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)

    @property
    def rule_files(self) -> list[Path]:
        """Its own files that decide what is searched."""
        return [self._own / "index", self._shared / "info" / "exclude"]

    def tracked(self) -> list[str]:
        """Its source files, resources and submodules, relative to its top."""
        sha256 = bool(re.search(r"objectformat\s*=\s*sha256", build_text(str(self._shared / "config"))))
        paths: list[str] = []
        # A split index keeps most of its entries in a second file.
        for index in (self._own / "index", *self._own.glob("sharedindex.*")):
            if os.path.isfile(index):
                try:
                    paths += _entries(index, FileVersion.of(index.stat()), sha256)
                except Exception as error:  # damage can surface as almost any error
                    log.warning(
                        "cannot read %s (%s), so ignore files count for tracked files too", index, error
                    )
        return paths


@lru_cache(maxsize=64)
def _entries(index: Path, version: FileVersion, sha256: bool) -> list[str]:
    from dulwich.index import read_index
    from dulwich.object_format import SHA1, SHA256

    suffixes = tuple(map(os.fsencode, SUFFIXES + RESOURCE_SUFFIXES))
    with index.open("rb") as file:
        entries = read_index(file, SHA256 if sha256 else SHA1)
        return [
            os.fsdecode(e.name) for e in entries if e.name.endswith(suffixes) or e.mode == _SUBMODULE_MODE
        ]


def _named_in(file: Path, label: str) -> Path | None:
    written = build_text(str(file)).removeprefix(label).strip()
    folder = Path(os.path.normpath(file.parent / written))
    # On Windows, even a look at another drive's path, such as a share's, could use the network.
    return folder if written and (folder.drive == file.drive or folder.drive.endswith(":")) else None
