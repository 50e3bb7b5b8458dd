"""Says what a scan left out, and why."""

import os
from pathlib import Path
from typing import NamedTuple

from concept_model.languages import language_of
from concept_server.files.discovery import Scan, scan
from concept_server.settings import Settings


class Skipped(NamedTuple):
    path: str
    reason: str


def left_out(found: Scan, settings: Settings) -> list[Skipped]:
    """The folders and source files that a scan passed over."""
    root, kept = found.root, {*found.files, *found.folders}
    unfiltered = (
        scan(root, Settings(use_ignore_files=settings.use_ignore_files)) if settings.exclude else found
    )
    reasons = dict.fromkeys(found.build_output, "build output")
    reasons |= dict.fromkeys([*unfiltered.files, *unfiltered.folders], "excluded")
    skipped = []
    for folder in found.folders:
        try:
            entries = list((root / folder).iterdir())
        except OSError as error:
            skipped.append(Skipped(folder, f"unreadable: {error.strerror}"))
            continue
        for entry in entries:
            relative = entry.relative_to(root).as_posix()
            if relative not in kept and entry.name != ".git" and (language_of(entry) or os.path.isdir(entry)):
                skipped.append(Skipped(relative, reasons.get(relative) or _reason(entry)))
    return sorted(skipped)


def _reason(path: Path) -> str:
    if not os.path.lexists(path):
        return "unreadable"
    if str(path) != os.fsencode(path).decode(errors="replace"):
        return "its name is not valid UTF-8"
    if path.is_symlink():
        return "symbolic link"
    if path.name.startswith("."):
        return "hidden"
    return "ignored by .gitignore" if path.is_file() or path.is_dir() else "not a regular file"
