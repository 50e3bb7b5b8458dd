"""Keeps an engine's index current in the background, for fronts that stay running."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from concept_model.errors import UserError
from concept_server.engine import Answer, Detail, Engine
from concept_server.health import Backlog, Health
from concept_server.index.collection import Progress
from concept_server.index.unsaved import UnsavedFile
from concept_server.live_libraries import LiveLibraries
from concept_server.ranking.paths import spellings_of
from concept_server.ranking.query import Scope, parse_query
from concept_server.subject import Subject
from concept_server.watching import Watcher

log = logging.getLogger(__name__)
_FIRST_ANSWER_SECONDS = 0.7


class LiveIndex:
    def __init__(self, engine: Engine, report: Callable[[Health], None]) -> None:
        """`report` is called from the indexing threads."""
        self.engine = engine
        self._show = report
        self._healths = [Health("files"), Health("ready", libraries=True)]
        self._reporting = threading.Lock()
        self._libraries = LiveLibraries(engine.scopes, self._report)
        self._roots = engine.workspace.roots
        self._changed = threading.Event()
        self._has_answers = threading.Event()
        self._backlog = Backlog()
        self._rebuild = self._closed = False
        self._watcher = Watcher(self._changed.set)
        self.notice_change()
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self._thread.start()

    def search(self, query: str, limit: int, detail: Detail = "quick") -> Answer:
        return self._answer(parse_query(query).scope, lambda: self.engine.search(query, limit, detail))

    def similar(
        self, subject: Subject, file: Path, scope: Scope | None, limit: int, detail: Detail = "quick"
    ) -> Answer:
        return self._answer(scope, lambda: self.engine.similar(subject, file, scope, limit, detail))

    def catch_up(self, seconds: float) -> None:
        """Reads the disk now, without waiting for the watcher, and waits up to this long for that."""
        self.notice_change()
        self._backlog.wait(seconds)

    def has_read(self, scope: Scope | None) -> bool:
        """Whether the index is known to match the disk. Starts on the scope's libraries if need be."""
        return self._libraries.prepare(scope) and self._backlog.is_empty

    def notice_change(self) -> None:
        """Answers count as incomplete until the disk has been read again."""
        self._backlog.add()
        self._changed.set()

    def set_roots(self, roots: list[Path]) -> None:
        self.engine.spellings = spellings_of(roots)
        self._roots = [root.resolve() for root in roots]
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
        self._libraries.close()
        self._watcher.close()

    def _answer(self, scope: Scope | None, ask: Callable[[], Answer]) -> Answer:
        # Loading a stored index takes a moment, and an empty first answer would mislead.
        self._has_answers.wait(_FIRST_ANSWER_SECONDS)
        self._has_answers.set()
        return ask() if self.has_read(scope) else replace(ask(), complete=False, settled=False)

    def _run(self) -> None:
        while self._changed.wait() and not self._closed:
            try:
                self._update()
            except Exception as error:  # the next change gets a new try
                log.error("indexing failed: %s", error, exc_info=not isinstance(error, UserError))
                self._has_answers.set()
                self._report(Health("error", message=str(error)))

    def _update(self) -> None:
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
        notices = self._backlog.added
        if list(dict.fromkeys(self._roots)) != workspace.roots:
            workspace.set_roots(self._roots)
        if self._rebuild:
            self._rebuild = False
            for folder in workspace.folders:
                folder.forget()
        for step in workspace.read_changes():
            if self._closed:
                return
            self._step(step)
        self._watcher.follow(workspace.scans)
        self._libraries.notice_change()
        self._backlog.done(notices)
        self._has_answers.set()

    def _step(self, step: Progress) -> None:
        self._report(Health(*step))

    def _report(self, health: Health) -> None:
        """The libraries are shown only while the workspace has nothing to report."""
        with self._reporting:
            self._healths[health.libraries] = health
            self._show(next((each for each in self._healths if each.state != "ready"), self._healths[0]))
