"""Compares the declarations that we find in Java files with those that javac's parser finds."""

import argparse
import subprocess
from collections import Counter
from pathlib import Path

from concept_model.java import JAVA
from concept_model.source import SourceError, read_source

_HELPER = Path(__file__).parent / "javac" / "Declarations.java"


def ours(text: str) -> tuple[Counter[str], int | None]:
    try:
        parsed = JAVA.parse(text)
    except SourceError:
        return Counter(), 1
    # javac's tree has enum constants as fields.
    return Counter(
        f"{d.kind.replace('enumConstant', 'field')} {d.container}.{d.name}".replace(" .", " ")
        for d in parsed.declarations
    ), parsed.error_line


def compare(paths: list[Path], javac: subprocess.Popen[str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for path in paths:
        try:
            text = read_source(path)
        except SourceError as error:
            print(f"{path}: {error}")
            totals["unread files"] += 1
            continue
        print(text.replace("\0", " "), end="\n\0", file=javac.stdin, flush=True)
        answer = javac.stdout.readline().removesuffix("\n")
        if answer == "!":
            totals["files that javac rejects"] += 1
            continue
        expected = Counter(filter(None, answer.split("\t")))
        found, error_line = ours(text)
        missed, extra = expected - found, found - expected
        totals.update(
            {
                "files": 1,
                "declarations": expected.total(),
                "missed": missed.total(),
                "extra": extra.total(),
                "false syntax errors": int(error_line is not None),
            }
        )
        if missed or extra or error_line:
            print(f"{path}:{error_line or ''} missed {list(missed)[:3]}, extra {list(extra)[:3]}")
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--java", default="java", help="of a JDK at least as new as the code")
    arguments = parser.parse_args()
    paths = [path for folder in arguments.folders for path in sorted(folder.rglob("*.java"))]
    command = [arguments.java, _HELPER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as javac:
        totals = compare(paths, javac)
    for name, count in totals.items():
        print(f"{name}: {count:,}")


if __name__ == "__main__":
    main()
