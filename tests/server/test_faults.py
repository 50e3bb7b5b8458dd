"""Each fault must heal by itself, keep what work it can, and never give a wrong result."""

import errno
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from multiprocessing.context import SpawnProcess
from pathlib import Path

import msgspec
import numpy as np
import psutil
import pytest
from workspaces import (
    ARCHIVE,
    COMMAND,
    REDIRECTS,
    SHOP,
    SHOP_DECLARATIONS,
    TIMEOUT,
    Searcher,
    contents,
    indexed,
    java_class,
    many_fields,
    refreshed,
    run,
    wait_until,
    workers_of,
    write,
)

from concept_model.bundle import BUNDLED, Bundle
from concept_model.errors import UserError
from concept_model.vectors import cosines
from concept_server.store import cache as cache_module
from concept_server.store import stored_index
from concept_server.workbench import in_workers

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork or resource limits")


def vectors(service: Searcher) -> dict[int, np.ndarray]:
    pairs = ((part, row) for part in service.scopes.workspace.views for row in part.live_rows.nonzero()[0])
    return {part.segment.rows["key"][row]: part.vectors.text[row] for part, row in pairs}


def assert_same(service: Searcher, healthy: Searcher) -> None:
    assert contents(service) == contents(healthy)
    expected = vectors(healthy)
    for key, vector in vectors(service).items():
        assert cosines(vector[None], expected[key])[0] > 0.95
    answer = service.ask(REDIRECTS)
    assert (answer.results[0].name, answer.complete) == ("follow", True)


# Indexes again and again, each time in a copy of one cache, and is killed one write later than before.
KILLED_AT_EACH_WRITE = """
import itertools, os, shutil, signal, sqlite3, sys
from multiprocessing.context import SpawnProcess
from pathlib import Path
from concept_server.indexing import collection, embedding
from concept_server.service import Service
from concept_server.store import stored_index

collection._BYTES_A_JOB = stored_index._MIN_ROWS_FOR_VECTOR_FILE = stored_index._MAX_SMALL_SEGMENTS = 1
embedding._ROWS_A_JOB = 1
root, start, out = map(Path, sys.argv[1:])
Service([root]).model
for moment in itertools.count():
    os.environ["CONCEPT_SEARCH_CACHE"] = str(shutil.copytree(start, out / str(moment)))
    if os.fork() == 0:
        writes = itertools.count()
        def write(happens):
            if happens and next(writes) == moment:
                os.kill(os.getpid(), signal.SIGKILL)
        def connect(*args, plain=sqlite3.connect, **options):
            database = plain(*args, **options)
            database.set_trace_callback(lambda sql: write(sql == "COMMIT"))
            return database
        sqlite3.connect = connect
        sys.addaudithook(lambda event, args: write(
            event in ("os.rename", "os.remove") or event == "open" and str(args[0]).endswith(".partial")
        ))
        Service([root]).index()
        os._exit(0)
    if not os.WIFSIGNALED(status := os.wait()[1]):
        sys.exit(os.waitstatus_to_exitcode(status))
"""


