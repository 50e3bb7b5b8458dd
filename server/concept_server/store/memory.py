import ctypes
import sys

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release_freed_memory() -> None:
    """glibc keeps what merging has freed, a third of the server's size, until asked to give it back."""
    if _trim:
        _trim(0)
