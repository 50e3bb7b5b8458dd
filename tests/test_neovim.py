"""Runs editors/neovim/concept_search.lua in a headless Neovim, against the real server."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim: nvim is not on PATH")

PLUGIN = Path(__file__).parents[1] / "editors" / "neovim" / "concept_search.lua"
REDIRECTS = "follow http redirects to the final location"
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

# Runs one search, jumps to its first result, and prints what the user would see.
DRIVER = """
local seen = { messages = {} }
vim.notify = function(message) table.insert(seen.messages, message) end
vim.cmd("filetype plugin on")
dofile(vim.env.PLUGIN)
vim.cmd(vim.env.FIRST)

local function search()
  seen.messages = {}
  vim.fn.setqflist({}, "f")
  vim.cmd.ConceptSearch(vim.env.QUERY)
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


def output_of(command: list[str], project: Path, **variables: str) -> Any:
    env = os.environ | variables
    done = subprocess.run(command, cwd=project, env=env, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def search_in_neovim(project: Path, query: str, first: str = "") -> Any:
    driver = project.parent / "driver.lua"
    driver.write_text(DRIVER, encoding="utf-8")
    command = ["nvim", "--clean", "--headless", "-n", "-l", str(driver)]
    return output_of(command, project, PLUGIN=str(PLUGIN), QUERY=query, FIRST=first or "enew")


@pytest.mark.parametrize("first", ["", "edit Archive.java"], ids=["no file open", "in a Java file"])
def test_the_quickfix_list_has_the_servers_order(project: Path, first: str) -> None:
    seen = search_in_neovim(project, REDIRECTS, first)

    expected = output_of(["concept-search", "search", REDIRECTS, "--json", "-n", "30"], project)["results"]
    assert len(expected) > 1
    assert seen["list"] == [[result["path"], result["line"], result["signature"]] for result in expected]
    assert seen["at_cursor"].startswith("followRedirects(")
    assert seen["servers"] == 1


def test_unsaved_text_is_searched(project: Path) -> None:
    edit = "edit Archive.java | call append(1, 'void brewCoffee() {}')"

    assert search_in_neovim(project, "brew coffee", edit)["at_cursor"] == "brewCoffee() {}"


def test_a_bad_filter_is_explained(project: Path) -> None:
    seen = search_in_neovim(project, "redirects kind:spoon")

    assert seen["list"] == []
    assert "unknown kind:spoon" in seen["messages"][0]
