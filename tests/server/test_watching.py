"""No change goes unseen, and what is not searched costs nothing to watch."""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from editor import Editor, editing
from workspaces import FETCHER, REDIRECTS, SHOP, java_class, write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="counts or limits inotify's watches")
CAFE = java_class("Cafe", "brewCoffee")

# Adds a character to a file for each scan.
COUNTS_SCANS = """
from concept_server.indexing import workspace
scan = workspace.scan
workspace.scan = lambda *arguments: (open({!r}, "a").write("."), scan(*arguments))[1]
"""
# A user namespace has its own limit.
FEW_WATCHES = """
import ctypes, os, pathlib
user = os.geteuid()
assert ctypes.CDLL(None).unshare(0x10000000) == 0
pathlib.Path("/proc/self/uid_map").write_text(f"0 {user} 1")
pathlib.Path("/proc/sys/user/max_inotify_watches").write_text("3")
"""
# Permissions would not stop root.
WITHOUT_PRIVILEGES = "import ctypes; assert ctypes.CDLL(None).unshare(0x10000000) == 0"
LOCKED = """
import os, pathlib
opened = pathlib.Path.open
def locked(path, *arguments, **options):
    if path.name == "Fetcher.java" and os.path.exists({!r}):
        raise PermissionError(13, "used by another process")
    return opened(path, *arguments, **options)
pathlib.Path.open = locked
"""
needs_namespaces = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run(["unshare", "--map-root-user", "true"]).returncode != 0,
    reason="needs user namespaces",
)


def watches(editor: Editor) -> int:
    return sum(
        each.read_text().count("inotify wd:") for each in Path(f"/proc/{editor.server.pid}/fdinfo").iterdir()
    )


def folders(root: Path) -> int:
    return len({folder for path in SHOP for folder in (root / path).parents if folder.is_relative_to(root)})


@linux_only
async def test_ignored_folders_and_links_take_no_watch(shop: Path) -> None:
    write(shop, {".gitignore": "node_modules"} | {f"node_modules/p{n}/lib/a.js": "" for n in range(200)})
    for number in range(18):  # as pnpm lays out a workspace
        (links := shop / f"p{number}/linked").mkdir(parents=True)
        for other in range(18):
            (links / f"p{other}").symlink_to(f"../../p{other}")
    async with editing(shop) as editor:
        await editor.complete_search(REDIRECTS)
        await editor.until(lambda: watches(editor) == folders(shop) + 2 * 18)
        write(shop, {"p3/Cafe.java": CAFE})
        await editor.sees("brewCoffee", (shop / "p3/Cafe.java", 1))


async def test_files_that_cannot_matter_cause_no_scan(shop: Path, tmp_path: Path) -> None:
    scans = tmp_path / "scans"
    write(shop, {".gitignore": "logs", "logs/old.log": ""})
    async with editing(shop, before=COUNTS_SCANS.format(str(scans))) as editor:
        await editor.until(
            lambda: scans.exists() and scans.read_text() == ".."
        )  # once more when watching begins
        for path in ("logs/new.log", "logs/deep/Copy.java", "src/notes.txt", "app.log"):
            write(shop, {path: "text"})
            await asyncio.sleep(0.3)
            (shop / path).unlink()
        await asyncio.sleep(1)
        assert scans.read_text() == ".."
        write(shop, {"src/Cafe.java": CAFE})
        await editor.sees("brewCoffee", (shop / "src/Cafe.java", 1))


@pytest.mark.parametrize(
    "before",
    [
        pytest.param(FEW_WATCHES, id="too few watches", marks=needs_namespaces),
        pytest.param("import os; os.environ['WATCHFILES_FORCE_POLLING'] = '1'", id="polling"),
    ],
)
async def test_without_a_watch_no_stale_answer_is_called_complete(shop: Path, before: str) -> None:
    async with editing(shop, before=before) as editor:
        await editor.complete_search(REDIRECTS)
        await asyncio.sleep(0.5)
        write(shop, {FETCHER: CAFE})
        await asyncio.sleep(1.5)
        assert (await editor.complete_search("brewCoffee")).results[0].name == "brewCoffee"


@needs_namespaces
async def test_an_unreadable_folder_hides_no_other_and_may_become_readable(shop: Path) -> None:
    locked = write(shop / "src/a", {"Cafe.java": CAFE})
    locked.chmod(0)
    async with editing(shop, before=WITHOUT_PRIVILEGES) as editor:
        await editor.complete_search(REDIRECTS)
        await editor.until(lambda: watches(editor) == folders(shop))
        assert await editor.places("brewCoffee") == []
        write(shop, {FETCHER: java_class("Fetcher", "pourTea")})
        await editor.sees("pourTea", (shop / FETCHER, 1))
        locked.chmod(0o700)
        await editor.sees("brewCoffee", (locked / "Cafe.java", 1))


async def test_a_file_that_was_locked_is_read_once_it_is_free(shop: Path, tmp_path: Path) -> None:
    (lock := tmp_path / "lock").touch()
    async with editing(shop, before=LOCKED.format(str(lock))) as editor:
        await editor.complete_search(REDIRECTS)
        await asyncio.sleep(0.5)
        assert await editor.places("follow") == []
        lock.unlink()
        await editor.sees("follow", (shop / FETCHER, 6))


async def test_a_folder_that_is_replaced_is_watched_again(shop: Path) -> None:
    async with editing(shop) as editor:
        for name in ("first", "second", "third"):
            await editor.complete_search(REDIRECTS)
            await asyncio.sleep(0.5)
            if name != "third":
                shutil.rmtree((shop / FETCHER).parent)
            write(shop, {FETCHER: java_class("Fetcher", name)})
            await editor.sees(name, (shop / FETCHER, 1))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
async def test_gits_index_and_the_ignore_files_above_are_watched(shop: Path) -> None:
    write(shop, {"src/out/Cafe.java": CAFE, ".gitignore": "out"})
    subprocess.run(["git", "init", "-q"], cwd=shop, check=True)
    async with editing(shop / "src") as editor:
        await editor.complete_search(REDIRECTS)
        await asyncio.sleep(0.5)
        subprocess.run(["git", "add", "--force", "src/out"], cwd=shop, check=True)
        await editor.sees("brewCoffee", (shop / "src/out/Cafe.java", 1))
        await asyncio.sleep(0.5)
        write(shop, {".gitignore": "net"})
        await editor.sees("follow")
