"""Tells when something that could change a scan happens on disk."""

import logging
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import watchfiles
from watchfiles import Change

from concept_model.languages import SUFFIXES
from concept_server.files.build_files import is_build_file
from concept_server.files.discovery import Scan
from concept_server.files.resources import role_of

log = logging.getLogger(__name__)
_STEP_MS = 100
# Linux needs a watch for each folder. Elsewhere one covers a tree; on Windows, more would lock folders.
_WATCHES_TREES = sys.platform != "linux"
# These accept a watch, and never report what another machine does. `9p` holds the Windows drives of WSL 2.
_SILENT_FILE_SYSTEMS = ("9p", "drvfs", "nfs", "nfs4", "cifs", "smb3", "vboxsf", "fuse.sshfs")


class Watcher:
    """Watches only the folders that the last scans entered."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.is_blind = False
        """Whether changes may go unseen, so that its owner must look for them."""
        self._on_change = on_change
        self._roots: list[Path] = []
        self._folders: set[str] = set()
        self._rule_files: set[str] = set()
        self._watched: set[str] | None = None
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def follow(self, scans: list[Scan]) -> None:
        self._roots = [scan.root for scan in scans]
        self._folders = {
            os.path.normpath(os.path.join(s.root, folder)) for s in scans for folder in s.folders
        }
        self._rule_files = {str(file) for scan in scans for file in scan.rule_files}
        places = {*map(str, self._roots)} if _WATCHES_TREES else {*self._folders}
        beside = {os.path.dirname(file) for file in self._rule_files}
        if _WATCHES_TREES:
            beside = {each for each in beside if not any(Path(each).is_relative_to(r) for r in self._roots)}
        # An unreadable folder cannot be watched, but its parent tells when that changes.
        places = {place for place in places | beside if os.access(place, os.R_OK | os.X_OK)}
        if places != self._watched:
            self.close()
            self._watched, self._stop = places, threading.Event()
            self.is_blind = _must_poll(self._roots)
            if not self.is_blind:
                arguments = places, _identities(self._roots), self._stop
                self._thread = threading.Thread(
                    target=self._watch, args=arguments, name="watcher", daemon=True
                )
                self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join(timeout=2)

    def _watch(self, places: set[str], roots: list[int | None], stop: threading.Event) -> None:
        batches = watchfiles.watch(
            *places,
            watch_filter=self._matters,
            stop_event=stop,
            debounce=500,
            step=_STEP_MS,
            rust_timeout=_STEP_MS,
            yield_on_timeout=True,
            recursive=_WATCHES_TREES,
            force_polling=False,
            ignore_permission_denied=False,  # or it ignores every other error too
        )
        try:
            for number, changes in enumerate(batches):
                # A watch stays with its folder, not with the path.
                lost = any(change != Change.modified and path in places for change, path in changes)
                if lost or _identities(self._roots) != roots:
                    break
                # The first batch shows that watching has begun; what happened until then went unseen.
                if changes or number == 0:
                    self._on_change()
        except (OSError, RuntimeError) as error:  # usually the system's limit on watches
            if not stop.is_set() and all(map(os.path.isdir, places)):
                log.warning("cannot watch the workspace (%s); looking for changes from time to time", error)
                self.is_blind = True
                self._on_change()
                return
        if not stop.is_set():
            self._watched = None
            self._on_change()

    def _matters(self, change: Change, path: str) -> bool:
        folder, name = os.path.split(path)
        if path in self._rule_files:
            return True
        if path in self._folders:  # Windows calls a folder modified when any file in it is
            return change != Change.modified or not _WATCHES_TREES
        if folder not in self._folders:
            return False
        if name.endswith(SUFFIXES) or name in (".gitignore", ".git") or is_build_file(name):
            return True
        if role_of(path.replace(os.sep, "/")):
            return True
        return change == Change.added and not name.startswith(".") and os.path.isdir(path)


def _identities(roots: list[Path]) -> list[int | None]:
    """They change when a root appears, or when a folder above it is moved. No watch reports either."""
    found: list[int | None] = []
    for root in roots:
        try:
            found.append(root.stat().st_ino)
        except OSError:
            found.append(None)
    return found


def _must_poll(roots: list[Path]) -> bool:
    if os.environ.get("WATCHFILES_FORCE_POLLING", "").lower() not in ("", "false", "disable", "disabled"):
        return True
    mounts: dict[Path, str] = {}
    with suppress(OSError):
        for line in Path("/proc/self/mounts").read_text(errors="replace").splitlines():
            _, place, kind, *_ = line.split()
            mounts[Path(re.sub(r"\\(\d{3})", lambda octal: chr(int(octal[1], 8)), place))] = kind
    kinds = (next((mounts[each] for each in (root, *root.parents) if each in mounts), "") for root in roots)
    return any(kind in _SILENT_FILE_SYSTEMS for kind in kinds)
