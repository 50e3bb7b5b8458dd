"""Finds the installed JDKs, and chooses one."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from concept_server.classpath import versions
from concept_server.classpath.disk import Disk
from concept_server.classpath.stores import gradle_home, home

SYSTEM_FOLDERS = [
    "/usr/lib/jvm",
    "/usr/lib64/jvm",
    "/usr/java",
    "/opt/java",
    "/Library/Java/JavaVirtualMachines",
]
_USER_FOLDERS = (
    ".sdkman/candidates/java",
    ".jdks",
    ".asdf/installs/java",
    ".local/share/mise/installs/java",
    "Library/Java/JavaVirtualMachines",
)
_WINDOWS_VENDORS = ("Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu", "BellSoft")
_VERSION = re.compile(r'^JAVA_VERSION="?([0-9][\w.+-]{0,40})', re.MULTILINE)
_FEATURE = re.compile(r"(?:1[._](?=[0-9]))?([0-9]{1,3})(?![0-9])")
_PACKAGED = re.compile(r"java-([0-9.]+)-openjdk")
ANY_JDK = "install a JDK that has src.zip, and name its folder in JAVA_HOME or in the jdk setting"


class Jdk(NamedTuple):
    home: Path
    version: str
    sources: Path | None

    @property
    def feature(self) -> int:
        return feature_version(self.version)

    @property
    def name(self) -> str:
        return f"JDK {self.feature}" if self.feature else "JDK"


def feature_version(version: str) -> int:
    """8 for `1.8.0_402`, 17 for `17.0.2`, and 0 for what is not a version."""
    found = _FEATURE.match(version)
    return int(found[1]) if found else 0


def jdk_at(disk: Disk, folder: Path) -> Jdk | None:
    folder = disk.real(folder)
    if folder.name == "jre":  # up to Java 8, `java` is in a folder inside the JDK
        folder = folder.parent
    if disk.is_folder(folder / "Contents" / "Home"):
        folder = folder / "Contents" / "Home"
    version = _VERSION.search(disk.text(folder / "release") or "") or _PACKAGED.match(folder.name)
    sources = next(filter(disk.is_file, (folder / "lib" / "src.zip", folder / "src.zip")), None)
    # /usr is the home of macOS's `java`, which is only a launcher.
    if not disk.is_folder(folder) or not (version or sources):
        return None
    return Jdk(folder, version[1] if version else "", disk.real(sources) if sources else None)


def installed_jdks(disk: Disk) -> list[Jdk]:
    """That of JAVA_HOME, that of `java`, and then the others: those with sources first, from the newest."""
    named = [Path(os.environ["JAVA_HOME"])] if os.environ.get("JAVA_HOME") else []
    program = "java.exe" if os.name == "nt" else "java"
    on_path = (Path(folder, program) for folder in os.get_exec_path() if os.path.isabs(folder))
    if java := next(filter(disk.is_file, on_path), None):
        named.append(disk.real(java).parent.parent)
    others = _jdks_at(disk, [folder / name for folder in _install_folders() for name in disk.names(folder)])
    # Debian keeps src.zip in a folder of its own, which is no JDK.
    others = [each for each in others if each.version]
    others.sort(key=lambda each: (bool(each.sources), versions.order(each.version)), reverse=True)
    return _jdks_at(disk, named) + others


def best_for(release: int, installed: list[Jdk]) -> Jdk | None:
    if not installed:
        return None
    wanted = (
        release if release and any(each.feature == release for each in installed) else installed[0].feature
    )
    matching = [each for each in installed if each.feature == wanted]
    return next((each for each in matching if each.sources), matching[0])


def install_command(disk: Disk, jdk: Jdk) -> str:
    """Linux distributions package the sources separately."""
    if packaged := _PACKAGED.match(jdk.home.name):
        if os.path.islink(jdk.home / "lib" / "src.zip") or os.path.islink(jdk.home / "src.zip"):
            return f"sudo apt install openjdk-{jdk.feature}-source"
        if disk.is_file(Path("/etc/redhat-release")):
            return f"sudo dnf install java-{packaged[1]}-openjdk-src"
    return ANY_JDK


def _jdks_at(disk: Disk, folders: list[Path]) -> list[Jdk]:
    return [found for folder in folders if disk.is_folder(folder) and (found := jdk_at(disk, folder))]


def _install_folders() -> list[Path]:
    folders = [*map(Path, SYSTEM_FOLDERS), *(home() / name for name in _USER_FOLDERS), gradle_home() / "jdks"]
    if programs := os.environ.get("PROGRAMFILES"):
        folders += [Path(programs, vendor) for vendor in _WINDOWS_VENDORS]
    return folders
