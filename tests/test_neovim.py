"""Runs editors/neovim/concept_search.lua in a headless Neovim, against the real server."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim: nvim is not on PATH")

PLUGIN = Path(__file__).parents[1] / "editors" / "neovim" / "concept_search.lua"
APPLICATION = PLUGIN.parents[1] / "vscode" / "test" / "application"
REDIRECTS = "follow http redirects to the final location"
CODE_ACTION = (
    "lua vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)"
    " vim.lsp.buf.code_action({ apply = true })"
)
FETCHER = """class Fetcher {
    /** Follows HTTP redirects to the final location. */
    /* é🙂 */ URL followRedirects(URL url) { return url; }

    /** Closes the HTTP connection. */
    void disconnect() {}
}
"""
ARCHIVE = """class Archive {
    /** Gives the location of the archive on the disk. */
    Path location() { return null; }

    /** Packs the files into a zip. */
    void compress() {}
}
"""
REDIRECTOR = """package acme;

class Redirector {
    /** Follows HTTP redirects until the last location. */
    URL chaseRedirects(URL url) { return url; }

    /** Closes the HTTP connection. */
    void hangUp() {}
}
"""
SPRINKLER = """class Sprinkler {
    /** Waters the plants when the soil is dry. */
    fun waterPlants(moisture: Int) { if (moisture < 30) openValve() }

    /** Waters the grass when the soil is dry. */
    fun waterGrass(moisture: Int) { if (moisture < 20) openValve() }
}
"""

# Runs one command, jumps to its first result, and prints what the user would see.
DRIVER = """
local seen = { messages = {} }
vim.notify = function(message) table.insert(seen.messages, message) end
vim.cmd("filetype plugin on")
dofile(vim.env.PLUGIN)
vim.cmd(vim.env.FIRST)
local window = vim.api.nvim_get_current_win()

