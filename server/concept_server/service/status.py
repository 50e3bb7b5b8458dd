"""What was passed over and why, and which libraries there are."""

from collections import Counter
from dataclasses import dataclass

from concept_server.classpath.found import Library, Missing
from concept_server.files.skipped import Skipped, left_out
from concept_server.search.query import Scope
from concept_server.service.service import Service
from concept_server.store.sources import Origin


@dataclass(frozen=True)
class Omissions:
    skipped: list[Skipped]
    syntax_errors: list[tuple[str, int]]
    """Files that are indexed as far as they parse, each with the line of its first error."""
    other_languages: dict[str, int]
    """How many files each language has that is not read."""

    def as_json(self) -> dict[str, object]:
        return {
            "skipped": [skipped._asdict() for skipped in self.skipped],
            "syntaxErrors": [{"path": path, "line": line} for path, line in self.syntax_errors],
            "otherLanguages": self.other_languages,
        }


@dataclass(frozen=True)
class LibraryList:
    libraries: list[Library]
    without_sources: list[Missing]
    problems: list[Skipped]

    def as_json(self) -> dict[str, object]:
        return {
            "libraries": [{"name": name, "archive": str(archive)} for name, archive in self.libraries],
            "withoutSources": [missing._asdict() for missing in self.without_sources],
            "problems": [problem._asdict() for problem in self.problems],
        }


def omissions(service: Service, scope: Scope | None = None) -> Omissions:
    scopes, focus, holds = service.scopes, service.scopes.workspace.focus, service.scopes.workspace.holds
    skipped = unreadable_files(service, scope)
    others: Counter[str] = Counter()
    for found in scopes.workspace.scans if scope != "libraries" else []:
        inside = (each for each in left_out(found, scopes.workspace.settings) if holds(each.path))
        skipped += [Skipped(path.removeprefix(focus), reason) for path, reason in inside]
        others.update(name for path, name in found.other_languages.items() if holds(path))
    skipped += [refused for each in scopes.libraries(scope) for refused in each.refused]
    files = (file for each in scopes.collections(scope) for file in each.files())
    errors = sorted((_shown(origin, file.path), file.error_line) for origin, file in files if file.error_line)
    return Omissions(sorted(skipped), errors, dict(sorted(others.items())))


def unreadable_files(service: Service, scope: Scope | None) -> list[Skipped]:
    files = (file for each in service.scopes.collections(scope) for file in each.files())
    return sorted(Skipped(_shown(origin, file.path), file.skipped) for origin, file in files if file.skipped)


def searchable_files(service: Service, scope: Scope | None) -> int:
    files = (file for each in service.scopes.collections(scope) for _, file in each.files())
    return sum(not (file.skipped or file.version.role) for file in files)


def library_list(service: Service) -> LibraryList:
    """Reads build files, and indexes nothing."""
    scopes = service.scopes
    classpath, given = scopes.classpath(), scopes.given_libraries()
    problems = classpath.problems + [refused for each in scopes.libraries("all") for refused in each.refused]
    unusable = {problem.path for problem in problems}
    found = [each for each in given + classpath.other_than(given) if str(each.archive) not in unusable]
    return LibraryList(found, classpath.without_sources, problems)


def _shown(origin: Origin, path: str) -> str:
    return f"{origin.archive}!/{path}" if origin.archive else path.removeprefix(origin.focus)
