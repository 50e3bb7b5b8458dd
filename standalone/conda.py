"""conda-forge's build of Python for a target, and a record of the packages that were taken from."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from targets import PYTHON, Target


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    folder: Path
    """As it was published. Installing writes a path into some programs, which breaks a macOS signature."""


class Distribution:
    def __init__(self, target: Target, prefix: Path) -> None:
        command = ["micromamba", "create", "--yes", "--quiet", "--no-pyc", "--prefix", str(prefix)]
        command += ["--platform", target.conda_platform, "--override-channels", "--channel", "conda-forge"]
        subprocess.run([*command, f"python={PYTHON}"], env=os.environ | target.oldest_system, check=True)
        self.used: set[Package] = set()
        self.files: dict[str, Package] = {}
        for file in sorted(prefix.glob("conda-meta/*.json")):
            record = json.loads(file.read_bytes())
            folder = Path(record["extracted_package_dir"])
            package = Package(record["name"], record["version"], record["license"], folder)
            self.files |= dict.fromkeys((Path(path).as_posix() for path in record["files"]), package)

    def source(self, path: str) -> Path:
        self.used.add(package := self.files[path])
        return package.folder / path

    def copy(self, path: str, destination: Path) -> None:
        """A link becomes a file, since a .vsix cannot hold links."""
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.source(path), destination)
