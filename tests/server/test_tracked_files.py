"""What git tracks is searched, whatever the ignore files say."""

import shutil
import subprocess
from pathlib import Path

import pytest
from workspaces import write

from concept_server.files.discovery import scan
from concept_server.files.skipped import left_out
from concept_server.settings import Settings

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
TRACKED = ["src/adapter/out/Store.java", "src/OldApi.java", ".ci/Release.java", "src/Main.java"]


def git(folder: Path, *arguments: object) -> None:
    identity = "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "protocol.file.allow=always"
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def repository(top: Path, *options: str) -> Path:
    untracked = ["out/Copy.java", "src/adapter/out/Generated.java"]
    write(top, dict.fromkeys(TRACKED + untracked, "") | {".gitignore": "out/\nOld*\n"})
    git(top, "init", *options)
    git(top, "add", "--force", ".gitignore", *TRACKED)
    git(top, "commit", "-m", "first")
    return top


def found(root: Path, **settings: object) -> set[str]:
    return set(scan(root, Settings(**settings)).files)


@pytest.mark.parametrize("form", ["--index-version=2", "--index-version=4", "--split-index", "sha256"])
def test_each_form_of_the_index(tmp_path: Path, form: str) -> None:
    repository(tmp_path, *["--object-format=sha256"] * (form == "sha256"))
    if form != "sha256":
        git(tmp_path, "update-index", form)
    assert found(tmp_path) == set(TRACKED)
    ignored = dict.fromkeys(["out", "src/adapter/out/Generated.java"], "ignored by .gitignore")
    assert dict(left_out(scan(tmp_path, Settings()), Settings())) == ignored


def test_below_the_top_above_it_in_a_worktree_and_in_a_submodule(tmp_path: Path) -> None:
    top = repository(tmp_path / "all/one")
    assert found(top / "src/adapter") == {"out/Store.java"}
    assert found(top.parent) == {f"one/{path}" for path in TRACKED}
    git(top, "worktree", "add", tmp_path / "second")
    assert found(tmp_path / "second") == set(TRACKED)
    git(top, "submodule", "add", "--force", tmp_path / "second", "OldModule")
    assert found(top) == {*TRACKED, *(f"OldModule/{path}" for path in TRACKED)}


def test_excludes_deletions_and_links_still_count(tmp_path: Path) -> None:
    top = repository(tmp_path / "top")
    (top / "src/OldApi.java").unlink()
    assert found(top, exclude=("adapter",)) == {".ci/Release.java", "src/Main.java"}
    (top / "src/adapter/out").rename(tmp_path / "outside")
    (top / "src/adapter/out").symlink_to(tmp_path / "outside")
    assert found(top) == {".ci/Release.java", "src/Main.java"}


def test_nothing_that_the_repository_configures_is_run(tmp_path: Path) -> None:
    top = repository(tmp_path / "top")
    git(top, "config", "core.fsmonitor", f"touch {tmp_path / 'ran'} #")
    assert (found(top), (tmp_path / "ran").exists()) == (set(TRACKED), False)
    git(top, "ls-files")
    assert (tmp_path / "ran").exists()


def test_a_damaged_index_is_named_and_costs_no_other_file(tmp_path: Path, caplog) -> None:
    (repository(tmp_path) / ".git/index").write_bytes(b"DIRC\0\0\0\2\0\0\0\7half")
    assert (found(tmp_path), "cannot read" in caplog.text) == ({"src/Main.java"}, True)
