"""Follows dependencies to their own dependencies, and settles on one version of each."""

from collections import deque
from dataclasses import dataclass, field

from concept_server.classpath import versions
from concept_server.classpath.coordinates import Artifact, Dependency, Key, Name, is_excluded
from concept_server.classpath.poms import Pom, Poms

_NO_SOURCES = ("pom", "zip", "tar.gz", "xml", "war", "exe", "so", "dll", "dylib")


@dataclass
class Build:
    """What a Maven or Gradle build needs."""

    poms: Poms
    command: str
    release: int
    """The version of Java that it is written for, or 0."""
    own: set[Name]
    direct: list[Artifact] = field(default_factory=list)
    reached: list[Artifact] = field(default_factory=list)
    """Direct and transitive."""
    siblings: set[Artifact] = field(default_factory=set)
    """Its modules outside the workspace, which no command can download."""


def nearest_wins(poms: Poms, module: Pom) -> list[Artifact]:
    """Maven's rule. The module's managed versions overrule those of its dependencies' POMs."""
    direct = [each for each in module.dependencies if each.scope != "system"]
    seen: set[Key] = {each.key for each in direct}
    queue = deque((each, each.exclusions) for each in direct)
    found = []
    while queue:
        dependency, exclusions = queue.popleft()
        artifact = poms.stores.artifact(dependency)
        if dependency.type not in _NO_SOURCES:
            found.append(artifact)
        pom = poms.of(artifact)
        for child in pom.passed_on if pom else ():
            key = child.key
            if key in seen or is_excluded(child.name, exclusions):
                continue
            seen.add(key)
            below = exclusions | child.exclusions
            if managed := module.managed(key):
                child = child._replace(version=managed.version or child.version)
                below |= managed.exclusions
            queue.append((child, below))
    return found


def highest_wins(
    poms: Poms, direct: list[Dependency], lowest: dict[Name, str], forced: dict[Name, str]
) -> list[Artifact]:
    """Gradle's rule. A higher version has other dependencies, so it goes on until no version rises."""
    chosen = dict(lowest)
    while True:
        before = dict(chosen)
        found = _walk(poms, direct, chosen, forced)
        if chosen == before:
            return found


def _walk(
    poms: Poms, direct: list[Dependency], chosen: dict[Name, str], forced: dict[Name, str]
) -> list[Artifact]:
    found: dict[Name, Artifact] = {}
    excluded: dict[Name, frozenset[Name]] = {}
    queue = deque((each, each.exclusions) for each in direct)
    while queue:
        dependency, exclusions = queue.popleft()
        name = dependency.name
        if dependency.version:
            asked = poms.stores.artifact(dependency).version
            if asked and (name not in chosen or versions.order(asked) > versions.order(chosen[name])):
                chosen[name] = asked
        # An artifact is left out only if every path to it excludes it.
        if name in excluded and excluded[name] <= exclusions:
            continue
        excluded[name] = exclusions = exclusions & excluded.get(name, exclusions)
        version = forced.get(name) or chosen.get(name) or dependency.version
        artifact = poms.stores.artifact(dependency._replace(version=version))
        if dependency.type not in _NO_SOURCES:
            found[name] = artifact
        pom = poms.of(artifact)
        for child in pom.passed_on if pom else ():
            if not is_excluded(child.name, exclusions):
                queue.append((child, exclusions | child.exclusions))
    return list(found.values())
