"""The query `-`, which is read from standard input."""

import codecs
import re
import sys

from concept_model.errors import UserError
from concept_server.cli.text import note

_MAX_BYTES = 1_000_000
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")


def read_query() -> str:
    if not sys.stdin:
        raise UserError("the query - is read from standard input, which is closed")
    if sys.stdin.isatty():
        note(f"paste the query, then press {'Ctrl+Z and Enter' if sys.platform == 'win32' else 'Ctrl+D'}")
    data = sys.stdin.buffer.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise UserError("standard input is too long for a query; pass only the part that matters")
    # Windows PowerShell saves a program's output as UTF-16, and Maven and Gradle colour theirs.
    encoding = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
    return _COLOUR.sub("", data.decode(encoding, errors="replace")).replace("\r\n", "\n")
