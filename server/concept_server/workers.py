"""Runs indexing jobs in low-priority processes that never outlive their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import TypeVar

from concept_model.errors import UserError

Job = TypeVar("Job")
Result = TypeVar("Result")

_MAX_DEFAULT_WORKERS = 8
_MAX_CRASHES = 3


def worker_count(chosen: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(chosen, cores) if chosen > 0 else min(cores, _MAX_DEFAULT_WORKERS)


def run_jobs(
    work: Callable[[Job], Result], jobs: Iterator[Job], processes: int
) -> Iterator[tuple[Job, Result]]:
    """Yields results as they finish; with no processes, works in this thread.

    A job is taken only when there is room for it, so the caller can still change what comes next.
    """
    if not processes:
        yield from ((job, work(job)) for job in jobs)
        return
    # A new Python process would otherwise import from the current folder, which may be the workspace.
    os.environ["PYTHONSAFEPATH"] = "1"
    # A server that exits in mid-job leaves its locks to the resource tracker, which would complain.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    unfinished: list[Job] = []
    for _ in range(_MAX_CRASHES):
        jobs, unfinished = chain(unfinished, jobs), []
        pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)
        try:
            yield from _run_in_pool(pool, work, jobs, unfinished, processes + 1)
            return
        except BrokenProcessPool:
            continue
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    raise UserError("indexing stopped: its worker processes keep dying, perhaps for lack of memory")


def _run_in_pool(
    pool: ProcessPoolExecutor,
    work: Callable[[Job], Result],
    jobs: Iterator[Job],
    unfinished: list[Job],
    room: int,
) -> Iterator[tuple[Job, Result]]:
    futures: list[Future[Result]] = []  # in step with `unfinished`
    while True:
        for job in islice(jobs, room - len(futures)):
            unfinished.append(job)
            futures.append(pool.submit(work, job))
        if not futures:
            return
        index = futures.index(wait(futures, return_when=FIRST_COMPLETED).done.pop())
        result = futures.pop(index).result()
        yield unfinished.pop(index), result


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
