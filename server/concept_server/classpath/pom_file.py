"""Reads one POM as it is written, with nothing inherited or filled in."""

import re
from dataclasses import dataclass, field
from html.entities import name2codepoint
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from concept_server.classpath import versions
from concept_server.classpath.coordinates import Artifact, Dependency, Key
from concept_server.classpath.disk import Disk
from concept_server.classpath.maven_options import Options

_ENTITY = re.compile(r"&(\w{2,8});")


@dataclass
class PomFile:
    path: Path
    artifact: Artifact
    packaging: str
    parent: Artifact | None
    parent_path: str
    release: str = ""
    """The version of Java that the compiler plugin is given."""
    properties: dict[str, str] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)
    dependencies: list[Dependency] = field(default_factory=list)
    managed: dict[Key, Dependency] = field(default_factory=dict)
    managed_by_property: list[Dependency] = field(default_factory=list)
    """Those whose key holds a property, and so depends on who inherits them."""
    imports: list[Dependency] = field(default_factory=list)


def read_pom(disk: Disk, path: Path, options: Options) -> PomFile | None:
    project = _read_xml(disk, path)
    if project is None:
        return None
    parent, inherited = project.find("parent"), Artifact("", "", "")
    if parent is not None:
        inherited = _artifact(parent, inherited)
    pom = PomFile(
        path,
        _artifact(project, inherited._replace(artifact="")),
        _text(project, "packaging") or "jar",
        None if parent is None else inherited,
        project.findtext("parent/relativePath", "../pom.xml").strip(),
    )
    for part in (project, *_active_profiles(project, options)):
        _add(pom, part)
    if (relocation := project.find("distributionManagement/relocation")) is not None:
        moved = _artifact(relocation, pom.artifact)
        if moved[:2] != pom.artifact[:2]:
            pom.packaging, pom.dependencies = "pom", [Dependency(*moved)]
    return pom


def _read_xml(disk: Disk, path: Path) -> Element | None:
    text = disk.text(path)
    if text is None:
        return None
    if "<!ENTITY" in text:
        disk.report(path, "declares XML entities")
        return None
    # Maven knows HTML's entities, and old POMs spell their authors with them.
    text = _ENTITY.sub(lambda name: f"&#{name2codepoint.get(name[1], 39)};", text)
    try:
        project = fromstring(text.lstrip())
    except (ParseError, ValueError) as error:
        disk.report(path, f"not valid XML: {error}")
        return None
    for element in project.iter():
        element.tag = element.tag.rpartition("}")[2]
    if project.tag != "project":
        disk.report(path, "has no <project>")
        return None
    return project


def _add(pom: PomFile, part: Element) -> None:
    pom.properties |= {entry.tag: (entry.text or "").strip() for entry in part.iterfind("properties/*")}
    for path in ("modules/module", "subprojects/subproject"):
        pom.modules += [(module.text or "").strip() for module in part.iterfind(path)]
    pom.dependencies += map(_dependency, part.iterfind("dependencies/dependency"))
    for entry in map(_dependency, part.iterfind("dependencyManagement/dependencies/dependency")):
        if entry.scope == "import":
            pom.imports.append(entry)
        elif "${" in "".join(entry.key):
            pom.managed_by_property.append(entry)
        else:
            pom.managed[entry.key] = entry
    for plugin in part.iterfind("build//plugin[artifactId='maven-compiler-plugin']/configuration"):
        pom.release = _text(plugin, "release") or _text(plugin, "source") or pom.release


def _active_profiles(project: Element, options: Options) -> list[Element]:
    profiles = [
        profile
        for profile in project.iterfind("profiles/profile")
        if options.profiles.isdisjoint(sign + _text(profile, "id") for sign in "!-")
    ]
    chosen = [profile for profile in profiles if _is_chosen(profile, options)]
    return chosen or [each for each in profiles if _text(each, "activation/activeByDefault") == "true"]


def _is_chosen(profile: Element, options: Options) -> bool:
    conditions = [each for each in profile.iterfind("activation/*") if each.tag != "activeByDefault"]
    holds = bool(conditions) and all(_holds(condition, options) for condition in conditions)
    return holds or _text(profile, "id") in options.profiles


def _holds(condition: Element, options: Options) -> bool:
    if condition.tag == "jdk" and options.java:
        wanted = (condition.text or "").strip()
        if versions.is_range(wanted):
            return versions.fits(options.java, wanted)
        return options.java.startswith(wanted.removeprefix("!")) != wanted.startswith("!")
    if condition.tag == "property":
        name, value = _text(condition, "name"), _text(condition, "value")
        given = options.properties.get(name.removeprefix("!"))
        if value:
            return (given == value.removeprefix("!")) != value.startswith("!")
        return bool(given) != name.startswith("!")
    return False


def _artifact(element: Element, default: Artifact) -> Artifact:
    return Artifact(
        _text(element, "groupId") or default.group,
        _text(element, "artifactId") or default.artifact,
        _text(element, "version") or default.version,
    )


def _dependency(element: Element) -> Dependency:
    exclusions = element.find("exclusions")
    return Dependency(
        _text(element, "groupId"),
        _text(element, "artifactId"),
        _text(element, "version"),
        _text(element, "type") or "jar",
        _text(element, "classifier"),
        _text(element, "scope"),
        _text(element, "optional"),
        frozenset(
            (_text(each, "groupId"), _text(each, "artifactId"))
            for each in (() if exclusions is None else exclusions)
        ),
    )


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()
