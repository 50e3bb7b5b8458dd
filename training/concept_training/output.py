"""Output folders that appear whole, and replace nothing unasked."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from concept_model.errors import UserError


@contextmanager
def new_folder(out: Path, overwrite: bool, marker: str) -> Iterator[Path]:
    """Yields a scratch folder that becomes `out` on success. Only a folder with `marker` is ever replaced."""
    out = out.resolve()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        if not (out / marker).exists():
            raise UserError(f"{out} exists and has no {marker}, so it is not ours to replace; choose another")
        if not overwrite:
            raise UserError(f"{out} exists; choose another folder, or pass --overwrite")
    scratch = out.with_name(f".{out.name}.{uuid4().hex}")
    scratch.mkdir(parents=True)
    try:
        yield scratch
        out.mkdir(exist_ok=True)
        for file in sorted(scratch.iterdir(), key=lambda file: file.name == marker):
            file.replace(out / file.name)
    finally:
        shutil.rmtree(scratch)
