"""Walks a folder by the rules of ignore files and of the user's patterns. No link is followed."""

import errno
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import rignore

from concept_model.errors import UserError
from concept_server.files.git import Repository
from concept_server.settings import Settings

# rignore passes on only the text of an error.
_OUT_OF_RESOURCES = tuple(f"(os error {code})" for code in (errno.EMFILE, errno.ENFILE, errno.ENOMEM))


def walk(
    root: Path, settings: Settings, skips: Callable[[Path], bool], depth: int | None = None
) -> Iterator[Path]:
    """Each folder comes before what it holds."""
    # As in git, the ignore files above the root count only up to the top of its repository.
    in_repository = Repository.around(root) is not None
    ignoring = settings.use_ignore_files
    walker = rignore.walk(
        root,
        max_depth=depth,
        ignore_hidden=False,
        read_ignore_files=False,
        read_git_ignore=ignoring,
        read_git_exclude=ignoring,
        read_global_git_ignore=ignoring and in_repository,
        read_parents_ignores=ignoring and in_repository,
        require_git=in_repository,
        overrides=[f"!{_as_rule(pattern, root)}" for pattern in settings.exclude if pattern.strip()],
        should_exclude_entry=skips,
    )
    while True:
        try:
            if path := next(walker):
                yield path
        except StopIteration:
            return
        except (OSError, ValueError) as error:  # unreadable or badly named; `left_out` reports it
            if os.name != "nt" and str(error).endswith(_OUT_OF_RESOURCES):
                raise UserError(f"cannot list the files of {root}: {error}") from error


def check_excludes(patterns: tuple[str, ...]) -> None:
    here = Path(__file__).parent
    for pattern in patterns:
        if pattern.startswith(("!", "../")):
            raise UserError(f"the exclude pattern {pattern} cannot work: none may start with ! or ../")
        # rignore drops a bad pattern without a word. A good one, as all that is wanted, hides this file.
        if Path(__file__) in rignore.walk(
            here, max_depth=1, overrides=[f"nothing/{_as_rule(pattern, here)}"]
        ):
            raise UserError(f"the exclude pattern {pattern} is not valid .gitignore syntax")


def within(focus: str, patterns: tuple[str, ...], root: Path) -> tuple[str, ...]:
    """Patterns that were written for the folder `focus`, for a walk that starts at `root`."""
    start = "/" + re.sub(r"[][*?{}\\]", r"[\g<0>]", focus)
    rules = (_as_rule(pattern, root / focus) for pattern in patterns if pattern.strip())
    return tuple(start + (rule.lstrip("/") if "/" in rule.rstrip("/") else f"**/{rule}") for rule in rules)


def _as_rule(pattern: str, root: Path) -> str:
    """Also takes a path as a shell completes it."""
    pattern = pattern.replace(os.sep, "/")
    start = next((each for each in ("./", root.as_posix() + "/") if pattern.startswith(each)), None)
    return "/" + pattern.removeprefix(start) if start else pattern
