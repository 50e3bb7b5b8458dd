"""Takes requests and gives answers, and keeps the index as current and complete as its callers want."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from concept_model.bundle import Bundle
from concept_model.declarations import Declaration
from concept_model.errors import UserError
from concept_model.languages import ANY_LANGUAGE
from concept_model.source import decode_source
from concept_server.files.walking import check_excludes
from concept_server.indexing.collection import Collection
from concept_server.indexing.embedding import embedder_for
from concept_server.indexing.jobs import Stage
from concept_server.indexing.report import Report
from concept_server.search import pipeline
from concept_server.search.pipeline import Findings, Model
from concept_server.search.query import Scope
from concept_server.search.rank.ranker import Rankers
from concept_server.search.requests import Request, TextRequest
from concept_server.search.results import Reason, Result
from concept_server.service.code import Code
from concept_server.service.scheduler import Scheduler
from concept_server.service.scopes import Scopes
from concept_server.service.waits import AS_IT_IS, Wait
from concept_server.settings import Settings
from concept_server.store.cache import cache_folder

_SECONDS_BETWEEN_TRIES = 0.2


@dataclass(frozen=True)
class Answer:
    results: list[Result]
    complete: bool
    report: Report
    """Of the request's scope."""
    query_note: str
    scope_note: str
    doubt: str = ""
    """Says that probably nothing answers the query, and where. The results are then only the nearest."""
    is_early: bool = False
    """Whether it will be clearly better later. An answer that is not `complete` may be good already."""

    @property
    def confident(self) -> bool:
        return not self.doubt

    @property
    def note(self) -> str:
        return "; ".join(filter(None, (self.query_note, self.scope_note)))


