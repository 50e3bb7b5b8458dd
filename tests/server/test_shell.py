"""The command line among other programs: pipes, single files, completion and a screenful of status."""

import io
import json
import sys
from pathlib import Path

import pytest
from archives import depend_on
from command_line import Cli
from workspaces import ARCHIVE, FETCHER, REDIRECTS, SHOP, java_class, write

from concept_model.bundle import BUNDLED
from concept_server.cli.shares import MEANINGS, in_plain_words
from concept_server.search.similar.lookalikes import WEIGHTS


def pipe(monkeypatch: pytest.MonkeyPatch, data: bytes) -> None:
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def found(cli: Cli, *arguments: object) -> set[str]:
    code, out, err = cli(*arguments, "--json")
    assert code == 0, err
    return {result["path"] for result in json.loads(out)["results"]}


def test_vimgrep_gives_the_line_that_answers_or_the_name_and_counts_bytes(cli: Cli, shop: Path) -> None:
    def first(query: str) -> str:
        return cli("search", query, "src", "--vimgrep", "-n", 1)[1]

    assert first("disconnect") == f"{Path(FETCHER)}:14:23: Fetcher.disconnect  void disconnect()\n"
    assert first('"giving up on"').startswith(f"{Path(FETCHER)}:11:")
    assert "Fetcher.follow  throw new IOException(" in first('"giving up on"')
    write(shop, {"Copy.java": SHOP[FETCHER]})
    assert cli("similar", f"{FETCHER}:8", "--vimgrep")[1].startswith("Copy.java:7:17: Fetcher.follow  public")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_coloured_stack_trace_is_read_from_a_pipe(
    cli: Cli, monkeypatch: pytest.MonkeyPatch, encoding: str
) -> None:
    trace = (
        "java.lang.NullPointerException: é\r\n\tat shop.net.Fetcher.follow(\x1b[1mFetcher.java:9\x1b[m)\r\n"
    )
    pipe(monkeypatch, trace.encode(encoding))
    assert cli("search", "-", "src", "--vimgrep", "-n", 1)[1].startswith(f"{Path(FETCHER)}:9:")


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        (["-"], b"", "the query is empty"),
        (["-"], b"y\n" * 600_000, "too long for a query"),
        (["zip", "--vimgrep", "--json"], b"", "neither --json nor --explain"),
        (["zip", "notes.txt"], b"", "notes.txt: not a Java or Kotlin file"),
        (["zip", "Ignored.java"], b"", "in Ignored.java; skipped: ignored by .gitignore (1)"),
    ],
    ids=["empty", "endless", "two formats", "not code", "ignored"],
)
def test_a_mistake_gets_one_message(
    cli: Cli, shop: Path, monkeypatch: pytest.MonkeyPatch, arguments: list[str], given: bytes, message: str
) -> None:
    write(shop, {"notes.txt": "zip", ".gitignore": "Ignored.java", "Ignored.java": SHOP[ARCHIVE]})
    pipe(monkeypatch, given)
    code, out, err = cli("search", *arguments)
    assert (code, out, err.count("\n"), message in err) == (2, "", 1, True), err


@pytest.mark.parametrize("project", [{"pom.xml": "<project/>"}, {}], ids=["in a project", "alone"])
def test_a_file_is_searched_without_its_neighbours(cli: Cli, shop: Path, project: dict[str, str]) -> None:
    copies = dict.fromkeys([f"{FETCHER}.java", FETCHER.replace("Fetcher", "old/Fetcher")], SHOP[FETCHER])
    write(shop, project | copies)
    assert found(cli, "search", f"{REDIRECTS} path:java", FETCHER) == {"Fetcher.java"}
    assert found(cli, "similar", f"{FETCHER}.java:8", FETCHER) == {"Fetcher.java"}
    assert cli("search", REDIRECTS, FETCHER)[1].startswith(f"{Path(FETCHER)}:7  Fetcher.follow")
    assert len(found(cli, "search", REDIRECTS, Path(FETCHER).parent)) == 3


def test_a_file_keeps_its_links_to_the_project(cli: Cli, shop: Path) -> None:
    caller = "package shop.net;\nclass Crawler { void visit(Fetcher f) { f.follow(null); } }"
    write(shop, {"pom.xml": "<project/>", "src/main/java/shop/net/Crawler.java": caller})
    assert found(cli, "search", "callers:Fetcher.follow", "src/main/java/shop/net/Crawler.java") == {
        "Crawler.java"
    }


def test_status_fits_a_screen_and_can_list_everything(cli: Cli, shop: Path, home: Path) -> None:
    depend_on(shop, *(f"lib{n}" for n in range(91)))
    write(shop, {f".old{n}/A.java": java_class("A", "a") for n in range(30)})
    write(shop, {f"Typo{n}.java": "class Typo {\n)\n}" for n in range(30)} | {"Zero.java": "\0" * 99})
    lines = cli("status")[1].splitlines()
    assert len(lines) <= 24 and lines[0] == f"Root          {shop}"
    (sources,) = [line for line in lines if "libraries" in line and "sources" in line]
    assert "91 libraries" in sources and "dependency:resolve" in sources
    assert lines[lines.index("Skipped (3 of 31; --all lists every one)") + 1].startswith("  Zero.java")
    everything, data = cli("status", "--all")[1], json.loads(cli("status", "--json")[1])
    assert (everything.count("org.acme:lib"), everything.count(": hidden")) == (91, 30)
    assert (data["root"], len(data["withoutSources"]), len(data["syntaxErrors"])) == (str(shop), 91, 30)
    assert f"Project       {shop}" in cli("status", "src")[1]


def test_explain_has_words_for_every_signal_of_the_bundled_model() -> None:
    fitted = [
        name for file in BUNDLED.glob("*ranker.json") for name in json.loads(file.read_bytes())["signals"]
    ]
    assert fitted and {name.partition(".")[0] for name in [*fitted, *WEIGHTS]} <= MEANINGS.keys()


def test_explain_adds_up_what_has_one_meaning() -> None:
    assert in_plain_words(
        {"vector.rank": 4, "vector.closeness": -1, "prior.crowding": -1, "name.exact": 0}
    ) == [
        "what raised it:",
        "   75%  how close it is in meaning",
        "what lowered it:",
        "   25%  better results from the same file",
    ]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_each_shell_has_a_completion_script(cli: Cli, shell: str) -> None:
    code, out, _ = cli("completions", shell)
    assert (code, "vimgrep" in out, "similar" in out) == (0, True, True)
