"""`status`: a summary that fits a screen, or everything with `--all` or `--json`."""

import json
from argparse import Namespace

from concept_server.cli.text import inert
from concept_server.service import (
    LibraryList,
    Omissions,
    Report,
    Service,
    by_command,
    library_list,
    omissions,
    searchable_files,
)

_EXAMPLES = 3
_ROUTINE = ("hidden", "build output", "excluded", "ignored by .gitignore")


def print_status(service: Service, report: Report, arguments: Namespace) -> None:
    workspace = service.scopes.workspace
    root, project = str(workspace.folders[0]), str(workspace.roots[0])
    model, files = service.bundle.manifest.name, searchable_files(service, arguments.scope)
    left_out, libraries = omissions(service, arguments.scope), library_list(service)
    is_complete = report.vectors == report.declarations
    if arguments.json:
        what = {"root": root, "project": project, "model": model, "files": files}
        counts = {"declarations": report.declarations, "vectors": report.vectors, "complete": is_complete}
        print(json.dumps(what | counts | left_out.as_json() | libraries.as_json()))
        return
    facts = [
        ("Root", root),
        ("Project", project * (project != root)),
        ("Model", model),
        ("Files", f"{files:,}"),
        ("Declarations", f"{report.declarations:,}"),
        ("Vectors", f"{report.vectors:,}" + " (`concept-search index` builds the rest)" * (not is_complete)),
        ("Not read", _other_languages(left_out)),
        ("Libraries", f"{len(libraries.libraries):,} with sources"),
        ("No sources", _without_sources(libraries)),
    ]
    for label, value in facts:
        if value:
            print(inert(f"{label:<14}{value}"))
    lists = _troubles(left_out, libraries) | (_libraries(libraries) if arguments.all else {})
    for title, lines in lists.items():
        shown = lines if arguments.all else lines[:_EXAMPLES]
        rest = f" ({len(shown)} of {len(lines):,}; --all lists every one)" * (shown != lines)
        if lines:
            print("\n" + inert(title + rest), *("  " + inert(line) for line in shown), sep="\n")


def _other_languages(left_out: Omissions) -> str:
    counts = ", ".join(f"{name} {count:,}" for name, count in left_out.other_languages.items())
    return counts and f"{counts} (files in other languages)"


def _without_sources(libraries: LibraryList) -> str:
    if not (missing := libraries.without_sources):
        return ""
    command, names = max(by_command(missing).items(), key=lambda each: len(each[1]))
    what = f"{len(missing):,} libraries" if missing[1:] else names[0]
    which = f"{len(names):,} of them" if len(names) < len(missing) else "the sources"
    return f"{what} (to get {which}: {command})"


def _troubles(left_out: Omissions, libraries: LibraryList) -> dict[str, list[str]]:
    # One unreadable file matters more than fifty build folders, so it comes first.
    skipped = sorted(left_out.skipped, key=lambda each: each.reason in _ROUTINE)
    problems = [problem for problem in libraries.problems if problem not in skipped]
    return {
        "Skipped": [f"{path}: {reason}" for path, reason in skipped],
        "Indexed despite a syntax error": [f"{path}:{line}" for path, line in left_out.syntax_errors],
        "Problems finding libraries": [f"{path}: {reason}" for path, reason in problems],
    }


def _libraries(libraries: LibraryList) -> dict[str, list[str]]:
    missing = by_command(libraries.without_sources).items()
    return {
        "Libraries with sources": [library.name for library in libraries.libraries],
        **{f"Without sources. To fetch them: {command}": names for command, names in missing},
    }
