"""What people read in a terminal."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from concept_model.graph import ConceptGraph
from concept_model.java.source import SourceError, read_source
from concept_server.engine import Status
from concept_server.index.workspace import Progress
from concept_server.ranking.results import Result

_PREVIEW_LINES = 2
_BOLD, _DIM, _MAGENTA = "1", "2", "35"
_BARS = {"files": ("Reading files", " files"), "vectors": ("Building vectors", " declarations")}


def note(message: str) -> None:
    print(f"concept-search: {_inert(message)}", file=sys.stderr)


def show_progress(steps: Iterator[Progress]) -> None:
    for stage, progress in groupby(steps, key=lambda step: step.stage):
        from tqdm import tqdm  # a search of a current index has no steps, and skips this import

        _, done, total = next(progress)
        title, unit = _BARS[stage]
        with tqdm(desc=title, unit=unit, initial=done, total=total, leave=False, disable=None) as bar:
            for step in progress:  # noqa: B031 - the rest of the group
                bar.update(step.done - bar.n)


def print_results(results: list[Result], folder: Path) -> None:
    width = max(shutil.get_terminal_size((120, 0)).columns - 4, 40)
    for result in results:
        # Relative to the current folder, so that the terminal can open it.
        location = _styled(f"{folder / result.path}:{result.name_start.line + 1}", _MAGENTA)
        print(location, _styled(".".join(filter(None, [result.container, result.name])), _BOLD), sep="  ")
        print("    " + _inert(_cut(result.signature, width)))
        for line in _preview(result):
            print("    " + _styled(_cut(line, width), _DIM))
        print()


def print_status(status: Status) -> None:
    print(f"Model         {_inert(status.model)}")
    print(f"Files         {status.files:,}")
    print(f"Declarations  {status.declarations:,}")
    print(f"Vectors       {status.vectors:,}")
    if status.skipped:
        print("\nSkipped")
    for path, reason in status.skipped:
        print(_inert(f"  {path}: {reason}"))
    if status.syntax_errors:
        print("\nIndexed despite a syntax error")
    for path, line in status.syntax_errors:
        print(_inert(f"  {path}:{line}"))


def print_graph(graph: ConceptGraph) -> None:
    targets: dict[int, dict[str, list[str]]] = {0: {}}
    for source, relation, target in graph.edges:
        targets.setdefault(source, {}).setdefault(relation, []).append(graph.nodes[target].name)
    for source, relations in sorted(targets.items()):
        print(_styled(graph.nodes[source].name, _BOLD), _styled(f"({graph.nodes[source].type})", _DIM))
        for relation, names in relations.items():
            print(_inert(f"  {relation:<14}{', '.join(names)}"))


def _preview(result: Result) -> list[str]:
    """The Javadoc's first sentence or, without one, the first lines of the body."""
    if result.summary:
        return [result.summary]
    with suppress(SourceError):
        lines = read_source(result.root / result.path).split("\n")
        body = "\n".join(lines[result.name_start.line : result.end.line + 1]).partition("{")[2]
        return [line.strip() for line in body.split("\n") if line.strip("{}; \t\f")][:_PREVIEW_LINES]
    return []


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def _inert(text: str) -> str:
    """Keeps escape sequences in source text and file names from driving the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def _styled(text: str, style: str) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{style}m{_inert(text)}\x1b[0m" if coloured else _inert(text)
