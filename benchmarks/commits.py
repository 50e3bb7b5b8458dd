"""Turns a git checkout's small commits into queries: each subject must find a method that it changed."""

import argparse
import re
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from concept_model.declarations import Declaration
from concept_model.kinds import CALLABLE_KINDS
from concept_model.languages import language_of, language_of_source
from concept_model.source import SourceError, decode_source
from concept_server.workbench import Trait, file_traits
from concept_training.jsonl import write_jsonl
from concept_training.labelled import Label, LabelledQuery

MAX_FILES, MAX_METHODS, MIN_WORDS = 5, 4, 4
_TICKET_NUMBER = re.compile(r"\(?#\d+\)?")
_HOUSEKEEPING = re.compile(r"(?:revert|merge|style|chore|build|docs?|tests?|ci)\b", re.IGNORECASE)


def git(checkout: Path, *arguments: str) -> bytes:
    """Empty if git fails, as it does for a file that a commit lacks."""
    return subprocess.run(["git", "-C", checkout, *arguments], capture_output=True, check=False).stdout


def methods(checkout: Path, commit: str, path: str) -> list[Declaration]:
    """Those of main code only."""
    language = language_of_source(path)
    try:
        text = decode_source(git(checkout, "cat-file", "blob", f"{commit}:{path}"))
        declarations = language.parse(text).declarations
    except SourceError:
        return []
    is_main = not file_traits(checkout, path, text, language) & (Trait.TEST | Trait.GENERATED)
    return [each for each in declarations if is_main and each.kind in CALLABLE_KINDS]


def changed(checkout: Path, commit: str, path: str) -> set[tuple[str, str]]:
    """The classes and names of the methods whose code is new. Layout does not count."""
    before = {(each.container, *each.source.split()) for each in methods(checkout, f"{commit}^", path)}
    after = methods(checkout, commit, path)
    return {
        (each.container, each.name) for each in after if (each.container, *each.source.split()) not in before
    }


def queries(checkout: Path) -> Iterator[LabelledQuery]:
    """Newest first. A commit counts if a method that it changed is still there, in the same file."""
    log = git(checkout, "-c", "core.quotePath=off", "log", "--no-merges", "--name-only", "--format=%x00%H %s")
    for record in log.decode(errors="replace").split("\0")[1:]:
        heading, *paths = filter(None, record.split("\n"))
        commit, _, subject = heading.partition(" ")
        subject = " ".join(_TICKET_NUMBER.sub("", subject).split())
        if len(paths) > MAX_FILES or len(subject.split()) < MIN_WORDS or _HOUSEKEEPING.match(subject):
            continue
        names = {path: changed(checkout, commit, path) for path in paths if language_of(path)}
        if 0 < sum(map(len, names.values())) <= MAX_METHODS:
            labels = [
                Label(path, each.name_start.line + 1)
                for path, own in names.items()
                for each in methods(checkout, "HEAD", path)
                if (each.container, each.name) in own
            ]
            if labels:
                yield LabelledQuery(subject, labels, "commit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="the folder for a NAME.jsonl of each")
    parser.add_argument("--count", type=int, default=60, help="the most queries for one checkout")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for checkout in map(Path.resolve, arguments.checkouts):
        found = list(islice(queries(checkout), arguments.count))
        if not found:
            parser.error(f"{checkout} is no git checkout, or has no small commits to Java or Kotlin methods")
        write_jsonl(arguments.out / f"{checkout.name}.jsonl", found)
        print(f"{checkout.name}: {len(found)} queries")


if __name__ == "__main__":
    main()
