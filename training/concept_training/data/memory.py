import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For building millions of small lists, which the cycle collector would walk again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
