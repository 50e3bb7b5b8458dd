"""The files that describe a build, and the folders that a build writes."""

import os
import posixpath
import re
from itertools import islice
from pathlib import Path

from concept_model.languages import language_of

POM = "pom.xml"
GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
GRADLE_SCRIPTS = ("build.gradle", "build.gradle.kts")
GRADLE_PROPERTIES = "gradle.properties"
ECLIPSE_CLASSPATH = ".classpath"

# A Gradle subproject needs no build file, so its sources mark a module too.
_MODULE_MARKS = (POM, *GRADLE_SETTINGS, *GRADLE_SCRIPTS, "src/main", "src/test")
# Of Maven, of Gradle, and of Eclipse and VS Code in a Gradle project.
_USUAL_OUTPUTS = tuple(name.replace("/", os.sep) for name in ("/target", "/build", "/bin/main", "/bin/test"))
_PACKAGE = re.compile(rb"^\W*?package\s+([\w.]+)\s*?[;\n]", re.MULTILINE)
_CLASSPATH_ENTRY = re.compile(r"<classpathentry\b([^<>]*+)")
_ATTRIBUTE = re.compile(r'\s(\w++)="([^"]*+)"')
_MAX_BYTES = 2_000_000


def is_build_file(name: str) -> bool:
    return name in (POM, GRADLE_PROPERTIES, ECLIPSE_CLASSPATH) or name.endswith((".gradle", ".gradle.kts"))


def build_text(file: str) -> str:
    """Good for finding ASCII settings. It is empty unless the file is a readable, regular one."""
    try:
        if os.path.isfile(file):
            with open(file, "rb") as opened:
                return opened.read(_MAX_BYTES).replace(b"\0", b"").decode(errors="replace")
    except (OSError, ValueError):
        pass
    return ""


def is_usual_output(folder: str) -> bool:
    """Whether this is `target`, `build` or the like, and no module or package of that name."""
    if not folder.endswith(_USUAL_OUTPUTS):
        return False
    module = folder.removesuffix(next(filter(folder.endswith, _USUAL_OUTPUTS)))
    try:
        return is_module(module) and not is_module(folder) and not _is_package(folder)
    except OSError:
        return False


def eclipse_outputs(project: str) -> set[str]:
    """The folders into which Eclipse copies the project's files, unless it builds beside the sources."""
    sources, outputs = [], []
    for entry in _CLASSPATH_ENTRY.findall(build_text(os.path.join(project, ECLIPSE_CLASSPATH))):
        attributes = {name: posixpath.normpath(value) for name, value in _ATTRIBUTE.findall(entry)}
        kind, path = attributes.get("kind"), attributes.get("path", ".")
        sources += [path + "/"] * (kind == "src")
        outputs.append(path if kind == "output" else attributes.get("output", "."))
    apart = (each for each in outputs if each != "." and not any(s.startswith(each + "/") for s in sources))
    return {os.path.normpath(os.path.join(project, each)) for each in apart}


def is_module(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in _MODULE_MARKS)


def _is_package(name: str) -> bool:
    """Whether a file below the folder declares a package that runs through it."""
    folder = Path(name)
    for file in islice((each for each in folder.rglob("*") if language_of(each) and each.is_file()), 3):
        with file.open("rb") as source:
            declared = _PACKAGE.search(source.read(20_000).replace(b"\0", b"").replace(b"\r", b"\n"))
        below = file.parent.relative_to(folder.parent).parts
        if declared and tuple(declared[1].decode().split(".")[-len(below) :]) == below:
            return True
    return False
