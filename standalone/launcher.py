"""The `concept-search` command, which starts the Python beside it wherever the folder is moved."""

import io
from importlib.resources import files
from pathlib import Path
from zipfile import ZipFile

from targets import Target

# -I shuts out the current folder, the user's own packages and PYTHONPATH, for the workers too. It also hides
# PYTHONWARNINGS, by which the server keeps the resource tracker quiet. -B leaves the folder as it came.
_OPTIONS = "-I -B -W ignore:resource_tracker"
_MAIN = "import sys; from concept_server.cli.main import main; sys.exit(main())"

_SCRIPT = """#!/bin/sh
# Runs Concept Search on the Python beside this file. A symbolic link to this file works too.
self=$0
[ -L "$self" ] && self=$(command -p readlink -f -- "$self")
case $self in */*) ;; *) self=./$self ;; esac
exec "${{self%/*}}/python/{interpreter}" {options} -c '{main}' "$@"
"""


def add_launcher(target: Target, server: Path) -> None:
    if target.is_windows:
        (server / "concept-search.exe").write_bytes(_program(target))
    else:
        script = server / "concept-search"
        script.write_text(_SCRIPT.format(interpreter=target.interpreter, options=_OPTIONS, main=_MAIN))
        script.chmod(0o755)


def _program(target: Target) -> bytes:
    """Made as pip makes one. A batch file would let cmd run what follows an `&` in a query."""
    archive = io.BytesIO()
    with ZipFile(archive, "w") as script:
        script.writestr("__main__.py", _MAIN)
    shebang = f"#!<launcher_dir>\\python\\{target.interpreter} {_OPTIONS}\n"
    return (files("distlib") / "t64.exe").read_bytes() + shebang.encode() + archive.getvalue()
