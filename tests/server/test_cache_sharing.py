"""The cache keeps what others need, forgets what was deleted, and takes no passing trouble for damage."""

import errno
import sqlite3
from pathlib import Path

import pytest
from workspaces import ARCHIVE, REDIRECTS, SHOP, contents, indexed, many_fields, names, refreshed, run, write

from concept_server.indexing import collection
from concept_server.store.cache import cache_folder, workspace_folder
from concept_server.store.segment import Segment
from concept_server.store.texts import unpack
from concept_server.store.vector_store import VectorStore

SECRET = 'class Keys { /** Opens xyzzyvault. */ String key = "hunter plughsecret token"; }'


@pytest.fixture
def read(monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """The paths that this process parses into segments."""
    seen: list[str] = []
    build = collection.build_segment

    def recording(origin, sources):
        seen.extend(source.path for source in sources)
        return build(origin, sources)

    monkeypatch.setattr(collection, "build_segment", recording)
    return seen


def stored(cache: Path) -> bytes:
    """Every file, and the source texts that segments hold in packed form."""
    found = [file.read_bytes() for file in cache.rglob("*") if file.is_file()]
    for file in cache_folder().rglob("*.segment"):
        with file.open("rb") as opened:
            segment = Segment.read(opened, file.stem)
        assert len(segment.texts) == sum(each.text_bytes for each in segment.files)
        found += [unpack(segment.packed_text(number)) for number in range(len(segment.files))]
    return b"".join(found)


def test_other_excludes_delete_nothing_that_an_editor_needs(shop: Path, read: list[str]) -> None:
    editor = indexed(shop)
    everything = contents(editor)
    read.clear()
    for exclude in ("net", "io", "src", "net"):
        narrow = refreshed(indexed(shop, exclude=(exclude,)))
        assert contents(narrow) == [each for each in everything if exclude not in each[0].split("/")]
        assert contents(refreshed(editor)) == contents(indexed(shop)) == everything
    assert read == []


@pytest.mark.parametrize("change", ["deleted", "emptied", "deleted with all others"])
@pytest.mark.parametrize("earlier", [[], ["--no-ignore"], ["src"]], ids=["same", "wider", "inner folder"])
def test_index_leaves_no_earlier_text(shop: Path, cache: Path, change: str, earlier: list[str]) -> None:
    write(
        shop,
        many_fields(4, 10) | {"src/Keys.java": SECRET, ".gitignore": "Keys*" * ("--no-ignore" in earlier)},
    )
    run("index", *earlier, cwd=shop)
    write(cache / "index-v2/workspaces/old", {"root": str(shop), "a.segment": SECRET})
    assert stored(cache_folder()).count(b"plughsecret") >= 2
    if change == "emptied":
        write(shop, {"src/Keys.java": "class Keys {}"})
    else:
        for file in shop.rglob("Keys.java" if change == "deleted" else "*.java"):
            file.unlink()
    run("index", shop)
    assert [word for word in (b"plughsecret", b"xyzzyvault") if word in stored(cache)] == []


def test_a_running_editor_follows_a_rewritten_segment(shop: Path, cache: Path, read: list[str]) -> None:
    editor = indexed(write(shop, many_fields(4, 10) | {"Keys.java": SECRET}))
    run("index", write(shop, {"Keys.java": "class Keys {}"}))
    read.clear()
    assert contents(refreshed(editor)) == contents(indexed(shop))
    assert (read, b"plughsecret" in stored(cache)) == ([], False)


def test_a_passing_read_error_is_not_remembered(shop: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    opened = Path.open

    def locked(path: Path, *arguments, **options):
        if path == shop / ARCHIVE:
            raise OSError(errno.EACCES, "used by another process")
        return opened(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", locked)
        service = indexed(shop)
        assert "compress" not in names(refreshed(service), "compress")
    assert names(indexed(shop), "compress")[0] == names(refreshed(service), "compress")[0] == "compress"


@pytest.mark.parametrize("error", [MemoryError(), OSError(errno.EMFILE, "Too many open files")], ids=repr)
def test_a_lack_of_resources_is_no_damage(shop: Path, error: Exception, monkeypatch) -> None:
    def refuse(*_, **__):
        raise error

    indexed(shop)
    before = set(workspace_folder(shop).iterdir())
    monkeypatch.setattr(Segment, "read", refuse)
    monkeypatch.setattr(Segment, "read_files", refuse)
    if isinstance(error, MemoryError):
        with pytest.raises(MemoryError):
            indexed(shop)
    else:
        assert names(indexed(shop), REDIRECTS)[0] == "follow"
    assert before <= set(workspace_folder(shop).iterdir())


@pytest.mark.parametrize("name", ["SQLITE_PROTOCOL", "SQLITE_INTERRUPT", "SQLITE_ERROR", "SQLITE_NOLFS"])
def test_only_damage_removes_the_vectors(shop: Path, embedded: list[str], name: str, monkeypatch) -> None:
    store = VectorStore(indexed(shop).bundle.fingerprint)
    connect = sqlite3.connect

    def failing(path, **options):
        if path == store.path:
            error = sqlite3.OperationalError("passing")
            error.sqlite_errorname = name
            raise error
        return connect(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", failing)
        assert store.get([1]) == {}
    embedded.clear()
    indexed(write(shop.with_name("copy"), SHOP))
    assert embedded == []
