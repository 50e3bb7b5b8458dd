import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from command_line import Cli
from workspaces import (
    ARCHIVE,
    COMMAND,
    FETCHER,
    REDIRECTS,
    SHOP,
    TIMEOUT,
    many_fields,
    run,
    run_json,
    write,
)

from concept_model.bundle import BUNDLED, ENCODER, GRAPH_NETWORK
from concept_server.cli import commands


def test_search_as_json_needs_no_network_and_no_training_library(shop: Path) -> None:
    guard = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "concept_training", "pygls"]))
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(event))
"""
    answer = run_json("search", REDIRECTS, "-n", 2, shop, before=guard)
    assert (answer["complete"], len(answer["results"])) == (True, 2)
    assert 0 < answer["results"][0].pop("score") <= 1
    assert answer["results"][0].pop("reasons") and answer["results"][0].pop("why")
    assert answer["results"][0] == {
        "path": FETCHER,
        "line": 7,
        "column": 17,
        "endLine": 12,
        "name": "follow",
        "container": "Fetcher",
        "kind": "method",
        "signature": "public Page follow(URL url)",
        "summary": "Follows redirects, and gives up after too many",
        "library": None,
        "internal": False,
        "match": None,
        "route": None,
    }


def test_search_prints_a_location_a_signature_and_a_preview(cli: Cli) -> None:
    code, out, err = cli("search", REDIRECTS, "src", "-n", 1)
    assert (code, err) == (0, "")
    *lines, why, gap = out.splitlines()
    assert (why.startswith("    why: "), "redirects" in why, gap) == (True, True, "")
    assert lines == [
        f"{Path(FETCHER)}:7  Fetcher.follow",
        "    public Page follow(URL url)",
        "    Follows redirects, and gives up after too many",
    ]
    assert "    socket.close();" in cli("search", "disconnect", "-n", 1)[1].splitlines()


def test_source_text_cannot_drive_the_terminal(cli: Cli, shop: Path) -> None:
    write(
        shop,
        {"Evil.java": "/** Clears \x1b[2J the screen. */ " + SHOP[ARCHIVE].replace("package shop.io;", "")},
    )
    assert "Clears \ufffd[2J the screen" in cli("search", "Archive")[1]


def test_no_results_exit_with_1(cli: Cli) -> None:
    assert cli("search", "zip -path:java") == (1, "", "concept-search: nothing matches\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "zip", "missing"], "missing: no such folder; put a query of several words in quotes"),
        (["search", "zip", "--library", "src"], "src: not a file; give a sources jar"),
        (["search", "zip", "--jdk", "src"], "src: not a JDK"),
        (["search", "zip scope:librarys"], "unknown scope:librarys"),
        (["index", FETCHER], "not a folder"),
        (["search", "zip", "docs"], "no Java or Kotlin files"),
        (["search", "zip", "--exclude", "src"], "skipped: excluded (1)"),
        (["search", " "], "the query is empty"),
        (["search", "zip " * 60_000], "the limit is"),
        (["search", "zip kind:metod"], "unknown kind"),
        (["search", "zip", "-n", "0"], "from 1 to 1000"),
        (["search", "zip", "--model", "docs"], "cannot use the model"),
        (["graph", FETCHER], "expected FILE:LINE"),
        (["graph", f"{FETCHER}:4"], "line 4 is not in a method"),
        (["graph", "Missing.java:1"], "Missing.java: unreadable"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_mistake_gets_one_message_and_exits_with_2(
    cli: Cli, shop: Path, arguments: list[str], message: str
) -> None:
    (shop / "docs").mkdir()
    code, out, err = cli(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_status_before_and_after_indexing(cli: Cli, shop: Path) -> None:
    write(
        shop,
        {
            ".gitignore": "gen",
            "gen/A.java": "class A {}",
            "Typo.java": "class Typo {\n)\n}",
            "Huge.java": " " * 5_000_001,
        },
    )
    before = json.loads(cli("status", "--json")[1])
    assert (before["files"], before["declarations"], before["vectors"], before["complete"]) == (
        4,
        14,
        0,
        False,
    )
    assert before["skipped"][1] == {"path": "gen", "reason": "ignored by .gitignore"}
    assert before["syntaxErrors"] == [{"path": "Typo.java", "line": 2}]
    code, _, err = cli("index")
    assert (code, "skipped Huge.java (too large" in err, "14 declarations in 4 files" in err) == (
        0,
        True,
        True,
    )
    assert {"Vectors       14", "  gen: ignored by .gitignore", "  Typo.java:2"} <= set(
        cli("status")[1].splitlines()
    )
    assert json.loads(cli("status", "--json", "--no-ignore")[1])["files"] == 5


def test_a_large_cold_workspace_is_answered_before_it_is_embedded(
    cli: Cli, shop: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    write(shop, many_fields(1, 60))
    impatient = replace(commands.FOR_ENOUGH_VECTORS, vectors=1, vectors_beside_cheap_ones=1)
    monkeypatch.setattr(commands, "FOR_ENOUGH_VECTORS", impatient)
    assert "concept-search index" in cli("similar", f"{FETCHER}:8")[2]
    _, out, err = cli("search", REDIRECTS, "--json")
    assert (json.loads(out)["results"][0]["name"], json.loads(out)["complete"]) == ("follow", False)
    assert err == ""
    assert json.loads(cli("search", REDIRECTS, "--json", "--wait")[1])["complete"]


def test_graph(cli: Cli) -> None:
    assert json.loads(cli("graph", f"{FETCHER}:15", "--json")[1]) == {
        "nodes": [
            {"name": "disconnect", "type": "method"},
            {"name": "socket", "type": "variable"},
            {"name": "close", "type": "call"},
        ],
        "edges": [
            {"source": 0, "relation": "contains", "target": 2},
            {"source": 2, "relation": "invokedOn", "target": 1},
        ],
    }
    assert cli("graph", f"{FETCHER}:15")[1].splitlines() == [
        "disconnect (method)",
        "  contains      close",
        "close (call)",
        "  invokedOn     socket",
    ]


def test_an_ascii_terminal_is_no_error(shop: Path) -> None:
    done = run("search", REDIRECTS, shop, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, "my sh\\xf6p" in done.stdout) == (0, True)


def test_a_closed_pipe_ends_quietly(shop: Path) -> None:
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*COMMAND, "graph", f"{shop / FETCHER}:7"], stdout=writing, stderr=subprocess.PIPE, timeout=TIMEOUT
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_progress_is_shown_on_a_terminal(cli: Cli, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    err = cli("index")[2]
    assert "Reading files" in err
    assert "Building vectors" in err


@pytest.mark.parametrize("place", [f"{FETCHER}:8:13", f"{FETCHER}:8:", f"{FETCHER}:[8,13]", "Fetcher.java:8"])
def test_a_place_may_be_pasted_from_a_compiler_or_a_stack_trace(cli: Cli, place: str) -> None:
    assert cli("graph", place) == cli("graph", f"{FETCHER}:8")
    assert cli("similar", place) == cli("similar", f"{FETCHER}:8")


@pytest.mark.parametrize("file", [ENCODER, GRAPH_NETWORK])
def test_a_damaged_model_is_refused_before_any_indexing(
    cli: Cli, tmp_path: Path, cache: Path, file: str
) -> None:
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    (model / file).write_bytes(b"damaged")
    code, _, err = cli("status", "--model", model)
    assert (code, f"{file} is damaged" in err, cache.exists()) == (2, True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["search", REDIRECTS], ["status", "--json"], ["--version"]], ids=str)
def test_a_full_standard_output_is_named(shop: Path, arguments: list[str]) -> None:
    done = run(*arguments, cwd=shop, before="import os; os.dup2(os.open('/dev/full', os.O_WRONLY), 1)")
    assert (done.returncode, done.stderr) == (2, "concept-search: cannot go on: No space left on device\n")
