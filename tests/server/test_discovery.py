import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from workspaces import indexed, names, run, write

from concept_server.files.discovery import scan
from concept_server.files.skipped import left_out
from concept_server.settings import Settings

NOBODY = 65534
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes or permission bits")


def found(root: Path, **settings: object) -> set[str]:
    return set(scan(root, Settings(**settings)).files)


def reasons(root: Path, **settings: object) -> dict[str, str]:
    return dict(left_out(scan(root, Settings(**settings)), Settings(**settings)))


def touch(root: Path, *paths: str) -> Path:
    return write(root, dict.fromkeys(paths, ""))


def test_only_java_files_are_found(tmp_path: Path) -> None:
    touch(
        tmp_path, "A.java", "größe/名 前.java", "A.class", "A.java.bak", "folder.java/B.java", ".idea/C.java"
    )
    assert found(tmp_path) == {"A.java", "größe/名 前.java", "folder.java/B.java"}
    assert reasons(tmp_path) == {".idea": "hidden"}


@pytest.mark.parametrize("name", [".hidden", "build"])
def test_the_root_itself_is_never_skipped(tmp_path: Path, name: str) -> None:
    touch(tmp_path, "pom.xml", f"{name}/A.java")
    assert found(tmp_path / name) == {"A.java"}


@pytest.mark.parametrize("marker", [".git/HEAD", "README"], ids=["repository", "plain folder"])
def test_ignore_files_are_honoured_unless_switched_off(tmp_path: Path, marker: str) -> None:
    touch(tmp_path, marker, "A.java", "gen/B.java", "sub/OldC.java", "sub/OldKept.java")
    write(tmp_path, {".gitignore": "gen/\n", "sub/.gitignore": "Old*\n!OldKept.java\n"})
    assert found(tmp_path) == {"A.java", "sub/OldKept.java"}
    assert reasons(tmp_path) == dict.fromkeys(["gen", "sub/OldC.java"], "ignored by .gitignore")
    assert len(found(tmp_path, use_ignore_files=False)) == 4


@pytest.mark.parametrize(
    "rules",
    [b"*\n!*/\n!A.java\n", b"gen/\r\n", b"\xef\xbb\xbfgen/\n", b"[z-a]\n{\ngen/\n", b"gen/\n# caf\xe9\n"],
    ids=["allow list", "CRLF", "BOM", "bad patterns", "Latin-1"],
)
def test_ignore_files_as_people_write_them(tmp_path: Path, rules: bytes) -> None:
    touch(tmp_path, "src/A.java", "gen/B.java")
    (tmp_path / ".gitignore").write_bytes(rules)
    assert found(tmp_path) == {"src/A.java"}


def test_ignore_files_above_the_root_count_only_within_its_repository(tmp_path: Path) -> None:
    touch(tmp_path, "repo/module/A.java", "repo/module/B.java")
    write(tmp_path, {".gitignore": "A.java", "repo/.gitignore": "B.java", "repo/.git/HEAD": ""})
    assert found(tmp_path / "repo/module") == {"A.java"}


def test_excludes(tmp_path: Path) -> None:
    touch(tmp_path, "A.java", "ADto.java", "old/B.java", "sub/old/C.java")
    exclude = ("/old", "*Dto.java", " ")
    assert found(tmp_path, exclude=exclude) == {"A.java", "sub/old/C.java"}
    assert reasons(tmp_path, exclude=exclude) == {"ADto.java": "excluded", "old": "excluded"}


@pytest.mark.parametrize("pattern", ["[z-a]", "[ab", "{", "!A.java", "../other"])
def test_a_pattern_that_cannot_work_is_refused(tmp_path: Path, pattern: str) -> None:
    done = run("search", "a", touch(tmp_path, "A.java"), "--exclude", "*.txt", "--exclude", pattern)
    assert (done.returncode, f"the exclude pattern {pattern} " in done.stderr) == (2, True)


def test_a_path_as_a_shell_completes_it_is_excluded(tmp_path: Path) -> None:
    touch(tmp_path, "old/B.java", "sub/old/C.java")
    for pattern in ("./old", "./old/", os.path.join(".", "old", ""), str(tmp_path / "old")):
        assert found(tmp_path, exclude=(pattern,)) == {"sub/old/C.java"}, pattern


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8_is_reported(tmp_path: Path) -> None:
    name = os.fsdecode(b"caf\xe9")
    touch(tmp_path, "A.java", f"{name}/B.java")
    assert (found(tmp_path), found(tmp_path / name)) == ({"A.java"}, set())
    assert reasons(tmp_path) == {name: "its name is not valid UTF-8"}


