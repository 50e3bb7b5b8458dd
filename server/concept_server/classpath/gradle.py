"""Reads a Gradle build: which scripts it has, and what they depend on."""

import re
from pathlib import Path

from concept_server.classpath import commands, gradle_text
from concept_server.classpath.coordinates import Dependency, Name, is_excluded, is_valid
from concept_server.classpath.disk import Disk
from concept_server.classpath.gradle_catalog import read_catalog
from concept_server.classpath.gradle_declarations import Declarations
from concept_server.classpath.gradle_text import Statement
from concept_server.classpath.gradle_variables import Variables
from concept_server.classpath.poms import Poms
from concept_server.classpath.properties import UNKNOWN
from concept_server.classpath.resolution import Build, highest_wins
from concept_server.classpath.stores import gradle_home
from concept_server.classpath.versions import order
from concept_server.files.build_files import GRADLE_PROPERTIES, GRADLE_SETTINGS

_CONVENTIONS = ("buildSrc", "build-logic")
_INCLUDE = re.compile(r"include(?!Build|Flat|Group|Module|Version)\w*+(.+)", re.DOTALL)
_PROJECT_FOLDER = re.compile(r"""project\(["']([^"']++)["']\)\.projectDir\s*+=(.+)""")
_APPLY = re.compile(r"apply\W++from\s*+[:=](.+)")
_CATALOG = re.compile(r"""(?:(?:create|register)\(["'])?(\w+)""")
_LOCKED = re.compile(r"(?im)^([^:\s]++):([^:\s]++):([^=\s]++)=.*(?:compile|runtime)Classpath")
_ROOT_PREFIX = re.compile(r"^\$\{?(?:\w+\.)?(?:rootDir|projectDir|settingsDir)\}?/")


def build_files(folder: Path) -> tuple[str, ...]:
    """What a project's script may be called."""
    return "build.gradle", "build.gradle.kts", f"{folder.name}.gradle", f"{folder.name}.gradle.kts"


def read_gradle(poms: Poms, folder: Path) -> Build:
    disk = poms.disk
    top = next((each for each in (folder, *folder.parents) if _first(disk, each, GRADLE_SETTINGS)), folder)
    reader = _Reader(disk, top)
    projects = reader.read(folder)
    declared, locked = reader.declared, [each for project in projects for each in _locked(disk, project)]
    # Spring's dependency management overrules transitive versions, but not those that a script gives.
    enforced = poms.managed_by((*declared.enforced_platforms, *declared.boot_platforms))
    forced = _versions(poms, [*enforced.values()])
    forced |= _versions(poms, [each for each in declared.dependencies if each.name in forced])
    forced |= _versions(poms, declared.forced) | _versions(poms, locked)
    platforms = [each for bom in set(declared.platforms) for each in poms.managed_by((bom,)).values()]
    lowest = _versions(poms, platforms + declared.constraints)
    everywhere = frozenset(declared.exclusions)
    wanted = [
        each._replace(exclusions=each.exclusions | everywhere)
        for each in dict.fromkeys(declared.dependencies + locked)
        if not is_excluded(each.name, everywhere)
    ]
    reached = highest_wins(poms, wanted, lowest, forced)
    names = {each.name for each in declared.dependencies}
    direct = [each for each in reached if each[:2] in names]
    return Build(poms, commands.for_gradle(disk, top), declared.release, reader.own, direct, reached)


