"""Python itself: the program, its extension modules and its standard library."""

import py_compile
import re
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from conda import Distribution
from targets import PYTHON, Target

# Tests, installers and user interfaces. readline would also bring in the GPL.
_UNUSED = re.compile(
    r"(site-packages|test|ensurepip|venv|idlelib|tkinter|turtle\w*|pydoc_data|curses|config-.*"
    r"|readline|_curses\w*|_tkinter|_test\w*|_ctypes_test|_?xx\w*)([./].*)?"
)


def add_interpreter(python: Distribution, target: Target, home: Path) -> None:
    python.copy(target.interpreter, home / target.interpreter)
    for name in _wanted(python, target.extension_modules, (".so", ".pyd")):
        python.copy(f"{target.extension_modules}/{name}", home / target.extension_modules / name)
    # Python looks for this archive by itself. It spares the user's disk a thousand small files.
    archive = (home / target.standard_library).with_name(f"python{PYTHON.replace('.', '')}.zip")
    with ZipFile(archive, "w") as modules, TemporaryDirectory() as scratch:
        for name in _wanted(python, target.standard_library, (".py",)):
            compile_module(python.source(f"{target.standard_library}/{name}"), name, Path(scratch, "module"))
            modules.write(Path(scratch, "module"), f"{name}c")


def compile_module(source: Path, name: str, compiled: Path) -> None:
    # A .vsix is unpacked with new modification times, which would make ordinary bytecode look outdated.
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(source), str(compiled), name, doraise=True, invalidation_mode=mode)


def _wanted(python: Distribution, folder: str, suffixes: tuple[str, ...]) -> list[str]:
    paths = (PurePosixPath(path) for path in python.files if path.endswith(suffixes))
    names = (str(path.relative_to(folder)) for path in paths if path.is_relative_to(folder))
    return [name for name in names if not _UNUSED.fullmatch(name)]
