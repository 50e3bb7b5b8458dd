"""The commands that download a build's sources. They hold paths, and never a build file's text."""

import os
import re
import shlex
from pathlib import Path

from concept_server.classpath.disk import Disk

IS_WINDOWS = os.name == "nt"

# Gradle has no task of its own for this.
_GRADLE_SCRIPT = Path(__file__).with_name("sources.gradle")
# No way of quoting makes these plain text in both PowerShell and cmd.
_SPECIAL_ON_WINDOWS = re.compile(r'[$`%!&^;,="“”„]')


def for_maven(disk: Disk, top: Path, has_modules: bool) -> str:
    # Maven finds a module that another depends on only once it is compiled.
    goals = "test-compile dependency:resolve" if has_modules else "dependency:resolve"
    arguments = f"{goals} -Dclassifier=sources"
    if not IS_WINDOWS:
        return _for_sh(disk, top, "mvn", arguments)
    has_wrapper = disk.is_file(top / "mvnw.cmd")
    program = ".\\mvnw" if has_wrapper else "mvn"
    if _SPECIAL_ON_WINDOWS.search(str(top)):
        return f"in the build's folder, run {program} {arguments}"
    if has_wrapper:  # it looks for .mvn in the current folder, and only cmd has `&&`
        return f'cmd /c "pushd {top} && {program} {arguments}"'
    return f'mvn -f {_in_quotes(top)} {goals} "-Dclassifier=sources"'


def for_gradle(disk: Disk, top: Path) -> str:
    if not IS_WINDOWS:
        return _for_sh(disk, top, "gradle", f"-I {shlex.quote(str(_GRADLE_SCRIPT))} fetchSources")
    arguments, wrapper = f"-I {_in_quotes(_GRADLE_SCRIPT)} fetchSources", top / "gradlew.bat"
    if _SPECIAL_ON_WINDOWS.search(str(top)):
        program = ".\\gradlew" if disk.is_file(wrapper) else "gradle"
        return f"in the build's folder, run {program} {arguments}"
    # PowerShell takes a line that starts with a quoted path for a string, and runs nothing.
    program = f"cmd /c call {_in_quotes(wrapper)}" if disk.is_file(wrapper) else "gradle"
    return f"{program} -p {_in_quotes(top)} {arguments}"


def _for_sh(disk: Disk, top: Path, program: str, arguments: str) -> str:
    if disk.is_file(wrapper := top / f"{program}w"):
        program = f"./{wrapper.name}" if os.access(wrapper, os.X_OK) else f"sh {wrapper.name}"
    return f"cd {shlex.quote(str(top))} && {program} {arguments}"


def _in_quotes(path: Path) -> str:
    """The backslash that ends a drive's root would escape the closing quote."""
    return f'"{path}."' if str(path).endswith("\\") else f'"{path}"'
