"""Text that is safe in a terminal."""

import os
import sys


def note(message: str) -> None:
    print(f"concept-search: {inert(message)}", file=sys.stderr)


def inert(text: str) -> str:
    """Keeps escape sequences in source text and file names from driving the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def styled(text: str, style: str) -> str:
    coloured = sys.stdout and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{style}m{inert(text)}\x1b[0m" if coloured else inert(text)
