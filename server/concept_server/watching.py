"""Tells when something that could change the index happens on disk."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path

import watchfiles

log = logging.getLogger(__name__)
_START_MS = 100
_POLL_SECONDS = 5


class Watcher:
    def __init__(self, roots: list[Path], on_change: Callable[[], None]) -> None:
        self._roots = roots
        self._on_change = on_change
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=2)

    def _run(self) -> None:
        try:
            while not self._stop.is_set():
                self._watch()
        except (OSError, RuntimeError) as error:  # usually the system's limit on watches
            log.warning("cannot watch the workspace (%s); looking for changes every few seconds", error)
            while not self._stop.wait(_POLL_SECONDS):
                self._on_change()

    def _watch(self) -> None:
        """Ends when a root comes or goes: a watch stays with the folder, not with its path."""
        present = [root for root in self._roots if root.is_dir()]
        missing = [root for root in self._roots if root not in present]
        removals = {(watchfiles.Change.deleted, str(root)) for root in present}
        batches = watchfiles.watch(
            *present,
            watch_filter=_matters,
            stop_event=self._stop,
            debounce=500,
            step=100,
            rust_timeout=_START_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(batches):
            # The first batch shows that watching has begun; what happened until then went unseen.
            if changes or number == 0:
                self._on_change()
            if changes & removals or any(root.is_dir() for root in missing):
                return


def _matters(change: watchfiles.Change, path: str) -> bool:
    path = path.replace(os.sep, "/")
    if path.endswith((".gitignore", ".git/info/exclude")):
        return True
    if "/.git/" in path or path.endswith(".class"):
        return False
    # Moving or deleting a package raises one event, for its folder.
    may_be_folder = change == watchfiles.Change.deleted or os.path.isdir(path)
    return may_be_folder or path.endswith((".java", "pom.xml", ".gradle", ".gradle.kts"))
