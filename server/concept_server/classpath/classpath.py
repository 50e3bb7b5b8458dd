"""The source archives of what a workspace is compiled against."""

import os
import re
from pathlib import Path

from concept_server.classpath import jdk
from concept_server.classpath.builds import project_around, read_builds
from concept_server.classpath.coordinates import Artifact
from concept_server.classpath.disk import Disk
from concept_server.classpath.found import Classpath, Library, Missing
from concept_server.classpath.maven_options import read_options
from concept_server.classpath.resolution import Build
from concept_server.classpath.stores import artifact_at
from concept_server.settings import Settings


def find_classpath(roots: list[Path], settings: Settings) -> Classpath:
    roots = list(map(project_around, roots))
    disk = Disk(roots)
    installed = jdk.installed_jdks(disk)
    java = installed[0].version if installed else ""
    builds = list(read_builds(disk, [disk.real(root) for root in roots], settings, java))
    release = max((build.release for build in builds), default=0)
    found = [_jdk_sources(disk, _chosen_jdk(disk, settings) or jdk.best_for(release, installed))]
    found += filter(None, (_sources(disk, build, artifact) for artifact, build in _needed(builds).items()))
    libraries = {each.archive: each for each in found if isinstance(each, Library)}
    missing = [each for each in found if isinstance(each, Missing)]
    return Classpath(list(libraries.values()), missing, sorted(disk.problems), bool(builds), disk)


def library_of(archive: Path) -> Library:
    """Names an archive by where it lies."""
    disk = Disk([])
    real = disk.real(archive)
    if artifact := artifact_at(real, disk.real(read_options(disk).repository)):
        return Library(str(artifact), real)
    if real.name == "src.zip":
        homes = (jdk.jdk_at(disk, folder) for folder in archive.absolute().parents[:2])
        for each in (*filter(None, homes), *jdk.installed_jdks(disk)):
            if each.version and each.sources == real:
                return Library(each.name, real)
        # Debian's sources can be installed without their JDK.
        if packaged := re.search(r"/openjdk-(\d+)/(lib/)?src\.zip$", real.as_posix()):
            return Library(f"JDK {packaged[1]}", real)
    return Library(re.sub(r"[-.](sources?|src)$", "", archive.stem), real)


def is_jdk(folder: Path) -> bool:
    return jdk.jdk_at(Disk([]), folder) is not None


def _chosen_jdk(disk: Disk, settings: Settings) -> jdk.Jdk | None:
    if not settings.jdk:
        return None
    folder = Path(os.path.expanduser(settings.jdk.replace("\0", ""))).absolute()
    chosen = jdk.jdk_at(disk, folder)
    if chosen is None:
        disk.report(folder, "not a JDK: it has neither a release file nor src.zip")
    return chosen


def _jdk_sources(disk: Disk, chosen: jdk.Jdk | None) -> Library | Missing:
    if chosen is None:
        return Missing("JDK", jdk.ANY_JDK)
    if chosen.sources is None:
        return Missing(chosen.name, jdk.install_command(disk, chosen))
    return Library(chosen.name, chosen.sources)


def _needed(builds: list[Build]) -> dict[Artifact, Build]:
    """Each artifact with the first build that needs it; direct ones come first."""
    own = {name for build in builds for name in build.own}
    direct = {artifact for build in builds for artifact in build.direct}
    needed: dict[Artifact, Build] = {}
    for build in builds:
        for artifact in build.reached:
            needed.setdefault(artifact, build)
    in_order = sorted(needed, key=lambda artifact: artifact not in direct)
    return {artifact: needed[artifact] for artifact in in_order if artifact[:2] not in own}


def _sources(disk: Disk, build: Build, artifact: Artifact) -> Library | Missing | None:
    stores, pom = build.poms.stores, build.poms.of(artifact)
    if stores.has_no_classes(artifact):
        return None
    if archive := stores.sources(artifact):
        return Library(str(artifact), disk.real(archive))
    if artifact in build.siblings or (pom and pom.file.packaging == "pom"):
        return None
    return Missing(str(artifact), build.command)