@posix_only
def test_an_unreadable_folder_is_reported() -> None:
    user = os.geteuid()
    with TemporaryDirectory() as name:  # unlike `tmp_path`, where another user can reach it
        root = touch(Path(name), "A.java", "locked/B.java")
        root.chmod(0o755)
        (root / "locked").chmod(0)
        os.seteuid(user or NOBODY)  # permissions would not stop root
        try:
            assert found(root) == {"A.java"}
            assert reasons(root) == {"locked": "unreadable: Permission denied"}
        finally:
            os.seteuid(user)


@pytest.mark.parametrize(("build_file", "output"), [("pom.xml", "target"), ("build.gradle.kts", "build")])
def test_build_output_is_skipped_but_no_package_or_module_of_that_name(
    tmp_path: Path, build_file: str, output: str
) -> None:
    kept = {
        f"src/main/java/acme/{output}/A.java": f"package acme.{output};",
        f"flat/{output}/tools/B.java": f"/* Licence */\npackage {output}.tools;",
        f"parent/{output}/src/main/java/C.java": "",
    }
    touch(tmp_path, build_file, f"flat/{build_file}", f"parent/{build_file}")
    write(tmp_path, kept | {f"{output}/generated/acme/D.java": "package acme;"})
    assert found(tmp_path) == set(kept)
    assert reasons(tmp_path) == {output: "build output"}


@posix_only
def test_links_and_pipes_are_reported_and_not_followed(tmp_path: Path) -> None:
    touch(tmp_path, "src/A.java")
    (tmp_path / "src/cycle").symlink_to(tmp_path)
    (tmp_path / "Dangling.java").symlink_to("nowhere")
    os.mkfifo(tmp_path / "Pipe.java")
    assert found(tmp_path) == {"src/A.java"}
    assert reasons(tmp_path) == {
        "src/cycle": "symbolic link",
        "Dangling.java": "symbolic link",
        "Pipe.java": "not a regular file",
    }


def test_a_missing_root_is_empty(tmp_path: Path) -> None:
    assert found(tmp_path / "gone") == set()


def test_what_eclipse_copies_to_its_output_is_skipped(tmp_path: Path) -> None:
    def classpath(*entries: str) -> str:
        return "<classpath>" + "".join(f"<classpathentry {entry}/>" for entry in entries) + "</classpath>"

    kept = [
        "a/src/A.java",
        "b/test/B.java",
        "beside/src/C.java",
        "gradle/src/main/D.java",
        "gradle/bin/Run.java",
    ]
    touch(tmp_path, *kept, "a/bin/src/A.java", "b/out/tests/B.java", "gradle/bin/main/D.java")
    files = {
        ".gitignore": ".classpath",
        "a/.classpath": classpath('kind="src" path="src"', 'path="bin/" kind="output"'),
        "b/.classpath": classpath('kind="src" output="out/tests" path="test"', 'kind="output" path=""'),
        "beside/.classpath": classpath('kind="src" path="src"', 'kind="output" path="src"'),
    }
    assert found(write(tmp_path, files)) == set(kept)
    assert reasons(tmp_path) == dict.fromkeys(["a/bin", "b/out/tests", "gradle/bin/main"], "build output")
    assert found(tmp_path / "a") == {"src/A.java"}


@pytest.mark.parametrize("folder", ["", "src", "src/main", "src/main/java", "src/main/java/net"])
def test_a_file_is_a_test_or_not_wherever_the_search_starts(tmp_path: Path, folder: str) -> None:
    files = {
        "src/main/java/net/SpeedTest.java": "class SpeedTest {}",
        "src/test/java/net/Stub.java": "class Stub {}",
    }
    write(tmp_path, files)
    assert names(indexed(tmp_path / folder), "SpeedTest tests:no") == ["SpeedTest"]
    assert names(indexed(tmp_path / folder.replace("main", "test")), "Stub tests:only") == ["Stub"]
