"""What people read in a terminal."""

import shutil
from pathlib import Path

from concept_model.graph import ConceptGraph
from concept_server.cli.text import inert, styled
from concept_server.service import LibraryList, Omissions, Report, Result, by_command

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
        for line in _share_table(result.shares or {}):
            print("    " + _cut(line, width))
        print()


def print_status(model: str, files: int, report: Report, left_out: Omissions, libraries: LibraryList) -> None:
    print(f"Model         {inert(model)}")
    print(f"Files         {files:,}")
    print(f"Declarations  {report.declarations:,}")
    hint = " (`concept-search index` builds the rest)" if report.vectors < report.declarations else ""
    print(f"Vectors       {report.vectors:,}{hint}")
    if others := ", ".join(f"{name} {count:,}" for name, count in left_out.other_languages.items()):
        print(f"Not read      {others} (files in other languages)")
    _print_list("Skipped", [f"{path}: {reason}" for path, reason in left_out.skipped])
    _print_list("Indexed despite a syntax error", [f"{path}:{line}" for path, line in left_out.syntax_errors])
    _print_list("Libraries with sources", [library.name for library in libraries.libraries])
    for command, names in by_command(libraries.without_sources).items():
        _print_list(f"Without sources. To fetch them: {command}", names)
    problems = [problem for problem in libraries.problems if problem not in left_out.skipped]
    _print_list("Problems finding libraries", [f"{path}: {reason}" for path, reason in problems])


def print_graph(graph: ConceptGraph) -> None:
    targets: dict[int, dict[str, list[str]]] = {0: {}}
    for source, relation, target in graph.edges:
        targets.setdefault(source, {}).setdefault(relation, []).append(graph.nodes[target].name)
    for source, relations in sorted(targets.items()):
        print(styled(graph.nodes[source].name, _BOLD), styled(f"({graph.nodes[source].type})", _DIM))
        for relation, names in relations.items():
            print(inert(f"  {relation:<14}{', '.join(names)}"))


def _print_list(title: str, lines: list[str]) -> None:
    if lines:
        print("\n" + inert(title), *("  " + inert(line) for line in lines), sep="\n")


def _share_table(shares: dict[str, float]) -> list[str]:
    """A line for each group of signals: what it added, its share of all that moved the score, its signals."""
    groups: dict[str, dict[str, float]] = {}
    for name, value in sorted(shares.items(), key=lambda share: -abs(share[1])):
        group, _, signal = name.partition(".")
        groups.setdefault(group, {})[signal] = value
    totals = {group: sum(own.values()) for group, own in groups.items()}
    moved = sum(map(abs, totals.values())) or 1
    return [
        f"{group:<9}{total:+6.2f} {abs(total) / moved:4.0%}  "
        + "  ".join(
            f"{signal} {value:+.2f}" for signal, value in groups[group].items() if abs(value) >= 0.005
        )
        for group, total in sorted(totals.items(), key=lambda item: -item[1])
        if abs(total) >= 0.005
    ]


def _preview(result: Result) -> list[str]:
    """The Javadoc's first sentence or, with neither that nor a matched line, the start of the body."""
    if result.summary or result.match:
        return [result.summary] * bool(result.summary)
    body = result.text.between(result.name_end, result.end).decode(errors="replace").partition("{")[2]
    return [line.strip() for line in body.split("\n") if line.strip("{}; \t\f")][:_PREVIEW_LINES]


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
