"""What people read in a terminal."""

import shutil
from pathlib import Path

from concept_model.graph import ConceptGraph
from concept_server.cli.shares import in_plain_words
from concept_server.cli.text import inert, styled
from concept_server.service import Result

_PREVIEW_LINES = 2
_BOLD, _DIM, _GREEN, _MAGENTA, _CYAN = "1", "2", "32", "35", "36"


def print_results(results: list[Result], folder: Path) -> None:
    width = max(shutil.get_terminal_size((120, 0)).columns - 4, 40)
    for result in results:
        # Relative to the current folder, so that the terminal can open it.
        location = styled(f"{folder / result.usable_path}:{result.name_start.line + 1}", _MAGENTA)
        if result.origin.library:  # its path is long, and says little
            print(styled(result.title, _BOLD), styled(result.library_label, _CYAN), sep="  ")
            print("    " + location)
        else:
            print(
                location,
                styled(result.title, _BOLD),
                *[styled(result.route, _CYAN)] * bool(result.route),
                sep="  ",
            )
        print("    " + inert(_cut(result.signature, width)))
        for line in _preview(result):
            print("    " + styled(_cut(line, width), _DIM))
        for number, line in result.around_the_match():
            is_match = result.match and number == result.match.start.line + 1
            print(
                "    "
                + styled(
                    _cut(f"{number:>4}{':' if is_match else ' '} {line}", width), _BOLD if is_match else _DIM
                )
            )
        if result.why:
            print("    " + styled(f"why: {result.why}", _GREEN))
        for line in in_plain_words(result.shares or {}):
            print("    " + _cut(line, width))
        print()


def print_graph(graph: ConceptGraph) -> None:
    targets: dict[int, dict[str, list[str]]] = {0: {}}
    for source, relation, target in graph.edges:
        targets.setdefault(source, {}).setdefault(relation, []).append(graph.nodes[target].name)
    for source, relations in sorted(targets.items()):
        print(styled(graph.nodes[source].name, _BOLD), styled(f"({graph.nodes[source].type})", _DIM))
        for relation, names in relations.items():
            print(inert(f"  {relation:<14}{', '.join(names)}"))


def _preview(result: Result) -> list[str]:
    """The Javadoc's first sentence or, with neither that nor a matched line, the start of the body."""
    if result.summary or result.match:
        return [result.summary] * bool(result.summary)
    body = result.text.between(result.name_end, result.end).decode(errors="replace").partition("{")[2]
    return [line.strip() for line in body.split("\n") if line.strip("{}; \t\f")][:_PREVIEW_LINES]


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
