"""Effective POMs: a file together with its parents, its properties and the BOMs that it imports."""

from collections import ChainMap
from functools import cache, cached_property
from pathlib import Path

from concept_server.classpath.coordinates import Artifact, Dependency, Key, Name, is_valid
from concept_server.classpath.disk import Disk
from concept_server.classpath.maven_options import Options
from concept_server.classpath.pom_file import PomFile, read_pom
from concept_server.classpath.properties import Properties
from concept_server.classpath.stores import Stores
from concept_server.files.build_files import POM

_DEEPEST = 30


class Pom:
    def __init__(self, poms: "Poms", files: list[PomFile]) -> None:
        self.file = files[0]
        self.files = files
        """Its own, then its parents'."""
        self._poms = poms
        inherited = (file.properties for file in files)
        self.properties = Properties(ChainMap(_built_in(self.file), poms.options.properties, *inherited))
        self.artifact = Artifact(*map(self.properties.expand, self.file.artifact))

    def managed(self, key: Key) -> Dependency | None:
        for layer in self._layers:
            if key in layer:
                return self.properties.fill(layer[key])
        return self._imported.get(key)

    def all_managed(self) -> dict[Key, Dependency]:
        own = {key: self.properties.fill(entry) for key, entry in ChainMap(*self._layers).items()}
        return self._imported | own

    @cached_property
    def dependencies(self) -> list[Dependency]:
        found: dict[Key, Dependency] = {}
        for file in self.files:
            for key, entry in {
                each.key: each for each in map(self.properties.fill, file.dependencies)
            }.items():
                if is_valid(*entry.name):
                    found.setdefault(key, self._completed(entry))
                elif self._poms.disk.in_workspace(file.path):
                    self._poms.disk.report(
                        file.path, f"cannot work out the dependency {':'.join(entry.name)}"
                    )
        return list(found.values())

    @cached_property
    def passed_on(self) -> list[Dependency]:
        """What those who depend on it get as well."""
        scopes = ("", "compile", "runtime")
        return [each for each in self.dependencies if each.scope in scopes and each.optional != "true"]

    def _completed(self, entry: Dependency) -> Dependency:
        managed = self.managed(entry.key)
        if managed is None:
            return entry
        return entry._replace(
            version=entry.version or managed.version,
            scope=entry.scope or managed.scope,
            exclusions=entry.exclusions or managed.exclusions,
        )

    @cached_property
    def _layers(self) -> list[dict[Key, Dependency]]:
        # Each module inherits hundreds of entries and uses few, so they are filled in only when asked for.
        layers = []
        for file in self.files:
            layers += [file.managed, {e.key: e for e in map(self.properties.fill, file.managed_by_property)}]
        return [layer for layer in layers if layer]

    @cached_property
    def _imported(self) -> dict[Key, Dependency]:
        boms = tuple((file.path, self.properties.fill(bom)) for file in self.files for bom in file.imports)
        return self._poms.managed_by(boms)


class Poms:
    """Reads each POM once."""

    def __init__(self, disk: Disk, options: Options) -> None:
        self.disk = disk
        self.options = options
        self.stores = Stores(disk, options.repository)
        self.modules: dict[Name, Pom] = {}
        """The workspace's own, which stand in for their copies in the stores."""
        self._read = cache(lambda path: read_pom(disk, path, options))
        self._stored = cache(self._load_stored)
        self._all_managed = cache(Pom.all_managed)
        self._parents: dict[Path, PomFile | None] = {}
        self._managed: dict[tuple[tuple[Path, Dependency], ...], dict[Key, Dependency]] = {}
        self._import_depth = 0

    def at(self, path: Path) -> Pom | None:
        files: list[PomFile] = []
        file = self._read(path)
        while file:
            if len(files) == _DEEPEST:
                self.disk.report(path, "its parents never end")
                break
            files.append(file)
            if file.path not in self._parents:
                self._parents[file.path] = self._parent(file)
            file = self._parents[file.path]
        return Pom(self, files) if files else None

    def of(self, artifact: Artifact) -> Pom | None:
        return self.modules.get(artifact[:2]) or self._stored(artifact)

    def managed_by(self, boms: tuple[tuple[Path, Dependency], ...]) -> dict[Key, Dependency]:
        """What BOMs manage, each given with the file that imports it. The first to name an artifact wins."""
        if boms not in self._managed:
            self._managed[boms] = {}  # what a cycle finds
            found: dict[Key, Dependency] = {}
            for importer, bom in reversed(boms):
                artifact = self.stores.artifact(bom)
                pom = self.of(artifact)
                if pom is None:
                    self.disk.report(importer, f"its BOM {artifact} has not been downloaded")
                elif self._import_depth < _DEEPEST:
                    self._import_depth += 1
                    found |= self._all_managed(pom)
                    self._import_depth -= 1
            self._managed[boms] = found
        return self._managed[boms]

    def _load_stored(self, artifact: Artifact) -> Pom | None:
        path = self.stores.pom(artifact)
        return self.at(path) if path else None

    def _parent(self, child: PomFile) -> PomFile | None:
        if child.parent is None:
            return None
        if beside := self._parent_beside(child, child.parent):
            return beside
        properties = Properties(child.properties | self.options.properties)
        wanted = self.stores.artifact(properties.fill(Dependency(*child.parent)))
        module = self.modules.get(wanted[:2])
        if module and module.artifact == wanted:
            return module.file
        path = self.stores.pom(wanted)
        if path is None:
            self.disk.report(child.path, f"its parent {wanted} has not been downloaded")
        return self._read(path) if path else None

    def _parent_beside(self, child: PomFile, wanted: Artifact) -> PomFile | None:
        # On Windows, even a look at `//host/x` would reach the network.
        if child.parent_path[:1] in ("", "/", "\\") or child.path.suffix == ".pom":
            return None
        path = child.path.parent / child.parent_path.replace("\\", "/")
        path = self.disk.real(path / POM if self.disk.is_folder(path) else path)
        if path == child.path or not (path.name == POM or self.disk.in_workspace(path)):
            return None
        found = self._read(path)
        if found is None or (wanted.artifact and found.artifact[:2] != wanted[:2]):
            return None
        # Maven 4 lets a child leave out its parent's coordinates.
        child.artifact = child.artifact._replace(
            group=child.artifact.group or found.artifact.group,
            version=child.artifact.version or found.artifact.version,
        )
        versions = (wanted.version, found.artifact.version)
        return found if versions[0] == versions[1] or not is_valid(*versions) else None


def _built_in(file: PomFile) -> dict[str, str]:
    fields = ("groupId", "artifactId", "version")
    own = dict(zip(fields, file.artifact, strict=True))
    parents = {f"parent.{name}": value for name, value in zip(fields, file.parent or (), strict=False)}
    named = {
        prefix + name: value for prefix in ("project.", "pom.") for name, value in (own | parents).items()
    }
    return named | parents
