import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from workspaces import (
    REDIRECTS,
    Searcher,
    indexed,
    refreshed,
    run,
    write,
)

from concept_model.errors import UserError
from concept_server.store import upkeep
from concept_server.store.cache import cache_folder, workspace_folder
from concept_server.store.vector_store import VectorStore


def age(folder: Path, days: float) -> Path:
    then = time.time() - days * 24 * 3600
    for path in [folder, *folder.rglob("*")]:
        os.utime(path, (then, then))
    return folder


def size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


@pytest.mark.skipif(sys.platform == "win32", reason="needs permission bits")
def test_only_the_owner_can_read_it(shop: Path, cache: Path) -> None:
    indexed(shop)
    assert size(cache)
    assert [path for path in [cache, *cache.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_nothing_is_written_in_the_workspace(shop: Path) -> None:
    before = sorted(shop.rglob("*"))
    indexed(shop)
    assert sorted(shop.rglob("*")) == before


def test_many_edits_leave_few_files(shop: Path) -> None:
    service = indexed(shop)
    for number in range(30):
        write(shop, {f"C{number % 20}.java": f"class C{number} {{}}"})
        refreshed(service)
    assert len(list(workspace_folder(shop).iterdir())) < 12


def test_the_index_of_a_vanished_workspace_is_dropped(shop: Path) -> None:
    gone, kept = (shutil.copytree(shop, shop.with_name(name)) for name in ("gone", "kept"))
    indexed(gone, kept)
    assert workspace_folder(gone).exists()
    shutil.rmtree(gone)
    indexed(shop)
    assert [workspace_folder(root).exists() for root in (gone, kept, shop)] == [False, True, True]


def test_leftovers_are_dropped_once_nobody_can_be_using_them(shop: Path, cache: Path) -> None:
    indexed(shop)
    home = workspace_folder(shop)
    write(home, {"old.partial": "", "new.partial": ""})
    write(home.parent, {"old/a.segment": "", "new/a.partial": ""})
    write(cache, {"index-v98/a": "", "index-v99/a": ""})
    old = [age(path, 30) for path in (home / "old.partial", home.parent / "old", cache / "index-v98")]
    indexed(write(shop, {"New.java": "class New {}"}))
    assert not any(path.exists() for path in old)
    assert all(path.exists() for path in (home / "new.partial", home.parent / "new", cache / "index-v99"))


def test_over_its_size_the_least_recently_used_goes_first(
    shop: Path, cache: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    roots = [shutil.copytree(shop, shop.with_name(name)) for name in ("reopened", "unused", "recent")]
    indexed(*roots)
    for root, days in zip(roots, (3, 2, 1), strict=True):
        age(write(workspace_folder(root), {"ballast": "x" * 400_000}), days)
    indexed(roots[0])
    monkeypatch.setenv("CONCEPT_SEARCH_CACHE_MB", "1")
    indexed(shop)
    assert [workspace_folder(root).exists() for root in roots] == [True, False, True]
    assert size(cache) <= 1_000_000


@pytest.mark.parametrize("megabytes", ["1", "0"])
def test_over_its_size_only_the_vectors_in_use_are_kept(
    shop: Path, cache: Path, embedded: list[str], monkeypatch: pytest.MonkeyPatch, megabytes: str
) -> None:
    store = VectorStore(indexed(shop).bundle.fingerprint)
    store.put(dict.fromkeys(range(2000), b"x" * 1000))
    write(cache_folder(), {"vectors/of-another-model.sqlite": "x" * 1_000_000})
    monkeypatch.setenv("CONCEPT_SEARCH_CACHE_MB", megabytes)
    indexed(write(shop, {"New.java": "class New {}"}))
    assert size(cache) <= 1_000_000
    embedded.clear()
    assert indexed(shop).ask(REDIRECTS).complete
    assert embedded == []


def test_a_bad_size_is_explained(shop: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CONCEPT_SEARCH_CACHE_MB", "2GB")
    with pytest.raises(UserError, match="CONCEPT_SEARCH_CACHE_MB"):
        Searcher([shop])


def test_clear_removes_every_index_and_nothing_else(shop: Path, cache: Path) -> None:
    indexed(shop)
    write(cache, {"index-v0/old": "", "index-videos/mine": "", "notes.txt": ""})
    done = run("clear")
    assert (done.returncode, str(cache) in done.stderr) == (0, True)
    assert {path.name for path in cache.iterdir()} == {"index-videos", "notes.txt"}


def test_clearing_a_missing_cache_is_no_error() -> None:
    assert upkeep.clear_cache()[1] == 0
