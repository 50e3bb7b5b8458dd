"""Runs the jobs of the workspace and its libraries, the most pressing first."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from concept_model.errors import UserError
from concept_server.indexing.collection import Collection
from concept_server.indexing.jobs import Job, Stage
from concept_server.indexing.report import Report
from concept_server.indexing.workers import Workers, worker_count
from concept_server.service.scopes import Scopes
from concept_server.service.watching import Watcher

log = logging.getLogger(__name__)
# Where nothing watches, queries look for changes, but not at every keystroke; so does an idle server.
_SECONDS_BETWEEN_LOOKS = 1
_IDLE_SECONDS_BETWEEN_LOOKS = 5
_IDLE_SHARE_OF_A_CORE = 0.005


class Scheduler:
    """It works on the thread that waits for it, until `start` gives it a thread of its own."""

    def __init__(self, scopes: Scopes, workers: int, on_report: Callable[[Report], None]) -> None:
        self._workspace = scopes.workspace
        self._collections = [scopes.workspace, scopes.given, scopes.dependencies]
        self._on_report = on_report
        self._reported: Report | None = None
        self._wake = threading.Event()
        self._progress = threading.Condition()
        self._workers: Workers[tuple[Collection, Job]] = Workers(worker_count(workers), self._wake.set)
        self._watcher = Watcher(lambda: self.notice_change(is_certain=False))
        self._looked_at: dict[Collection, float] = {}
        self._thread: threading.Thread | None = None
        self._is_closed = False

    def start(self, collections: list[Collection], after_reading: Callable[[], object]) -> None:
        """From now on these are kept complete and current, as is whatever a query asks for."""
        self.want(collections, Stage.ALL)
        self._thread = threading.Thread(target=self._run, args=[after_reading], name="indexer", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_closed = True
        self.wake()

    def wake(self) -> None:
        self._wake.set()

    def notice_change(self, is_certain: bool = True) -> None:
        self._workspace.notice_change(is_certain)
        self.wake()

    def want(self, collections: list[Collection], stage: Stage) -> None:
        for each in collections:
            each.wanted = max(each.wanted, stage)
        self.wake()

    def read(self, collections: list[Collection], at_once: bool, seconds: float) -> None:
        """Reads what may have changed unseen. `at_once` does not wait for the watcher to tell."""
        if not (self._thread or at_once or seconds):
            return
        begun = [each for each in collections if self._look_at(each, at_once)]
        self.want(collections, Stage.ALL if self._thread else Stage.FILES)
        seconds = max([seconds, *(each.seconds_to_load for each in begun)])
        self.wait(lambda: all(each.has_read or each.is_stalled for each in collections), seconds)

    def wait(self, until: Callable[[], bool], seconds: float) -> bool:
        """Without a thread of its own, it does all that is wanted. Returns False if that was nothing."""
        if self._thread:
            with self._progress:
                self._progress.wait_for(until, min(seconds, threading.TIMEOUT_MAX))
            return True
        has_worked = False
        try:
            while self._step(idle_seconds=0):
                has_worked = True
        finally:
            for each in {collection for (collection, _), _ in self._workers.running.values()}:
                each.fail("")  # after Ctrl-C, say
            self._workers.close()
        return has_worked

    def _look_at(self, collection: Collection, at_once: bool) -> bool:
        """Returns whether a reading has begun that this query should wait for."""
        now, last = time.monotonic(), self._looked_at.get(collection)
        is_reading = not (collection.has_read or collection.is_stalled)
        if last is not None and not at_once and (is_reading or now - last < _SECONDS_BETWEEN_LOOKS):
            self._looked_at[collection] = now if is_reading else last
            return False
        self._looked_at[collection] = now
        is_unwatched = collection is self._workspace and (at_once or self._watcher.is_blind)
        if is_unwatched or collection.is_stalled or (not is_reading and collection.may_have_changed()):
            collection.notice_change()
        return not collection.has_read

    def _run(self, after_reading: Callable[[], object]) -> None:
        workspace, followed = self._workspace, None
        while not self._is_closed:
            idle_seconds = max(_IDLE_SECONDS_BETWEEN_LOOKS, workspace.seconds_to_scan / _IDLE_SHARE_OF_A_CORE)
            with self._guarding(workspace):
                if not self._step(idle_seconds) and (self._watcher.is_blind or workspace.may_have_changed()):
                    workspace.notice_change(is_certain=False)
                if workspace.scans is not followed and not workspace.is_reading:
                    self._watcher.follow(followed := workspace.scans)
                    for each in self._looked_at.keys() - {workspace}:  # the build files may differ now
                        self._looked_at[each] = -_SECONDS_BETWEEN_LOOKS
                    after_reading()
        self._workers.close()
        self._watcher.close()

    def _step(self, idle_seconds: float) -> bool:
        """Does one thing. Returns False if there was nothing to do, not even after waiting that long."""
        self._wake.clear()
        finished = self._workers.finished()
        for (collection, job), future in finished:
            if not collection.is_stalled:
                with self._guarding(collection):
                    job.finish(future.result())
                    collection.failure = ""
        is_busy = self._start_a_job() or bool(finished)
        if not (is_busy or self._workers.running):
            self._workers.close()
            for each in self._collections:
                each.failure = each.failure if each.is_stalled else ""
        self._tell()
        if is_busy or self._is_closed:
            return True
        if self._workers.running:
            self._wake.wait(1)  # on Windows, Ctrl-C does not end an endless wait
            return True
        return self._wake.wait(idle_seconds)

    def _start_a_job(self) -> bool:
        for stage in (Stage.FILES, Stage.API, Stage.ALL):
            for collection in self._collections:
                with self._guarding(collection):
                    if job := collection.next_job(stage, self._workers.has_room):
                        if job.needs_worker:
                            self._workers.submit((collection, job), job.work)
                        else:
                            job.run()
                        return True
        return False

    @contextmanager
    def _guarding(self, collection: Collection) -> Iterator[None]:
        """On its own thread, a failure stops only one collection, and only until the next change or query."""
        try:
            yield
        except BaseException as error:
            collection.fail("out of memory" if isinstance(error, MemoryError) else str(error))
            self._workers.forget(lambda tag: tag[0] is collection)
            if not self._thread:
                raise
            log.error("indexing failed: %s", error, exc_info=not isinstance(error, UserError))

    def _tell(self) -> None:
        """The libraries are reported only while the workspace has nothing to report."""
        reports = [each.report() for each in self._collections if each.wanted]
        report = next((each for each in reports if each.state != "ready"), self._workspace.report())
        if reports and report != self._reported:
            self._on_report(report)
            self._reported = report
        with self._progress:
            self._progress.notify_all()
