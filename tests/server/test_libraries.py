"""Libraries through the service and the command line."""

import os
import zipfile
from pathlib import Path

import pytest
from archives import DELETE, DISK, JDK, TOOLS, depend_on, jar, publish
from hypothesis import given
from hypothesis import strategies as st
from workspaces import REDIRECTS, Searcher, indexed, names, refreshed, run, run_jobs, run_json, write

from concept_model.java.declarations import parse_file
from concept_model.source import SourceError
from concept_server.files import archive
from concept_server.indexing.jobs import Stage
from concept_server.indexing.traits import hidden_from_users, library_file_traits
from concept_server.service.status import omissions
from concept_server.settings import Settings
from concept_server.store import upkeep
from concept_server.store.traits import Trait


@pytest.fixture
def tools(tmp_path: Path) -> Path:
    return jar(tmp_path.resolve() / "tools-1.0-sources.jar", TOOLS)


def test_a_result_names_its_library_and_is_a_read_only_file(shop: Path, tools: Path, cache: Path) -> None:
    best = run_json("search", DELETE, shop, "--library", tools.name, cwd=tools.parent)["results"][0]
    assert (best["name"], best["library"]) == ("removeTree", "tools-1.0")
    copy = shop / best["path"]
    assert copy.is_relative_to(cache) and not copy.stat().st_mode & 0o222
    assert "void removeTree" in copy.read_text().splitlines()[best["line"] - 1]
    assert run_json("search", REDIRECTS, shop, "--library", tools)["results"][0]["library"] is None
    assert "Disk.removeTree  tools-1.0" in run("search", DELETE, shop, "--library", tools).stdout


def test_a_message_from_private_code_is_found(shop: Path, tools: Path) -> None:
    assert names(indexed(shop, libraries=(str(tools),)), "Unable to unlink /tmp/x")[0] == "unlink"


def test_each_scope_searches_its_own(shop: Path, home: Path, tmp_path: Path) -> None:
    publish(home, "tools", TOOLS)
    depend_on(shop, "tools")
    service = indexed(
        shop, libraries=(str(jar(tmp_path / "given.jar", {"Given.java": "public class Given {}"})),)
    )
    service.index("all")

    def origins(scope: str) -> set[str]:
        return {
            result.origin.library for result in service.ask(f"{scope} given lines disk fetcher", 100).results
        }

    assert origins("") == {"", "given"}
    assert origins("scope:workspace") == {""}
    assert origins("scope:libraries") == {"given", "org.acme:tools:1.0", "JDK 99"}
    assert origins("scope:all") == {"", "given", "org.acme:tools:1.0", "JDK 99"}


def test_dependencies_are_indexed_only_when_asked_for_and_change_no_other_answer(
    shop: Path, home: Path, cache: Path
) -> None:
    publish(home, "tools", TOOLS)
    depend_on(shop, "tools", "sourceless")
    before, status = run_json("search", "zip a directory", shop), run_json("status", shop)
    assert not list(cache.glob("*/libraries"))
    assert [library["name"] for library in status["libraries"]] == ["JDK 99", "org.acme:tools:1.0"]
    (missing,) = status["withoutSources"]
    assert missing["name"] == "org.acme:sourceless:1.0" and "dependency:resolve" in missing["command"]
    assert f"{missing['command']}\n  org.acme:sourceless:1.0" in run("status", shop, "--all").stdout

    done = run("search", f"scope:libraries {DELETE}", shop, "-n", 1)
    assert done.stdout.startswith("Disk.removeTree  org.acme:tools:1.0") and missing["command"] in done.stderr
    assert run_json("search", "zip a directory", shop) == before


def test_a_library_is_indexed_once_for_all_workspaces(
    shop: Path, tools: Path, tmp_path: Path, embedded
) -> None:
    indexed(shop, libraries=(str(tools),))
    embedded.clear()
    other = Searcher([write(tmp_path / "other", {})], Settings(libraries=(str(tools),)))
    assert (other.read().state, embedded) == ("ready", [])
    assert names(other, DELETE)[0] == "removeTree"


