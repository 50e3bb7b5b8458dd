"""Understands the statements with which Gradle scripts ask for dependencies and for a version of Java."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from concept_server.classpath import gradle_text
from concept_server.classpath.coordinates import Dependency, Name, is_valid
from concept_server.classpath.disk import Disk
from concept_server.classpath.gradle_text import Statement
from concept_server.classpath.gradle_variables import Variables
from concept_server.classpath.jdk import feature_version

_HEAD = re.compile(r"""(?:add\(\s*+["'](\w++)["']\s*+,(.*)\)|["']?([\w.]++)["']?(.*))""", re.DOTALL)
# Not those of tools, such as `annotationProcessor` and `checkstyle`.
_CONFIGURATION = re.compile(
    r"(?i)\w*(implementation|api|compile|runtime|compileOnly|runtimeOnly|provided|optional|shadow|shaded)"
)
_NOT_ARTIFACTS = re.compile(
    r"(project|files|fileTree|gradle\w+|localGroovy|kotlin)\s*\(|(rootProject|project|optional|provided)$"
    r"|(rootProject\.|project\.)?(rootProject$|(projects|sourceSets|configurations|tasks)\b)"
)
_RELEASE = re.compile(
    r"(?:JavaLanguageVersion\.of|jvmToolchain|options\.release\.set)\s*\(([^()]*+(?:\(\)[^()]*+)*+)\)"
    r"|(?:sourceCompatibility|options\.release)\s*+=?\s*+(.+)"
)
_BOOT = "org.springframework.boot"
_BOOT_PLUGIN = re.compile(r"""id\W++org\.springframework\.boot["')\s]++\.?version\b(.+?)(?:\.?apply\b.*)?""")
_FORCING = {"force": "resolutionStrategy", "dependency": "dependencyManagement"}
"""The calls that fix a version, and the blocks in which they do."""
_MOST_NOTATIONS = 500


@dataclass
class Declarations:
    disk: Disk
    dependencies: list[Dependency] = field(default_factory=list)
    constraints: list[Dependency] = field(default_factory=list)
    forced: list[Dependency] = field(default_factory=list)
    platforms: list[tuple[Path, Dependency]] = field(default_factory=list)
    enforced_platforms: list[tuple[Path, Dependency]] = field(default_factory=list)
    boot_platforms: list[tuple[Path, Dependency]] = field(default_factory=list)
    exclusions: set[Name] = field(default_factory=set)
    release: int = 0

    def read(self, path: Path, statements: list[Statement], variables: Variables) -> None:
        latest = len(self.dependencies)  # where those begin that a following block would refine
        for blocks, text in statements:
            self._read_boot_plugin(path, text, variables)
            head = _HEAD.fullmatch(text)
            if head is None or "buildscript" in blocks or "pluginManagement" in blocks:
                continue
            word, rest = (head[1] or head[3]).rpartition(".")[2], head[2] or head[4] or ""
            in_dependencies = any(block.endswith("dependencies") for block in blocks)
            if release := _RELEASE.search(text):
                written = re.sub(r"\.to(Int|Integer)\(\)| as \w+", "", release[1] or release[2] or "")
                self.release = max(self.release, feature_version(variables.value(written)))
            elif word == "exclude":
                self._exclude(rest, variables, latest if in_dependencies else None)
            elif word in ("strictly", "require", "prefer") and "constraints" not in blocks:
                version = variables.value("".join(gradle_text.arguments(rest)[:1]))
                for each in self.dependencies[latest:]:
                    (self.forced if word == "strictly" else self.constraints).append(
                        each._replace(version=version)
                    )
            elif word == "mavenBom":
                self.enforced_platforms += [(path, each) for each in self._named(path, rest, variables)]
            elif word in _FORCING and _FORCING[word] in " ".join((*blocks, text)):
                self.forced += self._named(path, rest, variables)
            elif in_dependencies and _CONFIGURATION.fullmatch(word[-40:]):
                latest = len(self.dependencies)
                target = self.constraints if "constraints" in blocks else self.dependencies
                target += self._named(path, rest, variables)

    def _read_boot_plugin(self, path: Path, text: str, variables: Variables) -> None:
        version = None
        if len(text) > 200:
            return
        if plugin := _BOOT_PLUGIN.fullmatch(text):
            version = variables.value("".join(gradle_text.arguments(plugin[1])[:1]))
        elif named := re.match(r"alias\(([\w.]+)\)|classpath\b(.+)", text):
            value = variables.value("".join(gradle_text.arguments(named[1] or named[2])[:1]))
            if re.fullmatch(rf"{_BOOT}(:spring-boot-gradle-plugin)?:[^:]*", value):
                version = value.rpartition(":")[2]
        if version is not None:
            self.boot_platforms.append((path, Dependency(_BOOT, "spring-boot-dependencies", version)))

    def _exclude(self, text: str, variables: Variables, latest: int | None) -> None:
        entries = gradle_text.arguments(text)
        named = gradle_text.named(entries)
        if latest is not None and not named:  # Kotlin's exclude("group", "module")
            named = dict(zip(("group", "module"), entries, strict=False))
        name = variables.value(named.get("group", "'*'")), variables.value(named.get("module", "'*'"))
        if name == ("*", "*"):
            return
        if latest is None:
            self.exclusions.add(name)
        else:
            refined = self.dependencies[latest:]
            self.dependencies[latest:] = [
                each._replace(exclusions=each.exclusions | {name}) for each in refined
            ]

    def _named(self, path: Path, text: str, variables: Variables) -> list[Dependency]:
        """The dependencies that a call's arguments name. Platforms among them are noted on the way."""
        found = []
        pending = [(each, "") for each in _notations(text)]
        for notation, wrapper in pending:
            if _NOT_ARTIFACTS.match(notation) or "BOM_COORDINATES" in notation:
                continue
            function, inner = gradle_text.call(notation)
            listed = "" if notation[0] in "'\"" else variables.expression(notation) or ""
            if function in ("platform", "enforcedPlatform", "testFixtures", "variantOf"):
                listed, wrapper = f"({inner})", function
            if listed.startswith(("[", "(")):
                if len(pending) < _MOST_NOTATIONS:  # a list may hold itself
                    pending += [(each, wrapper) for each in _notations(listed)]
                continue
            value = variables.value(notation)
            group, artifact, version, *_ = (*value.partition("@")[0].split(":"), "", "")
            dependency = Dependency(group, artifact, version.partition("!!")[0])
            if not is_valid(group, artifact):
                self.disk.report(path, f"cannot work out the dependency {notation}")
            elif wrapper in ("platform", "enforcedPlatform"):
                (self.platforms if wrapper == "platform" else self.enforced_platforms).append(
                    (path, dependency)
                )
            else:
                found.append(dependency)
                if "!!" in version:
                    self.forced.append(dependency)
        return found


def _notations(text: str) -> list[str]:
    """One expression for each dependency among the arguments, however it was spread over them."""
    entries = gradle_text.arguments(text)
    named = gradle_text.named(entries)
    if "name" in named:
        parts = [named.get(key, "''") for key in ("group", "name", "version")]
        return [" + ':' + ".join(parts)] if "group" in named else []
    if len(entries) in (2, 3) and all(re.fullmatch(r'"[^:]+"', each) for each in entries[:2]):
        return [" + ':' + ".join(entries)]
    return list(named.values()) or entries
