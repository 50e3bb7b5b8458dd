"""Reads and writes files with one JSON value a line, plain or compressed."""

import gzip
import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec

from concept_model.errors import UserError

T = TypeVar("T")
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


def read_jsonl(path: Path, form: type[T]) -> Iterator[T]:
    decode = msgspec.json.Decoder(form).decode
    number = 0
    try:
        with _open(path, "rt", "utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    try:
                        yield decode(line)
                    except msgspec.DecodeError as error:
                        raise UserError(f"{path}:{number}: {error}") from error
    except (OSError, EOFError, UnicodeError, lzma.LZMAError) as error:
        where = f"{path}, after line {number}" if number else path
        raise UserError(f"{where}: {getattr(error, 'strerror', None) or error}") from error


def write_jsonl(path: Path, values: Iterable[object]) -> None:
    with _open(path, "wt", "utf-8") as lines:
        lines.writelines(msgspec.json.encode(value).decode() + "\n" for value in values)


def _open(path: Path, mode: str, encoding: str) -> IO[str]:
    return _OPENERS.get(path.suffix, open)(path, mode, encoding=encoding)
