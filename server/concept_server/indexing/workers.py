"""Runs jobs in low-priority processes that never outlive their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Generic, TypeVar

from concept_model.errors import UserError

Tag = TypeVar("Tag")

_MAX_DEFAULT_WORKERS = 8
_MAX_CRASHES = 3


def worker_count(chosen: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(chosen, cores) if chosen > 0 else min(cores, _MAX_DEFAULT_WORKERS)


class Workers(Generic[Tag]):
    """The processes start with the first job. If one dies, its jobs are run again."""

    def __init__(self, processes: int, on_finish: Callable[[], object]) -> None:
        self.running: dict[Future[Any], tuple[Tag, Callable[[], Any]]] = {}
        self._processes = processes
        self._on_finish = on_finish
        self._pool: ProcessPoolExecutor | None = None
        self._crashes = 0

    @property
    def has_room(self) -> bool:
        """Few jobs wait, so that the caller can still change what comes next."""
        return len(self.running) <= self._processes

    def submit(self, tag: Tag, work: Callable[[], Any]) -> None:
        self._pool = self._pool or _start_pool(self._processes)
        try:
            future = self._pool.submit(work)
        except (BrokenProcessPool, OSError) as error:  # a process can also die while it is being started
            (future := Future()).set_exception(BrokenProcessPool(error))
        self.running[future] = tag, work
        future.add_done_callback(lambda _: self._on_finish())

    def finished(self) -> list[tuple[Tag, Future[Any]]]:
        done = [future for future in self.running if future.done()]
        if not any(isinstance(future.exception(), BrokenProcessPool) for future in done):
            return [(self.running.pop(future)[0], future) for future in done]
        jobs, crashes = list(self.running.values()), self._crashes + 1
        self.close()
        if crashes < _MAX_CRASHES:
            self._crashes = crashes
            for tag, work in jobs:
                self.submit(tag, work)
            return []
        failed: Future[Any] = Future()
        failed.set_exception(
            UserError("indexing stopped: its worker processes keep dying, perhaps for lack of memory")
        )
        return [(tag, failed) for tag, _ in jobs]

    def forget(self, is_unwanted: Callable[[Tag], bool]) -> None:
        self.running = {future: job for future, job in self.running.items() if not is_unwanted(job[0])}

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._pool, self.running, self._crashes = None, {}, 0


def _start_pool(processes: int) -> ProcessPoolExecutor:
    # A new Python process would otherwise import from the current folder, which may be the workspace.
    os.environ["PYTHONSAFEPATH"] = "1"
    # A server that exits in mid-job leaves its locks to the resource tracker, which would complain.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    return ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    gc.set_threshold(50_000)  # jobs make many small objects and hardly any cycles
    if sys.platform == "win32":
        import ctypes

        below_normal = 0x4000
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), below_normal)
    else:
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
