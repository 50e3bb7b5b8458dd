"""Gathers the licence of everything that the server carries, and fails if one has none."""

import re
import shutil
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from conda import Package
from targets import Target
from wheels import PROJECT

_LICENCE_FILE = re.compile(r"(?!.*\.pyc?$).*(licen[cs]e|copying|notice)", re.IGNORECASE)
# SQLite is in the public domain, and has a blessing in place of a licence.
_WITHOUT_TEXT = "blessing"
_HEADING = """Concept Search is under the licence in LICENSE. This server also carries the software below.
Each entry names the files, relative to this one, that hold its licence and notices.
The sources are published under these names and versions, on PyPI or by conda-forge.
"""


def add_licences(packages: set[Package], target: Target, wheels: Path, server: Path) -> None:
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(PROJECT / name, server)
    texts = {_title(wheel): _texts_of(wheel) for wheel in distributions(path=[str(wheels)])}
    for package in packages:
        title = f"{package.name} {package.version} ({package.licence})"
        if package.licence != _WITHOUT_TEXT:
            texts[title] = _keep(list(package.folder.glob("info/licenses/*")), package.name, server)
    if target.is_windows:
        launcher = distribution("distlib")
        texts[_title(launcher)] = _keep(_texts_of(launcher), launcher.name, server)
    if lacking := [title for title, files in texts.items() if not files]:
        raise SystemExit(f"no licence was found for {', '.join(lacking)}")
    entries = (
        "\n  ".join([title, *(file.relative_to(server).as_posix() for file in texts[title])])
        for title in sorted(texts, key=str.lower)
    )
    (server / "THIRD-PARTY-NOTICES.txt").write_text("\n".join([_HEADING, *entries, ""]), encoding="utf-8")


def _title(wheel: Distribution) -> str:
    licences = wheel.metadata.get_all("License-Expression") or []
    return " ".join([wheel.name, wheel.version, *(f"({each})" for each in licences)])


def _texts_of(wheel: Distribution) -> list[Path]:
    named = (Path(file.locate()) for file in wheel.files or [] if _LICENCE_FILE.match(str(file)))
    return sorted(filter(Path.is_file, named))


def _keep(files: list[Path], name: str, server: Path) -> list[Path]:
    (folder := server / "licenses" / name).mkdir(parents=True)
    return [Path(shutil.copy(file, folder)) for file in sorted(files)]
