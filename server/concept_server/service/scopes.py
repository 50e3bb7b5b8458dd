"""What each scope searches: the workspace, the libraries that the user gave, the project's dependencies."""

import gc
import os
from pathlib import Path

from concept_model.bundle import Bundle
from concept_server.classpath.found import Classpath, Library, by_command
from concept_server.indexing.collection import Collection
from concept_server.indexing.libraries import Libraries
from concept_server.indexing.report import Report
from concept_server.indexing.workspace import Workspace
from concept_server.search.query import Scope
from concept_server.settings import Settings
from concept_server.store import upkeep
from concept_server.store.memory import release_freed_memory
from concept_server.store.snapshot import Snapshot
from concept_server.store.vector_store import VectorStore
from concept_server.store.views import SegmentView

_ROWS_WORTH_COLLECTING = 10_000
_MAX_NOTES = 3


class Scopes:
    def __init__(self, roots: list[Path], settings: Settings, bundle: Bundle) -> None:
        self._settings = settings
        self._bundle = bundle
        self._cache_limit = upkeep.size_limit()
        self._classpath: tuple[list[Path], Classpath] | None = None
        self._snapshots: dict[Scope | None, Snapshot] = {}
        self.workspace = Workspace(settings, bundle, self._tidy_cache)
        self.given = Libraries(self.given_libraries, bundle, self._tidy_cache)
        self.dependencies = Libraries(
            lambda: self.classpath().other_than(self.given_libraries()), bundle, self._tidy_cache
        )
        self.set_roots(roots)

    def set_roots(self, roots: list[Path]) -> None:
        self._spellings = {Path(os.path.abspath(root)): root.resolve() for root in roots}
        self.workspace.set_roots(roots)

    def libraries(self, scope: Scope | None) -> list[Libraries]:
        given = [self.given] if self._settings.libraries and scope != "workspace" else []
        return [*given, self.dependencies] if scope in ("libraries", "all") else given

    def collections(self, scope: Scope | None) -> list[Collection]:
        return [*([] if scope == "libraries" else [self.workspace]), *self.libraries(scope)]

    def name(self, scope: Scope | None) -> str:
        """What was searched, for a message."""
        folders = [str(each / self.workspace.only_file) for each in self._spellings if scope != "libraries"]
        return " or ".join(folders + ["the libraries"] * bool(self.libraries(scope))) or "the open files"

    def report(self, scope: Scope | None) -> Report:
        return Report.together([collection.report() for collection in self.collections(scope)])

    def snapshot(self, scope: Scope | None = None) -> Snapshot:
        each = {collection: collection.searchable_views() for collection in self.collections(scope)}
        views = [view for collection, own in each.items() for view in collection.narrowed(own)]
        if self._forget_outdated(scope, views) > _ROWS_WORTH_COLLECTING:
            gc.collect()  # a snapshot's resolved calls refer to each other, and to it
            release_freed_memory()
        if (known := self._snapshots.get(scope)) is None or known.views != views:
            is_narrowed = self.workspace.focus or self.workspace.only_file
            around = Snapshot([view for own in each.values() for view in own]) if is_narrowed else None
            self._snapshots[scope] = known = Snapshot(views, self._spellings, around)
        return known

    def _forget_outdated(self, scope: Scope | None, views: list[SegmentView]) -> int:
        """No snapshot may keep what the scope has dropped. Returns the rows of the segments that are gone."""
        if (known := self._snapshots.get(scope)) is None or known.views == views:
            return 0
        outdated = set(known.views).difference(views)
        self._snapshots = {s: kept for s, kept in self._snapshots.items() if outdated.isdisjoint(kept.views)}
        gone = {view.segment for view in outdated}.difference(view.segment for view in views)
        return sum(len(segment.rows) for segment in gone)

    def classpath(self) -> Classpath:
        """Reads the build files, unless nothing has changed since they were last read."""
        from concept_server.classpath.classpath import find_classpath

        roots, known = self.workspace.folders, self._classpath
        if known is None or known[0] != roots or not known[1].is_current():
            self._classpath = known = roots, find_classpath(roots, self._settings)
        return known[1]

    def given_libraries(self) -> list[Library]:
        from concept_server.classpath.classpath import library_of

        start = next(iter(self.workspace.folders), Path())
        paths = [os.path.expanduser(path.replace("\0", "")) for path in self._settings.libraries if path]
        archives = [Path(os.path.realpath(start / path)) for path in paths]
        return [library_of(archive) for archive in dict.fromkeys(archives)]

    def note(self, scope: Scope | None) -> str:
        """What a user should know about the libraries that a scope lacks."""
        libraries = self.libraries(scope)
        notes = [
            f"skipped {Path(path).name} ({reason})" for each in libraries for path, reason in each.refused
        ]
        if self.dependencies in libraries and self.dependencies.has_read and self._classpath:
            notes += _lacks(self._classpath[1])
        return "; ".join(
            notes[:_MAX_NOTES] + ["see `concept-search status` for more"] * (len(notes) > _MAX_NOTES)
        )

    def _tidy_cache(self) -> None:
        upkeep.drop_leftovers()
        store, collections = VectorStore(self._bundle.fingerprint), self.collections("all")
        homes = {index.home for collection in collections for index in collection.indexes}
        if not upkeep.shrink(self._cache_limit, {store.path, *homes}):
            views = [view for collection in collections for view in collection.all_views]
            store.keep_only({key for view in views for key in view.keys(view.live_rows)})


def is_jdk(folder: Path) -> bool:
    from concept_server.classpath import classpath

    return classpath.is_jdk(folder)


def _lacks(classpath: Classpath) -> list[str]:
    # A repository's own POMs often lack a parent, and the user can do nothing about those.
    notes = [
        f"{Path(path).name}: {reason}" for path, reason in classpath.problems if not path.endswith(".pom")
    ]
    notes += [] if classpath.has_build else ["found no Maven or Gradle build, and so no dependencies"]
    for command, names in by_command(classpath.without_sources).items():
        others = f" and {len(names) - 1} more" if names[1:] else ""
        notes.append(f"no sources for {names[0]}{others} (to get them: {command})")
    return notes
