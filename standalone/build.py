# /// script
# dependencies = ["distlib>=0.4,<0.5", "lief>=1,<2"]
# ///
"""Builds a folder in which `concept-search` runs with nothing installed. docs/platforms.md describes it."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from conda import Distribution
from interpreter import add_interpreter
from launcher import add_launcher
from licences import add_licences
from native import add_native_libraries
from targets import TARGETS
from wheels import add_wheels


def build(name: str, server: Path) -> None:
    target, home = TARGETS[name], server / "python"
    wheels = home / target.standard_library / "site-packages"
    server.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        python = Distribution(target, Path(scratch, "python"))
    add_interpreter(python, target, home)
    add_wheels(target, wheels)
    add_native_libraries(python, target, home)
    add_launcher(target, server)
    add_licences(python.used, target, wheels, server)
    (server / "target.txt").write_text(name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path, help="must not exist yet")
    arguments = parser.parse_args()
    build(arguments.target, arguments.folder.resolve())
