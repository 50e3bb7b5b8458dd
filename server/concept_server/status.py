"""What is indexed, what was passed over and why, and which libraries there are."""

from dataclasses import dataclass

from concept_server.dependencies.found import Library, Missing
from concept_server.engine import Engine
from concept_server.files.skipped import Skipped, left_out
from concept_server.index.collection import Collection
from concept_server.index.sources import Origin
from concept_server.ranking.query import Scope


@dataclass(frozen=True)
class Status:
    model: str
    files: int
    declarations: int
    vectors: int
    skipped: list[Skipped]
    syntax_errors: list[tuple[str, int]]
    """Files that are indexed as far as they parse, each with the line of its first error."""


@dataclass(frozen=True)
class LibraryStatus:
    libraries: list[Library]
    without_sources: list[Missing]
    problems: list[Skipped]

    def as_json(self) -> dict[str, object]:
        return {
            "libraries": [{"name": name, "archive": str(archive)} for name, archive in self.libraries],
            "withoutSources": [missing._asdict() for missing in self.without_sources],
            "problems": [problem._asdict() for problem in self.problems],
        }


def status_of(engine: Engine, scope: Scope | None = None) -> Status:
    collections = engine.scopes.collections(scope)
    skipped = unreadable_files(collections)
    files = sum(each.files_indexed for each in collections) - len(skipped)
    for root in engine.workspace.roots if engine.workspace in collections else []:
        skipped += left_out(root, engine.settings)
    skipped += [refused for each in engine.scopes.libraries(scope) for refused in each.refused]
    everything = [file for each in collections for file in each.files()]
    errors = sorted((_shown(origin, f.path), f.error_line) for origin, f in everything if f.error_line)
    progress = [each.vector_progress() for each in collections]
    declarations, vectors = sum(step.total for step in progress), sum(step.done for step in progress)
    return Status(engine.bundle.manifest.name, files, declarations, vectors, sorted(skipped), errors)


def library_status(engine: Engine) -> LibraryStatus:
    """Reads build files, and indexes nothing."""
    classpath, libraries = engine.scopes.classpath(), engine.scopes.libraries("all")
    problems = classpath.problems + [refused for each in libraries for refused in each.refused]
    found = engine.scopes.given_libraries() + engine.scopes.other_libraries()
    unusable = {problem.path for problem in problems}
    found = [each for each in found if str(each.archive) not in unusable]
    return LibraryStatus(found, classpath.without_sources, problems)


def unreadable_files(collections: list[Collection]) -> list[Skipped]:
    files = (file for each in collections for file in each.files())
    return sorted(Skipped(_shown(origin, file.path), file.skipped) for origin, file in files if file.skipped)


def _shown(origin: Origin, path: str) -> str:
    return f"{origin.archive}!/{path}" if origin.archive else path