def test_the_public_api_is_embedded_and_ranked_first(tmp_path: Path, embedded: list[str]) -> None:
    service = Searcher([], Settings(libraries=(str(jar(tmp_path / "all.zip", TOOLS | JDK)),)))
    service.read()
    run_jobs(service.scopes.given, Stage.API)
    assert sorted(embedded) == ["Disk", "Lines", "removeTree", "sortLines"]
    found = refreshed(service).ask("kind:method sort the lines of a text").results
    assert [result.path for result in found[:2]] == list(JDK)[1:]


def test_what_counts_as_public_api() -> None:
    code = """public class A { protected int a; int b; private static class B { public void c() {} }
        public interface C { void d(); private void e() {} } public enum D { F } public record E(int g) {}
        public void h() { new Object() { public void i() {} }; } } class G { public void j() {} }"""
    declarations = parse_file(code).declarations
    hidden = [
        d.name
        for d, is_hidden in zip(declarations, hidden_from_users(declarations), strict=True)
        if is_hidden
    ]
    assert hidden == ["b", "B", "c", "e", "i", "G", "j"]
    assert library_file_traits("org/acme/test/MockTest.java", "org.acme.test", False) == 0
    assert library_file_traits("src/test/java/org/A.java", "org", False) == Trait.TEST | Trait.INTERNAL


def test_a_rebuilt_archive_or_a_spoilt_copy_is_followed(shop: Path, tools: Path) -> None:
    service = indexed(shop, libraries=(str(tools),))
    copy = service.ask(DELETE).results[0].file
    copy.chmod(0o600)
    copy.write_text("spoilt")
    assert service.ask(DELETE).results[0].file.read_text() == TOOLS[DISK]
    jar(tools, {DISK: "\n\n" + TOOLS[DISK].replace("removeTree", "wipeTree")})
    best = refreshed(service).ask(DELETE).results[0]
    assert "void wipeTree" in best.file.read_text().splitlines()[best.name_start.line]
    assert "removeTree" not in names(service, DELETE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_entries_may_be_saved_in_any_way(shop: Path, tmp_path: Path, encoding: str) -> None:
    text = TOOLS[DISK].replace("Deletes", "Détruit, or deletes").replace("\n", "\r\n")
    service = indexed(shop, libraries=(str(jar(tmp_path / "a.jar", {DISK: text.encode(encoding)})),))
    best = service.ask(DELETE).results[0]
    assert (best.name, best.name_start.line, best.summary[:7]) == ("removeTree", 4, "Détruit")


def test_bad_entries_are_skipped_with_a_reason_and_nothing_is_written_outside(
    shop: Path, tmp_path: Path
) -> None:
    escaping = [
        "../../../../../Out.java",
        f"{tmp_path.as_posix()}/Out.java",
        "a\\..\\..\\Out.java",
        "C:/Out.java",
        "a/.. /Out.java",
    ]
    files = TOOLS | dict.fromkeys(escaping, "public class Out {}")
    bad = jar(
        tmp_path / "bad.jar", files | {"Huge.java": " " * 6_000_000, "x" * 300 + ".java": "class Out {}"}
    )
    with zipfile.ZipFile(bad, "a") as more:
        more.writestr("Bomb.java", "class Out {}", zipfile.ZIP_BZIP2)
        more.writestr("Flipped.java", "class Original {}")
    bad.write_bytes(bad.read_bytes().replace(b"class Original", b"class Out     "))

    service = indexed(shop, libraries=(str(bad),))
    assert "Out" not in names(service, "Out") and names(service, DELETE)[0] == "removeTree"
    reasons = {path.partition("!/")[2]: reason for path, reason in omissions(service).skipped}
    assert all("leaves the archive" in reasons.pop(name.replace(os.sep, "/")) for name in escaping)
    assert sorted(reason.partition(":")[0] for reason in reasons.values()) == [
        "damaged entry",
        "no file can have its name",
        "packed by a method that jars do not use",
        "too large",
    ]
    assert not list(tmp_path.parent.rglob("Out.java"))


def test_a_bad_archive_is_skipped_and_the_rest_is_searched(shop: Path, tools: Path, tmp_path: Path) -> None:
    (cut := tmp_path / "cut.jar").write_bytes(tools.read_bytes()[:100])
    binary = jar(tmp_path / "binary.jar", {"A.class": b"\xca\xfe"})
    done = run("search", DELETE, shop, "--library", cut, "--library", binary, "--library", tools)
    assert (done.returncode, done.stdout.split()[0]) == (0, "Disk.removeTree")
    assert "cut.jar (damaged" in done.stderr and "binary.jar (holds no Java or Kotlin sources" in done.stderr
    absent = run("search", DELETE, shop, "--library", "absent.jar")
    assert (absent.returncode, absent.stderr) == (2, "concept-search: absent.jar: no such file\n")


def test_an_archive_past_the_limit_is_refused_unread(tools: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(archive, "MAX_SOURCE_BYTES", 100)
    with pytest.raises(SourceError, match="too large"):
        archive.list_sources(tools)


@given(st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=6))
def test_any_damage_gives_the_true_text_or_a_reason(tmp_path_factory, damage) -> None:
    file = jar(tmp_path_factory.mktemp("damage") / "a.jar", TOOLS)
    data = bytearray(file.read_bytes())
    for place, value in damage:
        data[int(place * len(data))] = value
    file.write_bytes(data)
    try:
        texts = [archive.read_entry(file, name) for name in archive.list_sources(file)]
    except SourceError as error:
        assert str(error)
    else:
        assert texts == [TOOLS[DISK].encode()]


def test_a_vanished_archive_leaves_the_cache(shop: Path, tools: Path) -> None:
    copy = indexed(shop, libraries=(str(tools),)).ask(DELETE).results[0].file
    upkeep.drop_leftovers()
    assert copy.exists()
    os.remove(tools)
    upkeep.drop_leftovers()
    assert not copy.exists()


def test_copies_are_not_indexed_when_the_cache_is_in_the_workspace(
    shop: Path, tools: Path, monkeypatch
) -> None:
    monkeypatch.setenv("CONCEPT_SEARCH_CACHE", str(shop / "cache"))
    service = indexed(shop, libraries=(str(tools),))
    assert service.ask(DELETE).results[0].file.is_relative_to(shop)
    assert names(refreshed(service), DELETE).count("removeTree") == 1


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: data[:80] + b"\0\0" + data[82:]])
def test_files_come_back_with_their_archive(shop: Path, tools: Path, damage) -> None:
    whole, settings = tools.read_bytes(), Settings(libraries=(str(tools),))
    libraries = Searcher([shop], settings).scopes.given
    run_jobs(libraries, Stage.FILES, at_most=1)  # listed, and not yet read
    tools.write_bytes(damage(whole))
    run_jobs(libraries, Stage.FILES)
    tools.write_bytes(whole)
    assert names(refreshed(Searcher([shop], settings)), DELETE)[0] == "removeTree"


