"""Native libraries: carries those that something links to, and fails if one cannot be had."""

import subprocess
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import lief

from conda import Distribution
from targets import Target

# Windows looks beside the program, and elsewhere conda-forge's builds look in lib.
_FOLDERS = ("lib/", "", "library/bin/")
_SUFFIXES = {".so", ".pyd", ".dll", ".dylib"}


def add_native_libraries(python: Distribution, target: Target, home: Path) -> None:
    lief.logging.disable()
    available = {path.lower(): path for path in python.files}
    waiting = _binaries(target, home)
    carried = {file.name.lower() for file in waiting}
    while waiting:
        user = waiting.pop()
        for needed in _needs(user):
            name = PurePosixPath(needed).name
            if name in carried or any(fnmatchcase(needed, each) for each in target.system_libraries):
                continue
            path = next((available[each + name] for each in _FOLDERS if each + name in available), None)
            if not path:
                raise SystemExit(f"{user.relative_to(home)} needs {needed}, which the system may lack")
            copy = home / (PurePosixPath(path).name if target.is_windows else path)
            python.copy(path, copy)
            carried.add(name)
            waiting.append(copy)
    if target.is_linux:  # its builds come with 100 MB of debugging information
        subprocess.run(["strip", *_binaries(target, home)], check=True)


def _binaries(target: Target, home: Path) -> list[Path]:
    libraries = (each for each in home.rglob("*") if each.is_file() and _SUFFIXES.intersection(each.suffixes))
    return [home / target.interpreter, *libraries]


def _needs(file: Path) -> list[str]:
    binary = lief.parse(file)  # its parts are freed with it, so it needs a name
    if isinstance(binary, lief.MachO.Binary):  # it lists its own name too
        return [each.name.lower() for each in binary.libraries if each.command != each.TYPE.ID_DYLIB]
    return [name.lower() for name in binary.libraries]
