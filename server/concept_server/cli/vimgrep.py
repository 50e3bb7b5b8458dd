"""One line a result, as Vim's quickfix list, fzf and Emacs's grep mode read it."""

import re
from pathlib import Path

from concept_server.cli.text import inert
from concept_server.service import Result

# Vim's default 'errorformat' first looks for `"file", line 12: message`, anywhere in the line.
_LIKE_A_LINE_NUMBER = re.compile(r"(?<=\d): ")


def print_results(results: list[Result], folder: Path) -> None:
    for result in results:
        at, text = (
            (result.match.start, result.match.text) if result.match else (result.name_start, result.signature)
        )
        text = _LIKE_A_LINE_NUMBER.sub(" : ", inert(f"{result.title}  {text}"))
        # Vim counts a column in bytes.
        print(f"{inert(str(folder / result.usable_path))}:{at.line + 1}:{at.utf8 + 1}: {text}")
