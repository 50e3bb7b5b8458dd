"""Unicode escapes, which Java translates before it reads anything else: `\\u0022` opens a string."""

import re
from bisect import bisect_left
from collections.abc import Callable

# The escapes of line ends, quotes, `*`, `/` and `\`, which move the ends of comments and literals.
DELIMITER_ESCAPE = re.compile(rb"\\u++00(0[aAdD]|2[27aAfF]|5[cC])")
_DELIMITER_OR_PAIR = re.compile(rb"\\\\|" + DELIMITER_ESCAPE.pattern)
_ESCAPE = re.compile(r"\\u++([0-9a-fA-F]{4})")


def translate(code: str) -> str:
    """Code without comments and literals, as the compiler reads it."""
    if "\\u" not in code:
        return code
    units = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), code)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def translate_delimiters(source: bytes) -> tuple[bytes, Callable[[int], int]]:
    """The source with its escaped delimiters translated, and the way back from an offset in that."""
    places: list[int] = []
    saved = [0]

    def delimiter(escape: re.Match[bytes]) -> bytes:
        if not escape[1]:
            return escape[0]
        places.append(escape.start() - saved[-1])
        saved.append(saved[-1] + len(escape[0]) - 1)
        return bytes([int(escape[1], 16)]).replace(b"\r", b"\n")

    translated = _DELIMITER_OR_PAIR.sub(delimiter, source)
    return translated, lambda offset: offset + saved[bisect_left(places, offset)]
