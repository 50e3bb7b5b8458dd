"""The MCP server, in a subprocess, through the SDK's own client."""

import os
import re
from pathlib import Path

import pytest
from archives import DELETE, TOOLS, depend_on, publish
from editor import eventually
from mcp import Client, StdioServerParameters
from workspaces import COMMAND, FETCHER, MAIN, REDIRECTS, SHOP, TIMEOUT, java_class, many_fields, run, write

# On Windows, asyncio wakes itself through a pair of sockets on the loopback interface.
NO_NETWORK = """import socket, sys
pair = socket.socketpair()
socket.socketpair = lambda: pair
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(event))
"""
MORE_THAN_A_QUERY_EMBEDS = many_fields(1, 200)
NEVER_EMBEDS = """from concept_server.indexing.collection import Collection
Collection._embedding_job = lambda *_: None
"""
WORKERS_DIE = """import functools, os
from concept_server.indexing import collection, workers
collection._MIN_{}_FOR_WORKERS = 1
submit = workers.Workers.submit
workers.Workers.submit = lambda self, tag, work: submit(self, tag, functools.partial(os._exit, 1))
"""


def agent(folder: Path, before: str = NO_NETWORK, **options) -> Client:
    arguments = ["-c", f"{before}\n{MAIN}", "mcp", str(folder)]
    server = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    return Client(server, read_timeout_seconds=TIMEOUT, **options)


async def call(client: Client, tool: str, fails: bool = False, **arguments) -> str:
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_read_only_tools_give_compact_results(shop: Path, mode: str) -> None:
    async with agent(shop, mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        required = {name: tool.input_schema["required"] for name, tool in tools.items()}
        assert required == {"search": ["query"], "similar": ["path", "line"], "calls": ["name"]}
        for parameter in (
            each for tool in tools.values() for each in tool.input_schema["properties"].values()
        ):
            assert parameter["type"] in ("string", "integer") and parameter.get("default", "") is not None
        assert FETCHER in await call(client, "search", query=REDIRECTS, scope=None)
        assert all(tool.annotations.read_only_hint for tool in tools.values())
        lines = (await call(client, "search", query=REDIRECTS, limit=1)).splitlines()
    assert lines[:3] == [
        f"{FETCHER}:7-12 Fetcher.follow",
        "  public Page follow(URL url)",
        "  Follows redirects, and gives up after too many",
    ]
    assert lines[3].startswith("  why: ")


async def test_the_very_next_call_sees_a_change(shop: Path) -> None:
    async with agent(shop) as client:
        await call(client, "search", query=REDIRECTS)
        write(
            shop,
            {
                "Cafe.java": java_class("Cafe", "brewCoffee"),
                "Copy.java": SHOP[FETCHER].replace("follow", "go"),
            },
        )
        assert (await call(client, "search", query="brew coffee")).startswith("Cafe.java:2-2 Cafe.brewCoffee")
        assert (await call(client, "similar", path="Copy.java", line=8)).startswith(f"{FETCHER}:7-12")
        (shop / "Cafe.java").unlink()
        assert "brewCoffee" not in await call(client, "search", query="brew coffee")


async def test_a_cold_index_answers_and_says_so_if_that_matters(shop: Path) -> None:
    async with agent(write(shop, MORE_THAN_A_QUERY_EMBEDS), NEVER_EMBEDS) as client:
        text = await call(client, "search", query=REDIRECTS)
        alike = await call(client, "similar", path=FETCHER, line=8)
    assert text.startswith(FETCHER) and "Still indexing" not in text
    assert "Still indexing (building vectors)" in alike


@pytest.mark.parametrize("stage", ["BYTES", "ROWS"], ids=["reading", "embedding"])
async def test_workers_that_keep_dying_are_named(shop: Path, stage: str) -> None:
    async with agent(write(shop, MORE_THAN_A_QUERY_EMBEDS), WORKERS_DIE.format(stage)) as client:

        async def told() -> bool:
            return "keep dying" in (await client.call_tool("search", {"query": REDIRECTS})).content[0].text

        await eventually(told)
        text = await call(client, "search", fails=stage == "BYTES", query=REDIRECTS)
    assert "keep dying" in text and "Still indexing" not in text
    assert text.startswith(FETCHER) == (stage == "ROWS")


async def test_libraries_can_be_searched_and_compared(shop: Path, home: Path) -> None:
    publish(home, "tools", TOOLS)
    depend_on(shop, "tools")
    async with agent(shop) as client:

        async def best():
            text = await call(client, "search", query=DELETE, scope="libraries")
            return re.match(r"(.+):5-10 Disk.removeTree \[org.acme:tools:1.0]", text)

        copy = (await eventually(best))[1]
        assert Path(copy).read_text() == next(iter(TOOLS.values()))
    async with agent(shop) as client:  # an agent remembers paths for longer than a server runs
        assert "removeTree" not in await call(client, "similar", path=copy, line=6, scope="all")


async def test_nothing_outside_is_read_and_errors_name_their_cause(shop: Path, tmp_path: Path) -> None:
    secret = write(tmp_path, {"Secret.java": java_class("Secret", "hidden")}) / "Secret.java"
    write(shop, {".gitignore": "Ignored.java", "Ignored.java": secret.read_text()})
    if os.name != "nt":  # there, making a link needs a privilege
        (shop / "Link.java").symlink_to(secret)
    async with agent(shop) as client:
        for path in (
            secret,
            "../Secret.java",
            "Link.java",
            "Ignored.java",
            "Absent.java",
            ".gitignore",
            "a\0b",
        ):
            refusal = await call(client, "similar", fails=True, path=str(path), line=2)
            assert "is not a Java or Kotlin file of the workspace" in refusal
        assert "not in a method" in await call(client, "similar", fails=True, path=FETCHER, line=1)
        assert "the query is empty" in await call(client, "search", fails=True, query=" ")
        assert "limit" in await call(client, "search", fails=True, query="zip", limit=0)
        assert "Secret" not in await call(client, "search", query="Secret hidden")


def test_it_ends_with_its_input_and_explains_a_missing_extra(shop: Path) -> None:
    assert run("mcp", shop, input="").returncode == 0
    done = run("mcp", shop, before="import sys; sys.modules['mcp'] = None")
    assert (done.returncode, 'pip install ".[mcp]"' in done.stderr) == (2, True)
