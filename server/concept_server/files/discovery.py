"""Finds the source files of a folder."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import msgspec

from concept_model.languages import OTHER_LANGUAGES, SUFFIXES
from concept_server.files.build_files import eclipse_outputs, is_build_file, is_usual_output
from concept_server.files.encodings import DeclaredEncodings
from concept_server.files.git import Repository
from concept_server.files.resources import RESOURCE_SUFFIXES, base_name, role_of
from concept_server.files.versions import FileVersion
from concept_server.files.walking import walk
from concept_server.settings import Settings


@dataclass
class Scan:
    """Paths are relative to the root and written with `/`."""

    root: Path
    files: dict[str, FileVersion] = field(default_factory=dict)
    resources: dict[str, FileVersion] = field(default_factory=dict)
    folders: dict[str, str] = field(default_factory=dict)
    """Those that were entered, each with the encoding that its build declares. The root is the empty path."""
    build_output: set[str] = field(default_factory=set)
    other_languages: dict[str, str] = field(default_factory=dict)
    """The files in languages that are not read, each with its language."""
    rule_files: set[Path] = field(default_factory=set)
    """Files outside those folders that decide what is found."""


def scan(root: Path, settings: Settings) -> Scan:
    return _Scanner(root, settings).run()


class _Scanner:
    def __init__(self, root: Path, settings: Settings) -> None:
        self._found = Scan(root)
        self._settings = settings
        self._prefix = os.path.join(root, "")
        self._repositories: dict[Path, Repository] = {}
        self._eclipse_outputs = eclipse_outputs(str(root))
        self._builds = {""}
        self._files: dict[str, os.stat_result] = {}
        self._resources: dict[str, os.stat_result] = {}
        self._folders = {""}

    def run(self) -> Scan:
        found, root = self._found, self._found.root
        if around := Repository.around(root):
            self._repositories[around.top] = around
            found.rule_files |= {
                each / ".gitignore" for each in root.parents if each.is_relative_to(around.top)
            }
        self._take(walk(root, self._settings, self._skips))
        self._take_tracked()
        encodings = DeclaredEncodings()
        for folder in sorted(self._folders):  # each after its parent
            own = folder in self._builds and encodings.of(os.path.normpath(self._prefix + folder))
            found.folders[folder] = own or found.folders.get(_parent(folder), "")
        translated = {base for path in self._resources if (base := base_name(path)) != path}
        roles = {path: role for path in self._resources if (role := role_of(path, translated))}
        found.files = {
            path: FileVersion.of(info, found.folders[_parent(path)]) for path, info in self._files.items()
        }
        found.resources = {
            path: FileVersion.of(self._resources[path], found.folders[_parent(path)], role)
            for path, role in roles.items()
        }
        return found

    def _skips(self, entry: Path) -> bool:
        path = str(entry)
        if path in self._eclipse_outputs or is_usual_output(path):
            self._found.build_output.add(self._relative(path))
            return True
        return entry.name.startswith(".")

    def _take(self, entries: Iterator[Path]) -> None:
        for entry in entries:
            try:
                info = os.lstat(path := str(entry))
            except OSError:  # just deleted
                continue
            relative = self._relative(path)
            if stat.S_ISDIR(info.st_mode):
                self._folders.add(relative)
                # These two are looked for by name: ignore files usually hide them.
                self._eclipse_outputs |= eclipse_outputs(path)
                if os.path.exists(os.path.join(path, ".git")):
                    self._repositories.setdefault(entry, Repository(entry))
            elif is_build_file(entry.name):
                self._builds.add(_parent(relative))
            elif path.endswith(SUFFIXES + RESOURCE_SUFFIXES):
                if stat.S_ISREG(info.st_mode) and _parent(relative) in self._folders:
                    (self._files if path.endswith(SUFFIXES) else self._resources)[relative] = info
            elif other := OTHER_LANGUAGES.get(entry.suffix):
                self._found.other_languages[relative] = other

    def _take_tracked(self) -> None:
        """What git tracks is somebody's work, so only the user's own patterns can exclude it."""
        done: set[Path] = set()
        everything = msgspec.structs.replace(self._settings, use_ignore_files=False)
        while new := [each for top, each in self._repositories.items() if top not in done]:
            done |= {each.top for each in new}
            self._found.rule_files |= {file for each in new for file in each.rule_files}
            tracked = {path for each in new for path in self._tracked(each)}
            lacking = tracked.difference(self._files, self._resources, self._folders)
            # Hidden folders hold the settings of tools, which are no part of the application.
            lacking = {
                p
                for p in lacking
                if not p.endswith(RESOURCE_SUFFIXES)
                or (role_of(p) and "/." not in "/" + p and not is_build_file(p.rpartition("/")[2]))
            }
            if ways := lacking | {str(folder) for path in lacking for folder in PurePosixPath(path).parents}:
                self._take(walk(self._found.root, everything, lambda at: self._relative(str(at)) not in ways))

    def _tracked(self, repository: Repository) -> Iterator[str]:
        top = os.path.join(repository.top, "").replace(os.sep, "/")
        root = self._prefix.replace(os.sep, "/")
        return (path[len(root) :] for name in repository.tracked() if (path := top + name).startswith(root))

    def _relative(self, path: str) -> str:
        return path[len(self._prefix) :].replace(os.sep, "/")


def _parent(path: str) -> str:
    return path.rpartition("/")[0]
