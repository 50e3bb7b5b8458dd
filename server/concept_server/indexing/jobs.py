from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any


class Stage(IntEnum):
    """The kinds of work, from the most pressing. Wanting one means wanting those before it."""

    NOTHING = 0
    FILES = 1
    """Reading the disk, and then embedding what queries have asked for."""
    API = 2
    """Every vector but those of libraries' internals."""
    ALL = 3


@dataclass(frozen=True)
class Job:
    work: Callable[[], Any]
    finish: Callable[[Any], object] = lambda _: None
    """Takes the result, on the thread that planned the job."""
    needs_worker: bool = False
    """If so, `work` must be fit to send to another process."""

    def run(self) -> None:
        self.finish(self.work())
