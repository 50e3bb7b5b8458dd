"""What Maven would be told from outside the POM: properties, profiles and the repository's place."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from concept_server.classpath.disk import Disk
from concept_server.classpath.maven_settings import maven_home, repository_in_settings
from concept_server.classpath.stores import home

_WORD = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[^\s"'])++"""
_DEFINE = re.compile(rf"""(?<!\S)(?:["'](?=-D)-D([^"'\n]*+)|(?:-D|--define[=\s])\s*+({_WORD}))""")
_PROFILES = re.compile(r"(?<!\S)(?:-P|--activate-profiles[=\s])\s*+(\S+)")
_USER_SETTINGS = re.compile(rf"(?<!\S)(?:-s=?|--settings[=\s])\s*+({_WORD})")
_GLOBAL_SETTINGS = re.compile(rf"(?<!\S)(?:-gs=?|--global-settings[=\s])\s*+({_WORD})")
_VARIABLE = re.compile(r"\$\{([\w.]+)\}")


class Options(NamedTuple):
    repository: Path
    properties: dict[str, str]
    profiles: frozenset[str]
    """Those switched off start with `!` or `-`."""
    java: str
    """The full version of the JDK that Maven would run on."""


def read_options(disk: Disk, folder: Path | None = None, java: str = "") -> Options:
    above = (folder, *folder.parents) if folder else ()
    top = next((each for each in above if disk.is_folder(each / ".mvn")), None)
    of_jvm, of_maven = (
        _config(disk, top / ".mvn" / name) if top else "" for name in ("jvm.config", "maven.config")
    )
    from_user = " ".join(os.environ.get(name, "") for name in ("MAVEN_OPTS", "MAVEN_ARGS"))
    arguments = f"{from_user}\n{of_jvm}\n{of_maven}"
    properties = {}
    for quoted, plain in _DEFINE.findall(arguments):
        name, _, value = re.sub("[\"']", "", quoted or plain).partition("=")
        properties[name] = value or "true"
    profiles = frozenset(
        name.lstrip("+?") for each in _PROFILES.findall(arguments) for name in each.split(",")
    )
    base = top or folder or home()
    for_maven = f"{os.environ.get('MAVEN_ARGS', '')}\n{of_maven}"  # not the JVM's, which has `-server`
    named = [_named_file(disk, option, for_maven, base) for option in (_USER_SETTINGS, _GLOBAL_SETTINGS)]
    written = properties.get("maven.repo.local") or repository_in_settings(disk, *named)
    repository = base / _expand(disk, written, base) if written else home() / ".m2" / "repository"
    return Options(repository, properties, profiles, java)


def _config(disk: Disk, file: Path) -> str:
    return "\n".join(line for line in (disk.text(file) or "").split("\n") if not line.startswith("#"))


def _named_file(disk: Disk, option: re.Pattern[str], arguments: str, top: Path) -> Path | None:
    if not (found := option.search(arguments)):
        return None
    written = _expand(disk, re.sub("[\"']", "", found[1]), top)
    if re.match(r"[/\\]{2}", written) and not written.startswith(str(top)):
        disk.report(Path(written), "settings on a network share are not read")
    elif not disk.is_file(top / written):
        disk.report(top / written, "no such settings file")
    else:
        return top / written
    return None


def _expand(disk: Disk, path: str, top: Path) -> str:
    known = {f"env.{name}": value for name, value in os.environ.items()} | {"user.home": str(home())}
    known |= dict.fromkeys(("maven.multiModuleProjectDirectory", "session.rootDirectory"), str(top))
    if installed := maven_home(disk):
        known["maven.home"] = str(installed)
    expanded = _VARIABLE.sub(lambda name: known.get(name[1], name[0]), path[:1000])
    return os.path.expanduser(expanded.replace("\0", ""))