@pytest.mark.parametrize(
    ("module", "internal"),
    [
        (b"module m { exports org.acme.io /* api */; }", False),
        ("module m {\rexports org.acme.io;\r}".encode("utf-16"), False),
        (b"module m { /*\nexports org.acme.io;\n*/ }", True),
        (b"module m {" + b"\n" * 1_000_000 + b"}", True),
    ],
    ids=["one line", "utf-16", "comment", "blank lines"],
)
def test_a_module_says_what_is_exported(tmp_path: Path, module: bytes, internal: bool) -> None:
    stamps = archive.list_sources(jar(tmp_path / "a.jar", TOOLS | {"module-info.java": module}))
    assert stamps[DISK].internal == internal


def test_two_servers_that_read_one_library_at_once_keep_one_copy(tools: Path, cache: Path) -> None:
    both = [Searcher([], Settings(libraries=(str(tools),))).scopes.given for _ in range(2)]
    for at_most in (1, 9):
        for each in both:
            run_jobs(each, Stage.FILES, at_most)
    assert len(list(cache.rglob("*.segment"))) == 2
    for each in both:
        each.notice_change()
        run_jobs(each, Stage.FILES)
    assert len(list(cache.rglob("*.segment"))) == 1


def test_a_path_filter_takes_an_artifact_or_a_package(shop: Path, tools: Path) -> None:
    service = indexed(shop, libraries=(str(tools),))
    for chosen, library in ("tools-1.0", "tools-1.0"), ("org.acme.io", "tools-1.0"), ("shop.io", ""):
        assert {r.origin.library for r in service.ask(f"path:{chosen} files").results} == {library}
