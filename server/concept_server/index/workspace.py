"""The index of a workspace: its folders on disk, with unsaved edits laid over them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from concept_model.bundle import Bundle
from concept_server.files.discovery import Scan, scan
from concept_server.files.versions import FileVersion
from concept_server.index import embedding, upkeep
from concept_server.index.collection import Batch, Collection, Progress, in_batches
from concept_server.index.embedding import Rows
from concept_server.index.folder import FolderIndex
from concept_server.index.part import Part
from concept_server.index.sources import Origin, Source
from concept_server.index.unsaved import UnsavedFile
from concept_server.settings import Settings


class Workspace(Collection):
    def __init__(self, settings: Settings, bundle: Bundle, on_growth: Callable[[], None]) -> None:
        super().__init__(settings, bundle, on_growth)
        self.unsaved: dict[Path, UnsavedFile] = {}
        self.open_files: frozenset[Path] = frozenset()
        """Their rows are embedded early."""
        self.scans: list[Scan] = []
        self._searchable: list[Part] = []
        self._searchable_from: list[Part] = []

    @property
    def roots(self) -> list[Path]:
        return [folder.origin.folder for folder in self.folders]

    def set_roots(self, roots: list[Path]) -> None:
        known = {folder.origin: folder for folder in self.folders}
        origins = map(Origin, dict.fromkeys(roots))
        self.folders = [known.get(origin) or FolderIndex(origin, self._bundle) for origin in origins]
        self.scanned = False

    def read_changes(self) -> Iterator[Progress]:
        saved = [(path, file) for path, file in self.unsaved.copy().items() if file.saved]
        yield from super().read_changes()
        for path, file in saved:
            if file.saved and self.unsaved.get(path) is file:
                self.unsaved.pop(path, None)

    def purge(self) -> None:
        """Removes every earlier text of these folders' files from the cache."""
        others = [FolderIndex(Origin(root), self._bundle) for root in upkeep.overlapping_roots(self.roots)]
        for folder in others:
            folder.update({})
        for folder in self.folders + others:
            folder.compact(thoroughly=True)
            folder.save_vectors()

    def searchable_parts(self) -> list[Part]:
        # Edits first: a saved one is dropped only after its folder has caught up.
        edits = self.unsaved.copy()
        folders = [(folder.origin, folder.files, folder.parts) for folder in self.folders]
        edited: dict[Origin, dict[str, Part]] = {origin: {} for origin, _, _ in folders}
        for file, unsaved in edits.items():
            for origin, files, parts in folders:
                path = origin.path_of(file)
                if path and (path in files or not (unsaved.saved or os.path.lexists(file))):
                    edited[origin][path] = unsaved.indexed(origin, path, self._bundle, parts)
                    break
        on_disk = [part for _, _, parts in folders for part in parts]
        overlays = [part for by_path in edited.values() for part in by_path.values()]
        if on_disk + overlays != self._searchable_from:
            self._searchable = [part.without(list(edited[part.origin])) for part in on_disk] + overlays
            self._searchable_from = on_disk + overlays
        return self._searchable

    def _scan(self) -> dict[FolderIndex, list[Source]]:
        folders, roots = self.folders, self.roots
        self.scans = [scan(root, self._settings) for root in roots]
        unread = {
            f: self._update(f, found.files, roots) for f, found in zip(folders, self.scans, strict=True)
        }
        self.scanned = folders is self.folders
        return unread

    def _update(self, folder: FolderIndex, files: dict[str, FileVersion], roots: list[Path]) -> list[Source]:
        for root in roots:  # a folder inside this one keeps its own files
            if root != folder.origin.folder and (inner := folder.origin.path_of(root)):
                files = {path: version for path, version in files.items() if not path.startswith(inner + "/")}
        return folder.update(files)

    def _reading_order(self, sources: dict[Origin, list[Source]]) -> Iterator[Batch]:
        for origin, own in sources.items():
            yield from in_batches(origin, sorted(own, key=lambda s: ("test" in s.path.lower(), s.path)))

    def _embedding_order(self) -> Iterator[Rows]:
        """Looks for newly opened files before each batch."""
        served: set[Path] = set()
        for batch in super()._embedding_order():
            while opened := self.open_files - served:
                served.add(file := min(opened))
                for part in self.parts:
                    yield from embedding.batches(part, part.rows_in(file))
            yield batch
