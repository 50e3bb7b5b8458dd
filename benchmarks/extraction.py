"""Extracts the declarations and concept graphs of all source files in some folders, and says how it went."""

import argparse
import re
import time
from collections import Counter
from itertools import accumulate
from pathlib import Path

from concept_model.declarations import ParsedFile
from concept_model.kinds import CALLABLE_KINDS
from concept_model.language import Language
from concept_model.languages import LANGUAGES
from concept_model.source import SourceError, read_source

# Keywords that a declaration's name must follow. An anonymous `fun (` and `::class` have none.
_DECLARING = re.compile(
    rb"(?<![\w:.$@])(fun(?! interface)|class|interface|typealias) ++(?=[\w`<])(?!\w++\.\()"
)


def undeclared(language: Language, text: str, parsed: ParsedFile) -> list[tuple[str, int, bool]]:
    """Each declaring keyword, its line from 1, and whether it is in no declaration's header."""
    bare = language.lex(text.encode()).bare
    bare = re.sub(rb"`[^`\n]+`", lambda name: b"_" * len(name[0]), bare)
    starts = list(accumulate((len(line) + 1 for line in bare.split(b"\n")), initial=0))
    declared = {
        keyword.start()
        for d in parsed.declarations
        for keyword in _DECLARING.finditer(
            bare, starts[d.start.line] + d.start.utf8, starts[d.name_end.line] + d.name_end.utf8
        )
    }
    return [
        (keyword[1].decode(), bare.count(b"\n", 0, keyword.start()) + 1, keyword.start() not in declared)
        for keyword in _DECLARING.finditer(bare)
    ]


def measure(language: Language, paths: list[Path], verbose: bool) -> None:
    counts: Counter[str] = Counter()
    parsing = graphing = 0.0

    def note(problem: str, path: Path, line: int) -> None:
        counts[problem] += 1
        if verbose:
            print(f"{path}:{line}: {problem}")

    for path in paths:
        try:
            text = read_source(path)
            started = time.process_time()
            parsed = language.parse(text)
        except SourceError as error:
            note(f"skipped, {error}", path, 1)
            continue
        parsed_at = time.process_time()
        callables = [d for d in parsed.declarations if d.kind in CALLABLE_KINDS]
        graphs = [language.concept_graph(d.source) for d in callables]
        parsing += parsed_at - started
        graphing += time.process_time() - parsed_at
        counts.update(files=1, lines=text.count("\n"), declarations=len(parsed.declarations))
        if parsed.error_line:
            note("files with a syntax error", path, parsed.error_line)
        for declaration, graph in zip(callables, graphs, strict=True):
            if graph is None:
                note("functions without a graph", path, declaration.name_start.line + 1)
        for keyword, line, is_lost in undeclared(language, text, parsed):
            counts[f"`{keyword}` keywords"] += 1
            if is_lost:
                note(f"`{keyword}` keywords without a declaration", path, line)
    print(language.name)
    for name, count in sorted(counts.items()):
        print(f"  {name}: {count:,}")
    print(f"  lines a CPU second: {counts['lines'] / parsing:,.0f}")
    print(f"  with graphs: {counts['lines'] / (parsing + graphing):,.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true", help="say where each problem is")
    arguments = parser.parse_args()
    files = [path for folder in arguments.folders for path in sorted(folder.rglob("*")) if path.is_file()]
    for language in LANGUAGES.values():
        if paths := [path for path in files if path.suffix in language.suffixes]:
            measure(language, paths, arguments.verbose)


if __name__ == "__main__":
    main()
