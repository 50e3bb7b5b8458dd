import gc
import os
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
from archives import TOOLS, jar
from workspaces import (
    ARCHIVE,
    FETCHER,
    REDIRECTS,
    SHOP,
    SHOP_DECLARATIONS,
    Searcher,
    contents,
    indexed,
    java_class,
    many_fields,
    names,
    refreshed,
    run_jobs,
    write,
)

from concept_server.indexing import collection, embedding
from concept_server.indexing.builder import build_segment
from concept_server.indexing.jobs import Stage
from concept_server.search import pipeline
from concept_server.service import Service, TextRequest
from concept_server.service.status import omissions
from concept_server.settings import Settings
from concept_server.store.sources import Source


def test_keywords_answer_before_any_vector_is_built(shop: Path, embedded: list[str]) -> None:
    service = Searcher([shop])
    assert (service.ask(REDIRECTS).results, service.ask(REDIRECTS).complete) == ([], False)
    service.read()
    answer = service.ask("redirects kind:method")
    assert (answer.results[0].name, answer.complete, answer.report.files_read) == ("follow", False, 3)
    assert embedded == []
    assert refreshed(service).ask(REDIRECTS).complete


def test_a_second_run_reads_only_changed_files_and_embeds_only_new_content(
    shop: Path, embedded: list[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    indexed(shop)
    assert len(embedded) == SHOP_DECLARATIONS
    embedded.clear()
    read: list[str] = []

    def recording(root: Path, sources: list[Source]) -> object:
        read.extend(source.path for source in sources)
        return build_segment(root, sources)

    monkeypatch.setattr(collection, "build_segment", recording)
    write(shop, {ARCHIVE: "\n\n" + SHOP[ARCHIVE].replace("zip::add", "tar::add")})
    assert (ARCHIVE, "verify", 10) in contents(indexed(shop))
    assert (read, embedded) == ([ARCHIVE], ["compress"])


@pytest.mark.skipif(
    os.name == "nt", reason="needs the time of a change, where Windows gives that of creation"
)
def test_an_edit_that_keeps_the_size_and_the_time_is_seen(shop: Path) -> None:
    service, before = indexed(shop), (shop / ARCHIVE).stat()
    write(shop, {ARCHIVE: SHOP[ARCHIVE].replace("verify", "decode")})
    os.utime(shop / ARCHIVE, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert names(refreshed(service), "decode")[0] == "decode"


def test_switching_back_moving_and_a_second_worktree_embed_nothing(shop: Path, embedded: list[str]) -> None:
    service = indexed(shop)
    write(shop, {FETCHER: java_class("Fetcher", "onAnotherBranch")})
    assert "follow" not in names(refreshed(service), REDIRECTS)
    embedded.clear()
    write(shop, SHOP)
    (shop / "src/main/java/shop/net").rename(shop / "moved")
    worktree = indexed(shutil.copytree(shop, shop.with_name("worktree")))
    for each in (refreshed(service), worktree):
        answer = each.ask(REDIRECTS)
        assert (answer.results[0].path, answer.complete) == ("moved/Fetcher.java", True)
    assert embedded == []


def test_nested_and_repeated_roots_give_each_file_once(shop: Path) -> None:
    assert len(contents(indexed(shop, shop / "src/main/java/shop/io", shop))) == SHOP_DECLARATIONS


def test_bad_files_are_reported_and_cost_no_other(shop: Path) -> None:
    write(
        shop,
        {
            "Huge.java": " " * 5_000_001,
            "Deep.java": "class A {" * 60,
            "Empty.java": "",
            "Typo.java": "class Typo {\nint x = ;\n}",
        },
    )
    (shop / "Binary.java").write_bytes(bytes(range(256)) * 20)
    service = indexed(shop)
    status = omissions(service)
    assert {path: reason.split(":")[0] for path, reason in status.skipped} == {
        "Binary.java": "binary",
        "Deep.java": "too deep",
        "Huge.java": "too large",
    }
    assert (service.read().files, status.syntax_errors) == (8, [("Typo.java", 2)])
    assert service.ask(REDIRECTS).complete
    assert names(service, REDIRECTS)[0] == "follow"


def test_a_file_that_vanishes_or_changes_while_it_is_indexed(shop: Path) -> None:
    workspace = (service := Searcher([shop])).scopes.workspace
    run_jobs(workspace, Stage.FILES, at_most=1)
    (shop / ARCHIVE).unlink()
    run_jobs(workspace, Stage.FILES)
    write(shop, {FETCHER: java_class("Fetcher", "rewritten")})
    run_jobs(workspace, Stage.ALL)
    assert refreshed(service).ask("rewritten").complete
    assert contents(service) == contents(indexed(shop))


def test_worker_processes_build_the_same_index(
    shop: Path, monkeypatch: pytest.MonkeyPatch, embedded: list[str]
) -> None:
    expected = contents(indexed(shop))
    embedded.clear()
    monkeypatch.setenv("CONCEPT_SEARCH_CACHE", str(shop.with_name("second cache")))
    for name in ("_BYTES_A_JOB", "_MIN_BYTES_FOR_WORKERS", "_MIN_ROWS_FOR_WORKERS"):
        monkeypatch.setattr(collection, name, 1)
    service = indexed(shop, workers=1)
    assert (contents(service), names(service, REDIRECTS)[0], embedded) == (expected, "follow", [])


def test_the_likeliest_answers_are_embedded_first(
    tmp_path: Path, embedded: list[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(embedding, "_ROWS_A_JOB", 1)
    classes = {
        "A.java": "// Generated by a tool\nclass Tool {}",
        "B.java": "class Main {}",
        "C.java": "class Later {}",
        "D.java": "class Opened {}",
        "E.java": "class Wanted {}",
        "F.java": "class OpenedMeanwhile {}",
    }
    root = write(tmp_path.resolve(), classes)
    service = Searcher([root])
    service.read()
    service.scopes.workspace.open_files = frozenset([root / "D.java", root.parent / "Elsewhere.java"])
    service.scopes.workspace.hurry(snapshot := service.scopes.snapshot(), snapshot.rows_in(root / "E.java"))
    while "Main" not in embedded:
        run_jobs(service.scopes.workspace, Stage.ALL, at_most=1)
    service.open(root / "F.java", classes["F.java"])
    service.index()
    assert embedded == ["Wanted", "Opened", "Main", "OpenedMeanwhile", "Later", "Tool"]


def test_unsaved_text_stays_in_its_window_and_off_the_disk(shop: Path, cache: Path) -> None:
    def stored() -> dict[Path, bytes]:
        return {file: file.read_bytes() for file in cache.rglob("*") if file.is_file()}

    service = indexed(shop)
    before = stored()
    service.edit(shop / FETCHER, java_class("Fetcher", "brewCoffee"))
    service.edit(shop / "New.java", java_class("New", "pourTea"))
    assert (names(service, "brew coffee")[0], names(service, "pour tea")[0]) == ("brewCoffee", "pourTea")
    assert "follow" not in names(refreshed(service), REDIRECTS)
    assert "brewCoffee" not in names(indexed(shop), "brew coffee")
    assert stored() == before


def test_unsaved_text_of_files_outside_the_index_is_not_searched(shop: Path) -> None:
    service = indexed(write(shop, {"old/Old.java": "class Old {}"}), exclude=("old",))
    for file in (shop / "old/Old.java", shop.parent / "Outside.java"):
        service.edit(file, java_class("Cafe", "brewCoffee"))
    assert len(contents(service)) == SHOP_DECLARATIONS


def test_taking_a_snapshot_and_searching_it_change_nothing(
    shop: Path, cache: Path, embedded: list[str]
) -> None:
    service = Searcher([shop], Settings(libraries=(str(jar(shop.with_name("tools.jar"), TOOLS)),)))
    service.read()
    service.edit(shop / FETCHER, java_class("Fetcher", "brewCoffee"))
    before = sorted(cache.rglob("*"))
    found = pipeline.search(TextRequest.of("files and directories"), service.scopes.snapshot(), service.model)
    assert found.results and len(found.rows_to_embed)
    service.read()  # would also do whatever the search had queued
    assert (embedded, sorted(cache.rglob("*"))) == ([], before)


def test_steady_queries_do_not_keep_the_workers_from_starting(tmp_path: Path) -> None:
    service = Service([write(tmp_path, many_fields(14, 50))])
    service.read()
    workspace, snapshot = service.scopes.workspace, service.scopes.snapshot()
    workspace.wanted = Stage.ALL
    workspace.hurry(snapshot, np.arange(3))
    assert workspace.next_job(Stage.FILES, has_workers=True).needs_worker


def test_a_large_segment_that_was_replaced_is_freed_by_the_next_query(tmp_path: Path) -> None:
    files = many_fields(11, 1000)
    service = Searcher([write(tmp_path, files)])
    service.read()
    service.ask("callers:B1.f1")
    old = [weakref.ref(view.segment) for view in service.scopes.snapshot().views]
    gc.disable()
    try:
        for path in list(files)[1:]:
            (tmp_path / path).unlink()
        (tmp_path / next(iter(files))).write_text(java_class("B0", "brew"))
        refreshed(service).ask("brew")
        assert old and not any(segment() for segment in old)
    finally:
        gc.enable()
