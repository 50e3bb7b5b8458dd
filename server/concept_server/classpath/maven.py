"""Reads a Maven build: its modules, and what they depend on."""

from pathlib import Path

from concept_server.classpath import commands
from concept_server.classpath.jdk import feature_version
from concept_server.classpath.poms import Pom, Poms
from concept_server.classpath.resolution import Build, nearest_wins
from concept_server.files.build_files import POM

_RELEASE_PROPERTIES = ("${maven.compiler.release}", "${maven.compiler.source}", "${java.version}")


def read_maven(poms: Poms, folder: Path) -> Build | None:
    modules = _modules(poms, folder)
    if not modules:
        return None
    first = modules[0]
    outer = [file for file in first.files[1:] if file.modules and file.path.parent in folder.parents]
    top = outer[-1].path.parent if outer else folder
    command = commands.for_maven(poms.disk, top, has_modules=len(modules) > 1 or bool(outer))
    own = {module.artifact[:2] for module in modules}
    build = Build(poms, command, max(map(_release, modules)), own)
    for module in modules:
        build.direct += map(poms.stores.artifact, module.dependencies)
        build.reached += nearest_wins(poms, module)
    if outer:
        group, _, version = first.artifact
        build.siblings = {each for each in build.reached if (each.group, each.version) == (group, version)}
    return build


def _modules(poms: Poms, folder: Path) -> list[Pom]:
    disk = poms.disk
    paths = [folder / POM]
    seen = set(paths)
    modules = []
    for path in paths:
        pom = poms.at(path)
        if pom is None:
            continue
        modules.append(pom)
        poms.modules[pom.artifact[:2]] = pom
        for name in map(pom.properties.expand, pom.file.modules):
            child = disk.follow(path.parent, name)
            if child and disk.is_folder(child):
                child = disk.follow(child, POM)
            if child is None:
                disk.report(path, f"its module {name} is outside the workspace")
            elif not disk.is_file(child):
                disk.report(path, f"its module {name} has no pom.xml")
            elif child not in seen:
                seen.add(child)
                paths.append(child)
    return modules


def _release(module: Pom) -> int:
    written = (*(file.release for file in module.files), *_RELEASE_PROPERTIES)
    return next(filter(None, map(feature_version, map(module.properties.expand, written))), 0)
