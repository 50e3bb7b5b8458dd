"""A made-up machine with its stores and JDKs, and build files for it."""

import zipfile
from pathlib import Path

import pytest
from workspaces import write

from concept_server.classpath import commands, jdk
from concept_server.classpath.classpath import Classpath, find_classpath
from concept_server.settings import Settings

_VARIABLES = (
    "JAVA_HOME",
    "MAVEN_OPTS",
    "MAVEN_ARGS",
    "MAVEN_HOME",
    "M2_HOME",
    "GRADLE_USER_HOME",
    "PROGRAMFILES",
)


class Machine:
    def __init__(self, folder: Path, patch: pytest.MonkeyPatch) -> None:
        self.folder = folder
        self.home = write(folder / "home", {})
        self.project = write(folder / "my project", {})
        self.maven = self.home / ".m2/repository"
        self.gradle = self.home / ".gradle/caches/modules-2/files-2.1"
        for name in _VARIABLES:
            patch.delenv(name, raising=False)
        for name in ("HOME", "USERPROFILE"):
            patch.setenv(name, str(self.home))
        patch.setenv("PATH", str(folder / "bin"))
        patch.setattr(commands, "IS_WINDOWS", False)  # that form has tests of its own
        patch.setattr(jdk, "SYSTEM_FOLDERS", [str(folder / "jvm")])

    def publish(self, name: str, *body: str, sources: bool = True, in_gradle: bool = False) -> Path:
        """Puts `group:artifact:version` in a store, and returns the place of its sources."""
        group, artifact, version = name.split(":")
        poms = jars = self.maven.joinpath(*group.split("."), artifact, version)
        if in_gradle:
            poms, jars = (self.gradle / group / artifact / version / checksum for checksum in ("a1", "b2"))
        write(poms, {f"{artifact}-{version}.pom": pom(name, *body)})
        archive = jars / f"{artifact}-{version}-sources.jar"
        return zipped(archive, "A.java") if sources else archive

    def publish_all(self, names: str) -> None:
        for name in names.split():
            self.publish(name)

    def install_jdk(self, place: str, version: str, sources: str = "lib/src.zip") -> Path:
        folder = write(self.folder / place, {"release": f'JAVA_VERSION="{version}"\n', "bin/java": ""})
        if sources:
            zipped(folder / sources, "java.base/java/lang/Object.java")
        return folder

    def find(self, files: dict[str, str] | None = None, inside: str = "", **settings: object) -> Classpath:
        return find_classpath([write(self.project, files or {}) / inside], Settings(**settings))


def zipped(path: Path, *names: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(name, "")
    return path


def tags(**values: str) -> str:
    return "".join(f"<{name}>{value}</{name}>" for name, value in values.items())


def coordinates(name: str) -> str:
    parts = zip(("groupId", "artifactId", "version"), name.split(":"), strict=False)
    return tags(**{tag: part for tag, part in parts if part})


def pom(name: str, *body: str) -> str:
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{coordinates(name)}{"".join(body)}</project>'


def dependency(name: str, **more: str) -> str:
    return tags(dependency=coordinates(name) + tags(**more))


def needs(*entries: str) -> str:
    return tags(dependencies="".join(each if each[0] == "<" else dependency(each) for each in entries))


def manages(*entries: str) -> str:
    return tags(dependencyManagement=needs(*entries))


def bom(name: str) -> str:
    return dependency(name, type="pom", scope="import")


def parent(name: str, **more: str) -> str:
    return tags(parent=coordinates(name) + tags(**more))


def modules(*names: str) -> str:
    return tags(modules="".join(tags(module=name) for name in names))


def found(classpath: Classpath) -> list[str]:
    return [library.name for library in classpath.libraries]


def missing(classpath: Classpath) -> list[str]:
    return [each.name for each in classpath.without_sources if each.name != "JDK"]


def reasons(classpath: Classpath) -> list[str]:
    return [problem.reason for problem in classpath.problems]