@posix_only
def test_a_kill_at_any_write(
    shop: Path, cache: Path, embedded: list[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    indexed(write(shop, dict.fromkeys(SHOP, java_class("Outdated", "giveUpAfterRedirects"))))
    write(shop, SHOP)
    killed = shop.with_name("killed")
    subprocess.run(
        [sys.executable, "-c", KILLED_AT_EACH_WRITE, shop, cache, killed], check=True, timeout=TIMEOUT
    )
    healthy = indexed(shop)
    work_left = []
    for left_behind in sorted(killed.iterdir(), key=lambda path: int(path.name)):
        monkeypatch.setenv("CONCEPT_SEARCH_CACHE", str(left_behind))
        embedded.clear()
        assert_same(indexed(shop), healthy)
        work_left.append(len(embedded))
    assert work_left == sorted(work_left, reverse=True)
    assert {SHOP_DECLARATIONS, 0} < set(work_left)


def scrambled(data: bytes) -> bytes:
    """Keeps the start, so that the file still opens."""
    rng = random.Random(0)
    return data[:200] + bytes(byte ^ (rng.random() < 0.02) for byte in data[200:])


DAMAGE: dict[str, Callable[[bytes], bytes]] = {
    "emptied": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "scrambled": scrambled,
    "renamed column": lambda data: data.replace(b"record BLOB", b"recor_ BLOB").replace(b".npy", b".npz"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("pattern", ["*.segment", "*.vectors", "*.sqlite", "*"])
def test_a_damaged_cache(
    shop: Path,
    cache: Path,
    embedded: list[str],
    monkeypatch: pytest.MonkeyPatch,
    pattern: str,
    damage: Callable[[bytes], bytes],
) -> None:
    if pattern != "*.sqlite":
        monkeypatch.setattr(stored_index, "_MIN_ROWS_FOR_VECTOR_FILE", 1)
    healthy = indexed(shop)
    files = [file for file in cache.rglob(pattern) if file.is_file()]
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    embedded.clear()
    assert_same(indexed(shop), healthy)
    if pattern in ("*.segment", "*.vectors"):
        assert embedded == []
    embedded.clear()
    assert_same(indexed(shop), healthy)
    assert embedded == []


def test_a_cache_that_is_deleted_while_in_use(shop: Path, cache: Path) -> None:
    service = indexed(shop)
    shutil.rmtree(cache)
    write(shop, {"Cafe.java": java_class("Cafe", "brewCoffee")})
    assert_same(refreshed(service), indexed(shop))


def test_a_cache_that_cannot_be_made(shop: Path, cache: Path, caplog: pytest.LogCaptureFixture) -> None:
    cache.write_text("a file, where the folder should be")
    service = indexed(shop)
    assert ["cannot write to the cache" in message for message in caplog.messages] == [True]
    cache.unlink()
    assert_same(service, indexed(shop))


def test_a_read_only_cache_is_still_read(
    shop: Path, embedded: list[str], monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture
) -> None:
    def refuse(*_: object, **__: object) -> None:
        raise OSError(errno.EROFS, "Read-only file system")

    indexed(shop)
    embedded.clear()
    write(shop, {ARCHIVE: java_class("Archive", "brewCoffee")})
    connect = sqlite3.connect
    with monkeypatch.context() as patch:  # permissions would not stop root
        patch.setattr(sqlite3, "connect", lambda path, **_: connect(f"{path.as_uri()}?mode=ro", uri=True))
        for name in ("touch", "replace", "unlink"):
            patch.setattr(Path, name, refuse)
        service = indexed(shop)
    assert embedded == ["Archive", "brewCoffee"]
    assert "cannot write to the cache" in caplog.text
    assert_same(service, indexed(shop))


@posix_only
def test_a_full_disk(shop: Path, cache: Path) -> None:
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    done = run("search", REDIRECTS, shop, "-n", 1, before=full)
    assert (done.returncode, done.stderr.count("cannot write to the cache")) == (0, 1)
    assert "Fetcher.follow" in done.stdout
    assert not list(cache.rglob("*.partial"))
    assert len(contents(indexed(shop))) == SHOP_DECLARATIONS


def test_another_model_gets_its_own_vectors(
    shop: Path, embedded: list[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(stored_index, "_MIN_ROWS_FOR_VECTOR_FILE", 1)
    manifest = Bundle.open().manifest
    encoder = msgspec.structs.replace(manifest.encoder, max_declaration_tokens=8)
    other = shutil.copytree(BUNDLED, shop.with_name("model"))
    Bundle.seal(other, msgspec.structs.replace(manifest, encoder=encoder))
    first = indexed(shop)
    indexed(shop, model=str(other))
    assert_same(indexed(shop), first)
    assert len(embedded) == 2 * SHOP_DECLARATIONS


def test_another_index_format_is_not_read(
    shop: Path, embedded: list[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    first = indexed(shop)
    monkeypatch.setattr(cache_module, "FORMAT", cache_module.FORMAT + 1)
    assert_same(indexed(shop), first)
    assert len(embedded) == 2 * SHOP_DECLARATIONS


def test_a_crashed_worker_loses_no_job(shop: Path) -> None:
    write(shop, many_fields(14, 50))
    with subprocess.Popen(
        [*COMMAND, "index", shop, "--workers", "1"], stderr=subprocess.PIPE, text=True
    ) as command:
        wait_until(lambda: workers_of(command.pid))
        workers_of(command.pid)[0].kill()
        assert "indexed 727 declarations in 17 files" in command.communicate(timeout=TIMEOUT)[1]


def test_a_worker_that_dies_as_it_starts_loses_no_job(monkeypatch: pytest.MonkeyPatch) -> None:
    def die_once(_: object) -> None:
        monkeypatch.undo()
        raise BrokenPipeError

    monkeypatch.setattr(SpawnProcess, "start", die_once)
    assert sorted(in_workers(abs, [-1, -2], 1)) == [(-2, 2), (-1, 1)]


def test_workers_that_keep_dying_end_in_a_message() -> None:
    with pytest.raises(UserError, match="keep dying"):
        list(in_workers(os._exit, [1], 1))


def priority(_: object) -> int:
    return psutil.Process().nice()


def test_workers_run_at_low_priority() -> None:
    low = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else min(priority(0) + 10, 19)
    assert list(in_workers(priority, [0], 1)) == [(0, low)]


def test_ctrl_c_keeps_the_work_done(shop: Path, embedded: list[str]) -> None:
    after_the_first_batch = f"""
import signal
from concept_server.indexing import embedding
from concept_server.store import vector_store
embedding._ROWS_A_JOB = 1
put = vector_store.VectorStore.put
vector_store.VectorStore.put = lambda *args: (put(*args), signal.raise_signal({signal.SIGINT.value}))
signal.signal(signal.SIGINT, signal.default_int_handler)
"""
    done = run("index", shop, before=after_the_first_batch)
    assert (done.returncode, "interrupted" in done.stderr) == (130, True)
    indexed(shop)
    assert 0 < len(embedded) < SHOP_DECLARATIONS