class _Reader:
    def __init__(self, disk: Disk, top: Path) -> None:
        self.declared = Declarations(disk)
        self.own: set[Name] = set()
        self._disk, self._top, self._shared = disk, top, Variables()
        self._renames_scripts = False

    def read(self, folder: Path) -> list[Path]:
        """Reads the projects in `folder`, and returns their folders."""
        disk, top, shared = self._disk, self._top, self._shared
        for each in (top, gradle_home()):
            shared.read_properties(disk.text(each / GRADLE_PROPERTIES) or "")
        read_catalog(disk, top / "gradle" / "libs.versions.toml", "libs", shared)
        settings = self._run(_first(disk, top, GRADLE_SETTINGS), shared)
        self._renames_scripts = any("buildFileName" in each.text for each in settings)
        self._read_catalogs(settings)
        self._run(self._conventions(), shared)
        below = [each for each in self._projects(settings) if each.is_relative_to(folder)]
        projects = list(dict.fromkeys([folder, *below]))
        if folder != top:
            self._run(self._scripts(top), shared, only_for_subprojects=True)
        for project in projects:
            variables = shared if project == top else Variables(shared)
            if project != top:
                variables.read_properties(disk.text(project / GRADLE_PROPERTIES) or "")
            self._run(self._scripts(project), variables)
            name = variables.value("rootProject.name") if project == top else project.name
            self.own.add((variables.value("group"), name))
        if self._renames_scripts and not any(map(self._scripts, below or projects)):
            disk.report(top, "buildFileName is set, and no project's script was found")
        return projects

    def _scripts(self, folder: Path) -> list[Path]:
        """The name that the settings give a script is usually computed, so all in the folder count then."""
        names = self._disk.names(folder) if self._renames_scripts else []
        found = [
            folder / n for n in names if n.endswith((".gradle", ".gradle.kts")) and n not in GRADLE_SETTINGS
        ]
        return found or _first(self._disk, folder, build_files(folder))

    def _run(
        self, paths: list[Path], variables: Variables, only_for_subprojects: bool = False
    ) -> list[Statement]:
        """Reads scripts and those that they apply. All variables come first, as their order is not known."""
        scripts = []
        for path in paths:
            statements, is_whole = gradle_text.parse(self._disk.text(path) or "")
            if not is_whole:
                self._disk.report(path, "its braces do not match")
            # `group = "build"` in a task says nothing of the project.
            variables.read_script([each for each in statements if _may_define(each)])
            for applied in filter(None, (_APPLY.match(each.text) for each in statements)):
                targets = (self._follow(folder, applied[1]) for folder in (path.parent, self._top))
                target = next((each for each in targets if each and self._disk.is_file(each)), None)
                if target and target not in paths:
                    paths.append(target)
            kept = [each for each in statements if not only_for_subprojects or _is_for_subprojects(each)]
            scripts.append((path, kept))
        for path, statements in scripts:
            self.declared.read(path, statements, variables)
        return [each for _, statements in scripts for each in statements]

    def _projects(self, settings: list[Statement]) -> list[Path]:
        folders: dict[str, Path | None] = {}
        is_computed = False
        for _, text in settings:
            if moved := _PROJECT_FOLDER.match(text):
                folders[moved[1].strip(":")] = self._follow(self._top, moved[2])
            elif included := _INCLUDE.match(text):
                for entry in gradle_text.arguments(included[1]):
                    name = self._shared.value(entry).strip(":")
                    is_computed |= UNKNOWN in name
                    if UNKNOWN not in name:
                        folders.setdefault(name, self._disk.follow(self._top, name.replace(":", "/")))
        # A project that is not where its name says has been moved, by a loop perhaps.
        is_computed |= any(each and not self._disk.is_folder(each) for each in folders.values())
        return [*filter(None, folders.values()), *(self._guessed_projects() if is_computed else ())]

    def _guessed_projects(self) -> list[Path]:
        """For settings that compute their projects: the folders with a build file, two levels deep."""
        first = self._subfolders(self._top)
        return [*filter(self._scripts, first + [each for one in first for each in self._subfolders(one)])]

    def _subfolders(self, folder: Path) -> list[Path]:
        skipped = (*_CONVENTIONS, "src", "build", "node_modules")
        names = (name for name in self._disk.names(folder) if name[0] != "." and name not in skipped)
        found = (self._disk.follow(folder, name) for name in names if self._disk.is_folder(folder / name))
        return [each for each in found if each]

    def _conventions(self) -> list[Path]:
        languages = ("groovy", "kotlin", "java")
        folders = [self._top / name / "src" / "main" / each for name in _CONVENTIONS for each in languages]
        files = (folder / name for folder in folders for name in self._disk.names(folder))
        return [file for file in files if file.suffix in (".gradle", ".kts", ".kt")]

    def _read_catalogs(self, settings: list[Statement]) -> None:
        for blocks, text in settings:
            name = _CATALOG.match(blocks[-1]) if "versionCatalogs" in blocks else None
            if name and text.startswith("from") and (path := self._follow(self._top, text)):
                read_catalog(self._disk, path, name[1], self._shared)

    def _follow(self, folder: Path, expression: str) -> Path | None:
        """Where the last string of `file("x")`, `"$rootDir/x"` or `new File(rootDir, "x")` leads."""
        strings = re.findall(gradle_text.STRING, expression)
        return self._disk.follow(folder, _ROOT_PREFIX.sub("", strings[-1][1:-1])) if strings else None


def _first(disk: Disk, folder: Path, names: tuple[str, ...]) -> list[Path]:
    return next(([folder / name] for name in names if disk.is_file(folder / name)), [])


def _may_define(statement: Statement) -> bool:
    is_coordinate = re.match(r"(group|name|version)\b", statement.text)
    return not is_coordinate or set(statement.blocks) <= {"allprojects", "subprojects"}


def _is_for_subprojects(statement: Statement) -> bool:
    shared = ("allprojects", "subprojects", "configure", "plugins", "buildscript")
    return bool(statement.blocks) and statement.blocks[0].startswith(shared)


def _locked(disk: Disk, project: Path) -> list[Dependency]:
    lines = _LOCKED.findall(disk.text(project / "gradle.lockfile") or "")
    return [Dependency(*parts) for parts in lines if is_valid(*parts)]


def _versions(poms: Poms, dependencies: list[Dependency]) -> dict[Name, str]:
    """The highest version that is given for each."""
    known = (each for each in dependencies if each.version and UNKNOWN not in each.version)
    given = sorted(map(poms.stores.artifact, known), key=lambda each: order(each.version))
    return {each[:2]: each.version for each in given if each.version}
