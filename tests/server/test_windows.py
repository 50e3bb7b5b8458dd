"""What goes wrong only on Windows. Most of it can be checked on any system."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from dulwich import porcelain
from editor import editing
from lsprotocol import types
from mcp import Client, StdioServerParameters
from workspaces import (
    FETCHER,
    MAIN,
    REDIRECTS,
    SHOP,
    TIMEOUT,
    contents,
    indexed,
    java_class,
    run,
    wait_until,
    write,
)

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

USES_WORKERS = """
from concept_server.indexing import collection
collection._MIN_ROWS_FOR_WORKERS = 1
"""
# Windows has a standard handle beside the descriptor, and that is what a new process inherits.
NOTES_ITS_INPUT = """
import ctypes, os, pathlib, stat, sys
def note(who):
    is_null = stat.S_ISCHR(os.fstat(0).st_mode)
    if sys.platform == "win32":
        kernel, standard_input, character_device = ctypes.windll.kernel32, -10, 2
        is_null &= kernel.GetFileType(kernel.GetStdHandle(standard_input)) == character_device
    pathlib.Path(__file__).with_name(f"{who}.{'null' if is_null else 'pipe'}").touch()
if "--multiprocessing-fork" in sys.orig_argv:
    note("worker")
"""
# A worker may start at any moment from then on.
NOTES_AS_INDEXING_BEGINS = """
import sitecustomize
from concept_server.service import Service
start = Service.start
Service.start = lambda self: (sitecustomize.note("server"), start(self))
"""
CANNOT_LOAD = """
import sys
class Loader:
    def find_spec(self, name, *_):
        if name == {module!r} and ("--multiprocessing-fork" in sys.orig_argv or not {only_in_workers}):
            name = name.split(".")[-1]
            raise ImportError(f"DLL load failed while importing {{name}}: not found.", name=name)
sys.meta_path.insert(0, Loader())
"""


@pytest.fixture
def startup(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A file that every new Python process runs first."""
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "startup", {})), prepend=os.pathsep)
    return tmp_path / "startup/sitecustomize.py"


@pytest.mark.parametrize("front", ["lsp", "mcp"])
async def test_no_worker_inherits_the_clients_pipe(shop: Path, startup: Path, front: str) -> None:
    """It would hang as it starts: python/cpython#78961."""
    startup.write_text(NOTES_ITS_INPUT)
    before = USES_WORKERS + NOTES_AS_INDEXING_BEGINS
    server = StdioServerParameters(
        command=sys.executable, args=["-c", before + MAIN, "mcp", str(shop)], env=dict(os.environ)
    )
    async with editing(shop, before=before) if front == "lsp" else Client(server) as client:
        if front == "lsp":
            await client.complete_search(REDIRECTS)
        wait_until(lambda: list(startup.parent.glob("worker.*")))
    assert sorted(each.name for each in startup.parent.glob("[sw]*er.*")) == ["server.null", "worker.null"]


@pytest.mark.parametrize(
    ("module", "only_in_workers"),
    [
        ("onnxruntime.capi.onnxruntime_pybind11_state", False),
        ("onnxruntime.capi.onnxruntime_pybind11_state", True),
        ("numpy._core._multiarray_umath", False),
        ("tree_sitter._binding", False),
    ],
)
def test_a_missing_visual_cpp_runtime_is_named(
    shop: Path, startup: Path, module: str, only_in_workers: bool
) -> None:
    startup.write_text(CANNOT_LOAD.format(module=module, only_in_workers=only_in_workers))
    done = run("index", shop, before=USES_WORKERS) if only_in_workers else run("search", REDIRECTS, shop)
    assert (done.returncode, done.stderr.count("concept-search: ")) == (2, 1)
    assert done.stderr.splitlines()[-1].endswith(
        f"(DLL load failed while importing {module.split('.')[-1]}: not found); "
        "install the Microsoft Visual C++ Redistributable"
    )


def test_a_missing_package_is_not_blamed_on_the_runtime(shop: Path) -> None:
    done = run("search", REDIRECTS, shop, before="import sys; sys.modules['onnxruntime'] = None")
    assert done.returncode == 2
    assert re.fullmatch(
        r"concept-search: cannot load onnxruntime \(.*\); install Concept Search again\n", done.stderr
    )


@windows_only
@pytest.mark.parametrize("case", [str, str.upper])
async def test_an_editor_may_spell_a_path_its_own_way(shop: Path, case) -> None:
    """VS Code writes `file:///c%3A/`, and keeps the letter case that its user typed."""

    def uri(path: Path) -> str:
        return re.sub(r"(?<=///\w):", "%3A", path.as_uri())

    root = Path(shop.drive.lower() + case(str(shop).removeprefix(shop.drive)))
    async with editing(workspace_folders=[types.WorkspaceFolder(uri(root), "shop")]) as editor:
        await editor.sees("follow", (root / FETCHER, 6))
        item = types.TextDocumentItem(uri(root / FETCHER), "java", 0, "\r\n" + SHOP[FETCHER])
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await editor.sees("follow", (root / FETCHER, 7))
        graph = await editor.request("conceptSearch/graph", {"uri": (shop / FETCHER).as_uri(), "line": 7})
        assert graph.nodes[0].range.start.line == 7
        write(shop, {"Cafe.java": java_class("Cafe", "brewCoffee")})
        await editor.sees("brewCoffee", (root / "Cafe.java", 1))


def test_gits_paths_match_the_systems(shop: Path) -> None:
    """The other tests of tracked files need git itself."""
    write(shop, {"src/out/Cafe.java": java_class("Cafe")})
    with porcelain.init(shop) as repository:
        porcelain.add(repository, [shop / "src/out/Cafe.java"])
    write(shop, {".gitignore": "out/\r\nmain/\r\n", "src/out/Built.java": java_class("Built")})
    assert contents(indexed(shop)) == [("src/out/Cafe.java", "Cafe", 0)]
    assert contents(indexed(shop / "src")) == [("out/Cafe.java", "Cafe", 0)]


def test_a_pipe_gets_utf_8(tmp_path: Path) -> None:
    done = run(
        "search", "brewCoffee", write(tmp_path / "咖啡", {"Cafe.java": java_class("Cafe", "brewCoffee")})
    )
    assert str(tmp_path / "咖啡/Cafe.java") in done.stdout
    assert "茶: no such folder" in run("search", "tea", tmp_path / "茶").stderr


@windows_only
@pytest.mark.parametrize("error", ["22, 'Invalid argument', 'a?.java'", "0, 'The drive is gone', None, 433"])
def test_another_failure_is_not_taken_for_a_closed_pipe(error: str) -> None:
    fails = f"""
from concept_server.cli import commands
def clear(_):
    raise OSError({error})
commands.clear = clear
"""
    done = run("clear", before=fails)
    assert (done.returncode, "cannot go on" in done.stderr) == (2, True)


@windows_only
def test_a_console_is_asked_to_obey_colours() -> None:
    script = """
import ctypes, sys
from concept_server.cli.text import styled
kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
is_coloured = styled("a", "1") != "a"
kernel.GetConsoleMode(kernel.GetStdHandle(-11), ctypes.byref(mode))
sys.exit(not (is_coloured and mode.value & 4))
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        creationflags=subprocess.CREATE_NO_WINDOW,  # a console of its own
        env=os.environ | {"NO_COLOR": ""},
        timeout=TIMEOUT,
    )
    assert done.returncode == 0
