"""The index of some source archives. It is stored by archive, so every workspace shares it."""

from collections.abc import Callable

from concept_model.bundle import Bundle
from concept_model.source import SourceError
from concept_server.classpath.found import Library
from concept_server.files.archive import archive_version, list_sources
from concept_server.files.skipped import Skipped
from concept_server.files.versions import FileVersion
from concept_server.indexing.collection import Collection, Unread
from concept_server.store.sources import Origin
from concept_server.store.stored_index import StoredIndex


class Libraries(Collection):
    holds_libraries = True
    seconds_to_load = 1.5

    def __init__(
        self, find: Callable[[], list[Library]], bundle: Bundle, on_growth: Callable[[], None]
    ) -> None:
        super().__init__(bundle, on_growth)
        self.refused: list[Skipped] = []
        """The archives that could not be read at all."""
        self._find = find
        self._versions: dict[Library, FileVersion | None] = {}

    def may_have_changed(self) -> bool:
        return self._versions_now() != self._versions or super().may_have_changed()

    def _versions_now(self) -> dict[Library, FileVersion | None]:
        return {library: archive_version(library.archive) for library in self._find()}

    def _scan(self) -> Unread:
        known = {index.origin: index for index in self.indexes}
        versions = self._versions_now()
        unread, refused = {}, []
        for library, version in versions.items():
            origin = Origin.of_library(*library)
            index = known.get(origin) or StoredIndex(origin, self._bundle)
            try:
                unchanged = index.files and version == self._versions.get(library)
                unread[index] = index.update(index.files if unchanged else list_sources(library.archive))
            except SourceError as error:
                refused.append(Skipped(str(library.archive), str(error)))
        self.indexes, self._versions, self.refused = list(unread), versions, refused
        return [
            (index, sorted(source for source in sources if source.version.internal == internal))
            for internal in (False, True)
            for index, sources in unread.items()
        ]