class Service:
    """One thread at a time may ask questions. Any thread may tell it of changes."""

    def __init__(
        self,
        roots: list[Path],
        settings: Settings | None = None,
        on_report: Callable[[Report], None] = lambda _: None,
    ) -> None:
        self.settings = settings or Settings()
        check_excludes(self.settings.exclude)
        self.bundle = Bundle.open(self.settings.model_folder)
        self._rankers = Rankers(self.bundle)
        self.scopes = Scopes(roots, self.settings, self.bundle)
        self._workspace = self.scopes.workspace
        self._scheduler = Scheduler(self.scopes, self.settings.workers, on_report)

    @property
    def model(self) -> Model:
        return Model(embedder_for(self.bundle), self._rankers)

    def know_the_whole_project(self) -> None:
        """Before any indexing, for a single root. Answers still come from that folder alone."""
        self._workspace.widen_to_the_project()

    def start(self) -> None:
        """Indexes and watches in the background from now on. `on_report` is then called from that thread."""
        self._scheduler.start(self.scopes.collections(None), after_reading=lambda: self.model)

    def close(self) -> None:
        self._scheduler.close()

    def read(self, scope: Scope | None = None, for_searching: bool = False) -> Report:
        """Brings the keywords up to date with the disk."""
        with ThreadPoolExecutor(2) as beside:
            if for_searching:
                beside.submit(
                    decode_source, b"class A {}"
                )  # the first call loads tables, which a result needs
                beside.submit(embedder_for, self.bundle)
            self._scheduler.read(self.scopes.collections(scope), at_once=True, seconds=inf)
        return self.scopes.report(scope)

    def index(self, scope: Scope | None = None) -> Report:
        """Ends when every declaration has its vector, and the cache holds no earlier text of any file."""
        self.read(scope)
        if scope != "libraries":
            self._workspace.purge()
        self._build_vectors(self.scopes.collections(scope), Wait(vectors=inf), inf)
        return self.scopes.report(scope)

    def search(self, request: Request, wait: Wait = AS_IT_IS) -> Answer:
        start, collections = time.monotonic(), self.scopes.collections(request.scope)
        self._scheduler.read(collections, wait.looks_at_the_disk, wait.for_a_better_answer)
        is_cheap = self.model.has_cheap_vectors_for(request)
        self._build_vectors(
            collections, wait.with_cheap_vectors() if is_cheap else wait, wait.for_a_better_answer
        )
        while True:
            self._workspace.buffers.index_small_ones()
            # Before the snapshot, so that an answer never claims more than it has seen.
            has_read, report = all(each.has_read for each in collections), self.scopes.report(request.scope)
            found = pipeline.search(request, self.scopes.snapshot(request.scope), self.model)
            if is_cheap and has_read and len(found.rows_to_embed):
                found = self._with_its_best_embedded(request, found, collections)
            for each in collections if len(found.rows_to_embed) else []:
                each.hurry(found.snapshot, found.rows_to_embed)
                self._scheduler.wake()
            complete = has_read and found.has_every_vector
            is_settled = complete or (has_read and bool(found.results) and not len(found.rows_to_embed))
            left = (
                start
                + (wait.for_a_better_answer if found.results else wait.for_any_answer)
                - time.monotonic()
            )
            if is_settled or left <= 0 or any(each.is_stalled for each in collections):
                break
            if not self._scheduler.wait(lambda: False, min(left, _SECONDS_BETWEEN_TRIES)):
                break
        for result in found.results:
            result.source.make_openable(result.origin)
        is_early = not (complete or (is_cheap and has_read and not len(found.rows_to_embed)))
        doubt = found.doubt and f"{found.doubt} in {self.scopes.name(request.scope)}"
        return Answer(found.results, complete, report, found.note, self.note(request.scope), doubt, is_early)

    def spell_out(self, reasons: list[Reason], method: Declaration, request: TextRequest) -> list[Reason]:
        """Names the words and relations behind the reasons that a result had for that request."""
        return pipeline.spell_out(reasons, method, request, self.scopes.snapshot(request.scope), self.model)

    def indexed_code(self, path: str, wait: Wait) -> Code:
        """For a path that is not trusted: only what a search could have given is read."""
        root = self._workspace.folders[0]
        # Even looking at another drive's path, such as a share's, could use the network.
        if "\0" not in path and (root / path).drive in (root.drive, cache_folder().drive):
            file = Path(os.path.realpath(root / path))
            collections = self.scopes.collections(
                "all" if file.is_relative_to(cache_folder()) else "workspace"
            )
            for seconds in (0, wait.for_any_answer):
                self._scheduler.read(collections, at_once=bool(seconds), seconds=seconds)
                for each in collections:
                    if (text := each.text_of(file)) is not None:
                        return Code.in_editor(file, text)
        raise UserError(f"{path} is not a {ANY_LANGUAGE} file of the workspace or of its libraries")

    def note(self, scope: Scope | None) -> str:
        return self.scopes.note(scope)

    def set_roots(self, roots: list[Path]) -> None:
        self.scopes.set_roots(roots)
        self._scheduler.wake()

    def notice_change(self) -> None:
        self._scheduler.notice_change()

    def rebuild(self) -> None:
        self._workspace.rebuild()
        self._scheduler.wake()

    def open(self, file: Path, text: str) -> None:
        """An editor may restore unsaved text when it opens a file."""
        self._workspace.open_files |= {file}
        self._workspace.buffers.edit(file, text, is_opening=True)
        self._scheduler.wake()

    def edit(self, file: Path, text: str) -> None:
        if self._workspace.buffers.edit(file, text):
            self.notice_change()
        elif self._workspace.buffers.is_behind():
            self._scheduler.wake()

    def save(self, file: Path) -> None:
        self._workspace.buffers.save(file)
        self.notice_change()

    def discard(self, file: Path) -> None:
        self._workspace.buffers.discard(file)
        self._workspace.open_files -= {file}

    def _with_its_best_embedded(
        self, request: Request, found: Findings, collections: list[Collection]
    ) -> Findings:
        for each in collections:
            each.embed_now(found.snapshot, found.rows_to_embed)
        self._scheduler.wake()
        better = pipeline.search(request, found.snapshot, self.model)
        # Others have now moved up among the best. Embedding those too gains little.
        return replace(better, rows_to_embed=better.rows_to_embed[:0])

    def _build_vectors(self, collections: list[Collection], wait: Wait, seconds: float) -> None:
        stages = {}
        for each in collections if wait.vectors else []:
            if each.missing_vectors(Stage.ALL) <= wait.vectors:
                stages[each] = Stage.ALL
            elif each.holds_libraries and each.missing_vectors(Stage.API) <= wait.api_vectors:
                stages[each] = Stage.API
        for each, stage in stages.items():
            if each.missing_vectors(stage) or stage == Stage.API:
                self._scheduler.want([each], stage)
        if stages:
            self._scheduler.wait(
                lambda: not any(c.missing_vectors(s) and not c.is_stalled for c, s in stages.items()), seconds
            )
