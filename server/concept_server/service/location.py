"""A place in a file, as people type it or paste it from a compiler or a stack trace."""

import os
import re
from pathlib import Path

from concept_model.errors import UserError
from concept_server.files.discovery import scan
from concept_server.settings import Settings

# `A.java:12`, `A.java:12-20`, `A.java:12:5`, javac's `A.java:12:` and Maven's `A.java:[12,5]`.
_LOCATION = re.compile(r"(.+?):\[?(\d{1,9})(?:-(\d{1,9})|[:,]\d*)?[]:]?", re.DOTALL)


def parse_location(text: str, folder: Path) -> tuple[Path, int, int | None]:
    """The file, and its first and last line. The file may be relative to `folder`, or only named."""
    if not (match := _LOCATION.fullmatch(text)):
        raise UserError(f"expected FILE:LINE, such as Main.java:12, not {text}")
    return _find(Path(match[1]), folder), int(match[2]), int(match[3]) if match[3] else None


def _find(file: Path, folder: Path) -> Path:
    if existing := [each for each in (file, folder / file) if os.path.exists(each)]:
        return existing[0]
    if len(file.parts) > 1 or not folder.is_dir():
        return file
    named = sorted(path for path in scan(folder.resolve(), Settings()).files if Path(path).name == file.name)
    if len(named) > 1:
        raise UserError(f"{len(named)} files are called {file}; give a path, such as {folder / named[0]}")
    return folder / named[0] if named else file
