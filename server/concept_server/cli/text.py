"""Text that is safe in a terminal."""

import os
import sys
from functools import cache


def note(message: str) -> None:
    print(f"concept-search: {inert(message)}", file=sys.stderr)


def inert(text: str) -> str:
    """Keeps escape sequences in source text and file names from driving the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def styled(text: str, style: str) -> str:
    coloured = sys.stdout and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{style}m{inert(text)}\x1b[0m" if coloured and _enable_colours() else inert(text)


@cache
def _enable_colours() -> bool:
    """The classic console of Windows prints escape sequences as text, until it is asked to obey them."""
    if sys.platform == "win32":
        import ctypes

        kernel, standard_output, obeys_escapes = ctypes.windll.kernel32, -11, 4
        console, mode = kernel.GetStdHandle(standard_output), ctypes.c_ulong()
        is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(console, mode.value | obeys_escapes))
    return True
