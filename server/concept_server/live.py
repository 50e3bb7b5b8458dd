"""Keeps an engine's index current in the background, for fronts that stay running."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from concept_model.errors import UserError
from concept_server.engine import Answer, Engine
from concept_server.index.unsaved import UnsavedFile
from concept_server.index.workspace import Progress
from concept_server.watching import Watcher

log = logging.getLogger(__name__)
_FIRST_ANSWER_SECONDS = 0.7


@dataclass(frozen=True)
class Health:
    state: Literal["files", "vectors", "ready", "error"]
    done: int = 0
    total: int = 0
    message: str = ""


class LiveIndex:
    def __init__(self, engine: Engine, report: Callable[[Health], None]) -> None:
        """`report` is called from the indexing thread."""
        self.engine = engine
        self._report = report
        self._roots = [folder.root for folder in engine.workspace.folders]
        self._changed = threading.Event()
        self._has_answers = threading.Event()
        self._notices = self._notices_read = 0
        self._rebuild = self._closed = False
        self._watcher = Watcher(self._roots, self._changed.set)
        self._changed.set()
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self._thread.start()

    def search(self, query: str, limit: int) -> Answer:
        # Loading a stored index takes a moment, and an empty first answer would mislead.
        self._has_answers.wait(_FIRST_ANSWER_SECONDS)
        self._has_answers.set()
        current = self._notices == self._notices_read
        answer = self.engine.search(query, limit)
        return answer if current else replace(answer, complete=False)

    def notice_change(self) -> None:
        """Answers count as incomplete until the disk has been read again."""
        self._notices += 1
        self._changed.set()

    def set_roots(self, roots: list[Path]) -> None:
        self._roots = [root.resolve() for root in roots]
        self._watcher.close()
        self._watcher = Watcher(self._roots, self._changed.set)
        self.notice_change()

    def rebuild(self) -> None:
        self._rebuild = True
        self.notice_change()

    def open(self, file: Path) -> None:
        self.engine.workspace.open_files |= {file}

    def edit(self, file: Path, text: str) -> None:
        unsaved = self.engine.workspace.unsaved
        previous = unsaved.get(file)
        unsaved[file] = UnsavedFile(text, part=previous.part if previous else None)

    def save(self, file: Path) -> None:
        if unsaved := self.engine.workspace.unsaved.get(file):
            unsaved.saved = True
        self.notice_change()

    def discard(self, file: Path) -> None:
        self.engine.workspace.unsaved.pop(file, None)
        self.engine.workspace.open_files -= {file}

    def close(self) -> None:
        self._closed = True
        self._changed.set()
        self._watcher.close()

    def _run(self) -> None:
        while self._changed.wait() and not self._closed:
            try:
                self._catch_up()
            except Exception as error:  # the next change gets a new try
                log.error("indexing failed: %s", error, exc_info=not isinstance(error, UserError))
                self._has_answers.set()
                self._report(Health("error", message=str(error)))

    def _catch_up(self) -> None:
        workspace = self.engine.workspace
        self._read_changes()
        self.engine.load_model()
        while not self._closed:
            before = workspace.state()
            for step in workspace.embed():
                self._step(step)
                if self._changed.is_set():
                    folders, rebuild = workspace.folders, self._rebuild
                    self._read_changes()
                    if rebuild or folders is not workspace.folders:
                        break
                if self._closed:
                    return
            if workspace.is_complete():
                _, done, total = workspace.vector_progress()
                self._report(Health("ready", done, total))
                return
            if before == workspace.state():  # no use trying again until something changes
                return
            self._read_changes()

    def _read_changes(self) -> None:
        workspace = self.engine.workspace
        self._changed.clear()
        notices = self._notices
        if list(dict.fromkeys(self._roots)) != [folder.root for folder in workspace.folders]:
            workspace.set_roots(self._roots)
        if self._rebuild:
            self._rebuild = False
            for folder in workspace.folders:
                folder.forget()
        for step in workspace.read_changes():
            if self._closed:
                return
            self._step(step)
        self._notices_read = notices
        self._has_answers.set()

    def _step(self, step: Progress) -> None:
        self._report(Health(*step))
