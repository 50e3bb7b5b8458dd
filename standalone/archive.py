"""Packs a built server, as the folder `concept-search`: archive.py FOLDER FILE.zip|FILE.tar.gz"""

import sys
import tarfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

_TOP = "concept-search"


def pack(server: Path, file: Path) -> None:
    if file.suffix == ".zip":
        with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped:
            for each in sorted(server.rglob("*")):
                zipped.write(each, _TOP / each.relative_to(server))
    else:
        with tarfile.open(file, "w:gz", compresslevel=6) as tar:
            tar.add(server, _TOP, filter=_without_owner)


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    pack(Path(sys.argv[1]), Path(sys.argv[2]))