local function search()
  seen.messages = {}
  vim.fn.setqflist({}, "f")
  vim.api.nvim_set_current_win(window)
  vim.cmd(vim.env.COMMAND)
  assert(vim.wait(120000, function() return #seen.messages > 0 or #vim.fn.getqflist() > 0 end, 50))
  return not (seen.messages[1] or ""):find("still indexing")
end
for _ = 1, 240 do
  if search() then break end
  vim.wait(500)
end

seen.list = vim.tbl_map(function(item)
  return { vim.fs.basename(vim.fn.bufname(item.bufnr)), item.lnum, item.text }
end, vim.fn.getqflist())
if #seen.list > 0 then
  vim.cmd.cfirst()
  seen.at_cursor = vim.fn.getline("."):sub(vim.fn.col("."))
  seen.editable = vim.bo.modifiable or not vim.bo.readonly
  seen.first_line = vim.fn.getbufline(vim.fn.getqflist({ qfbufnr = 0 }).qfbufnr, 1)[1]
  seen.title = vim.fn.getqflist({ title = 0 }).title
  assert(vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end, 50))
end
seen.servers = #vim.lsp.get_clients()
io.stdout:write(vim.json.encode(seen))
"""


@pytest.fixture
def project(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("CONCEPT_SEARCH_CACHE", str(tmp_path / "index"))
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    root = tmp_path / "my project"
    (root / ".git").mkdir(parents=True)
    (root / "Fetcher.java").write_text(FETCHER, encoding="utf-8")
    (root / "Archive.java").write_text(ARCHIVE, encoding="utf-8")
    return root


@pytest.fixture
def application(project: Path) -> Path:
    return shutil.copytree(APPLICATION, project, dirs_exist_ok=True)


@pytest.fixture
def jdk(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """A JDK of one class, in place of this computer's."""
    home = tmp_path / "jdk"
    (home / "lib").mkdir(parents=True)
    (home / "release").write_text('JAVA_VERSION="21.0.1"\n', encoding="utf-8")
    with zipfile.ZipFile(home / "lib" / "src.zip", "w") as archive:
        archive.writestr("java.base/acme/Redirector.java", REDIRECTOR)
    monkeypatch.setenv("JAVA_HOME", str(home))
    monkeypatch.setenv("HOME", str(tmp_path))


def output_of(command: list[str], project: Path, **variables: str) -> Any:
    env = os.environ | variables
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def run_in_neovim(project: Path, command: str, first: str = "") -> Any:
    driver = project.parent / "driver.lua"
    driver.write_text(DRIVER, encoding="utf-8")
    nvim = ["nvim", "--clean", "--headless", "-n", "-l", str(driver)]
    return output_of(nvim, project, PLUGIN=str(PLUGIN), COMMAND=command, FIRST=first or "enew")


@pytest.mark.parametrize("first", ["", "edit Archive.java"], ids=["no file open", "in a Java file"])
def test_the_quickfix_list_has_the_servers_order(project: Path, first: str) -> None:
    seen = run_in_neovim(project, f"ConceptSearch {REDIRECTS}", first)

    expected = output_of(["concept-search", "search", REDIRECTS, "--json", "-n", "30"], project)["results"]
    assert len(expected) > 1
    shown = [[path, line, text.split(" — ")[0]] for path, line, text in seen["list"]]
    assert shown == [[each["path"], (each["match"] or each)["line"], each["signature"]] for each in expected]
    assert "location" in seen["list"][0][2].split(" — ")[1]
    assert seen["editable"]
    assert seen["at_cursor"].startswith("followRedirects(")
    assert seen["servers"] == 1


def test_unsaved_text_is_searched(project: Path) -> None:
    edit = "edit Archive.java | call append(1, 'void brewCoffee() {}')"

    assert run_in_neovim(project, "ConceptSearch brew coffee", edit)["at_cursor"] == "brewCoffee() {}"


def test_a_bad_filter_is_explained(project: Path) -> None:
    seen = run_in_neovim(project, "ConceptSearch redirects kind:metod")

    assert seen["list"] == []
    assert "unknown kind:metod" in seen["messages"][0]


@pytest.mark.usefixtures("jdk")
@pytest.mark.parametrize(
    "command", [f"ConceptSearch scope:libraries {REDIRECTS}", "ConceptSimilar libraries"]
)
def test_a_library_is_named_and_opens_read_only_with_the_projects_server(project: Path, command: str) -> None:
    seen = run_in_neovim(project, command, "edit Fetcher.java | call cursor(3, 40) | cd ..")

    assert re.match(r"[^/]*21[^/]* › Redirector.java\|5 ", seen["first_line"])
    assert seen["at_cursor"].startswith("chaseRedirects(")
    assert not seen["editable"]
    assert seen["servers"] == 1


@pytest.mark.parametrize(
    ("command", "subject", "first"),
    [
        ("ConceptSimilar", "followRedirects", "chaseRedirects("),
        ("5,6ConceptSimilar", "disconnect", "hangUp("),
        (CODE_ACTION, "followRedirects", "chaseRedirects("),
    ],
    ids=["cursor", "range", "code action"],
)
def test_similar_code_fills_the_quickfix_list(project: Path, command: str, subject: str, first: str) -> None:
    (project / "Redirector.java").write_text(REDIRECTOR, encoding="utf-8")

    seen = run_in_neovim(project, command, "edit Fetcher.java | call cursor(3, 40)")

    assert seen["title"] == f"Concept Search: similar to {subject}"
    assert seen["at_cursor"].startswith(first)


@pytest.mark.parametrize(
    ("edit", "command", "first"),
    [
        ("call append(1, 'fun brewCoffee() {}')", "ConceptSearch lang:kotlin brew coffee", "brewCoffee("),
        ("call cursor(3, 40)", "ConceptSimilar", "waterGrass("),
    ],
    ids=["unsaved text", "similar code"],
)
def test_kotlin_is_served_like_java(project: Path, edit: str, command: str, first: str) -> None:
    (project / "Sprinkler.kt").write_text(SPRINKLER, encoding="utf-8")

    seen = run_in_neovim(project, command, f"edit Sprinkler.kt | {edit}")

    assert seen["at_cursor"].startswith(first)
    assert seen["servers"] == 1


@pytest.mark.parametrize(
    ("query", "at_cursor", "shown"),
    [
        ("That parcel has left the depot", "That parcel", " — throw new IllegalStateException("),
        ("POST /parcels/42/return", "sendBack(", " — handles POST /parcels/{id}/return"),
        ("callers:Shelf.take:9", "take(id);", "/return · shelf.take(id); · calls Shelf.take"),
    ],
    ids=["message", "request", "callers of an overload"],
)
def test_a_result_has_its_line_and_route(application: Path, query: str, at_cursor: str, shown: str) -> None:
    seen = run_in_neovim(application, f"ConceptSearch {query}")

    assert seen["at_cursor"].lstrip('"').startswith(at_cursor)
    assert shown in seen["list"][0][2]


def test_a_visual_range_is_searched_whole_behind_the_arguments(application: Path) -> None:
    others = ["at org.acme.web.FilterChain.doFilter(FilterChain.java:166)"] * 3000
    own = ["at depot.Shelf.take(Shelf.java:6)", "at depot.ParcelController.one(ParcelController.java:11)"]
    lines = ["level:ERROR java.lang.IllegalStateException", *others, *own]
    (application / "crash.log").write_text("\n".join(lines), encoding="utf-8")

    select = r'edit crash.log | execute "normal! ggVG\<Esc>"'
    seen = run_in_neovim(application, "'<,'>ConceptSearch path:depot/", select)

    assert [item[:2] for item in seen["list"][:2]] == [["Shelf.java", 6], ["ParcelController.java", 11]]
    assert seen["title"].startswith("Concept Search: path:depot/ level:ERROR")
    assert len(seen["title"]) < 200
    assert [each for each in seen["messages"] if "these are the nearest" not in each] == []


def test_unsaved_text_of_a_resource_is_searched(application: Path) -> None:
    edit = "edit src/main/resources/messages.properties | call setline(1, 'parcel.late=Walruses ate it')"

    seen = run_in_neovim(application, 'ConceptSearch "Walruses ate it"', edit)

    assert "shows parcel.late" in seen["list"][0][2]
    assert seen["servers"] == 1


def test_a_resource_alone_starts_no_server(application: Path) -> None:
    command = "lua vim.schedule(function() vim.notify('opened') end)"

    assert run_in_neovim(application, command, "edit src/main/resources/messages.properties")["servers"] == 0


def test_a_note_about_the_query_is_shown(application: Path) -> None:
    seen = run_in_neovim(application, "ConceptSearch callers:Shelf.drop")

    assert seen["messages"] == ["Concept Search: no results; no declaration is called Shelf.drop"]


def test_a_doubt_is_shown_with_the_nearest_results(project: Path) -> None:
    seen = run_in_neovim(project, "ConceptSearch followTheWalrus")

    assert re.fullmatch(
        r".*nothing is called followTheWalrus in .*; these are the nearest", seen["messages"][0]
    )
    assert seen["list"]
