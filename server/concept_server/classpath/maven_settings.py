"""Finds Maven's two settings files, which can move the local repository."""

import os
import re
from pathlib import Path

from concept_server.classpath.disk import Disk
from concept_server.classpath.stores import home

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_REPOSITORY = re.compile(r"<localRepository>([^<]*+)<")


def repository_in_settings(disk: Disk, of_user: Path | None, of_all: Path | None) -> str:
    """As written. The arguments are the files that `-s` and `-gs` put in place of the usual ones."""
    installed = maven_home(disk)
    usual = home() / ".m2" / "settings.xml", installed and installed / "conf" / "settings.xml"
    for file in filter(None, (of_user or usual[0], of_all or usual[1])):
        found = _REPOSITORY.search(_COMMENT.sub("", disk.text(file) or ""))
        if found and found[1].strip():
            return found[1].strip()
    return ""


def maven_home(disk: Disk) -> Path | None:
    homes = [Path(os.environ[name]).absolute() for name in ("MAVEN_HOME", "M2_HOME") if os.environ.get(name)]
    program = "mvn.cmd" if os.name == "nt" else "mvn"
    on_path = (Path(folder, program) for folder in os.get_exec_path() if os.path.isabs(folder))
    if mvn := next(filter(disk.is_file, on_path), None):
        homes.append(disk.real(mvn).parent.parent)
    # Homebrew keeps the installation in libexec. On Debian, conf is a link to /etc/maven.
    folders = (each for folder in homes for each in (folder, folder / "libexec"))
    return next((each for each in folders if disk.is_folder(each / "conf")), None)
