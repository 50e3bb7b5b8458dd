"""The index of some source archives. It is stored by archive, so every workspace shares it."""

from collections.abc import Callable, Iterator

from concept_model.bundle import Bundle
from concept_model.source import SourceError
from concept_server.dependencies.found import Library
from concept_server.files.archive import archive_version, list_sources
from concept_server.files.skipped import Skipped
from concept_server.files.versions import FileVersion
from concept_server.index import embedding
from concept_server.index.collection import Batch, Collection, Progress, in_batches
from concept_server.index.folder import FolderIndex
from concept_server.index.sources import Origin, Source
from concept_server.settings import Settings


class Libraries(Collection):
    def __init__(
        self,
        wanted: Callable[[], list[Library]],
        settings: Settings,
        bundle: Bundle,
        on_growth: Callable[[], None],
    ) -> None:
        super().__init__(settings, bundle, on_growth)
        self._wanted = wanted
        self._versions: dict[Library, FileVersion | None] = {}
        self._refusals: dict[Library, str] = {}

    @property
    def refused(self) -> list[Skipped]:
        """The archives that could not be read at all."""
        return [Skipped(str(library.archive), reason) for library, reason in self._refusals.items()]

    def is_stale(self) -> bool:
        return self._versions_now() != self._versions or self.files_indexed < self.files_total

    def missing_api(self) -> int:
        return sum(len(part.missing_api_rows()) for part in self.parts)

    def embed_api(self) -> Iterator[Progress]:
        for folder in self.folders:
            folder.compact()
        batches = (rows for part in self.parts for rows in embedding.batches(part, part.missing_api_rows()))
        count = self.missing_api()
        yield from self._embed(batches, count, lambda: Progress("vectors", count - self.missing_api(), count))

    def _versions_now(self) -> dict[Library, FileVersion | None]:
        return {library: archive_version(library.archive) for library in self._wanted()}

    def _scan(self) -> dict[FolderIndex, list[Source]]:
        known = {folder.origin: folder for folder in self.folders}
        versions = self._versions_now()
        unread, refusals = {}, {}
        for library, version in versions.items():
            origin = Origin.of_library(*library)
            folder = known.get(origin) or FolderIndex(origin, self._bundle)
            try:
                unchanged = folder.files and version == self._versions.get(library)
                unread[folder] = folder.update(folder.files if unchanged else list_sources(library.archive))
            except SourceError as error:
                refusals[library] = str(error)
        self.folders, self._versions, self._refusals, self.scanned = list(unread), versions, refusals, True
        return unread

    def _reading_order(self, sources: dict[Origin, list[Source]]) -> Iterator[Batch]:
        for internal in (False, True):
            for origin, own in sources.items():
                yield from in_batches(origin, sorted(s for s in own if s.version.internal == internal))
