"""Times library and similar-code queries from an empty cache, over LSP, MCP and the command line."""

import argparse
import asyncio
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from mcp import Client, StdioServerParameters

from concept_model.java.declarations import parse_file
from concept_model.source import read_source
from lsp_client import COMMAND, Server
from speed import HERE, read_queries

_METHODS = 200


def report(what: str, milliseconds: list[float]) -> None:
    print("| {} | {:.1f} | {:.1f} |".format(what, *np.percentile(milliseconds, [50, 95])), flush=True)


def some_methods(tree: Path) -> list[tuple[Path, int]]:
    files = sorted(tree.resolve().rglob("*.java"))
    every = [
        (file, each.name_start.line)
        for file in random.Random(0).sample(files, min(len(files), _METHODS))
        for each in parse_file(read_source(file)).declarations
        if each.kind == "method" and each.body
    ]
    return random.Random(0).sample(every, min(len(every), _METHODS))


def index_from_cold(server: Server, workspace_queries: list[str]) -> None:
    while not server.search("warm up")[0]["complete"]:
        time.sleep(0.1)
    asked, seen, busy, busy_workspace = server.age, {}, [], []
    for number, query in enumerate(read_queries(HERE.parent / "training/queries/library") * 10):
        answer, milliseconds = server.search(f"scope:libraries {query}")
        if answer["results"]:
            seen.setdefault("first results", server.age - asked)
            if answer["filesIndexed"] == answer["filesTotal"]:
                seen.setdefault("every file searchable", server.age - asked)
        if answer["complete"]:
            break
        busy.append(milliseconds)
        busy_workspace.append(server.search(workspace_queries[number % len(workspace_queries)])[1])
        time.sleep(0.5)
    seen["every vector built"] = server.age - asked
    print(
        f"{answer['filesTotal']:,} files:", ", ".join(f"{name} {value:.1f} s" for name, value in seen.items())
    )
    print("\n| Query | p50 (ms) | p95 (ms) |\n|---|---|---|")
    report("LSP: libraries, while they are indexed", busy)
    report("LSP: workspace, while libraries are indexed", busy_workspace)


def time_lsp(tree: Path, options: list[str], questions: list[str], methods: list[tuple[Path, int]]) -> None:
    server, workspace_queries = Server(tree, *options), read_queries(HERE / "queries")
    index_from_cold(server, workspace_queries)
    time.sleep(2)
    for scope, queries in ("workspace", workspace_queries), ("libraries", questions), ("all", questions):
        report(f"LSP: search, {scope}", [server.search(f"scope:{scope} {query}")[1] for query in queries])
    for scope in ("workspace", "all"):
        places = [(file.as_uri(), {"line": line, "character": 0}) for file, line in methods]
        asked = [
            {"uri": uri, "range": {"start": at, "end": at}, "scope": scope, "limit": 10} for uri, at in places
        ]
        report(f"LSP: similar, {scope}", [server.timed("conceptSearch/similar", each)[1] for each in asked])
    server.close()
    print(f"| Server's peak memory (MB) | {server.peak_mb:.0f} | |")


async def time_mcp(tree: Path, options: list[str], questions: list[str]) -> None:
    server = StdioServerParameters(command=COMMAND, args=["mcp", str(tree), *options], env=dict(os.environ))
    async with Client(server) as client:
        for scope in ("workspace", "all"):
            times = []
            for query in questions:
                start = time.perf_counter()
                await client.call_tool("search", {"query": query, "scope": scope})
                times.append(1000 * (time.perf_counter() - start))
            report(f"MCP: search, {scope}", times)


def time_command(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([COMMAND, *map(str, arguments)], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="the workspace")
    parser.add_argument("--jdk", required=True, help="a JDK's home folder")
    arguments = parser.parse_args()
    tree, options = arguments.tree, ["--jdk", arguments.jdk]
    questions, methods = read_queries(HERE / "jdk"), some_methods(tree)
    with tempfile.TemporaryDirectory() as os.environ["CONCEPT_SEARCH_CACHE"]:
        time_lsp(tree, options, questions, methods)
        asyncio.run(time_mcp(tree, options, questions))
        for scope in ("workspace", "all"):
            rest = [tree, *options, "--scope", scope]
            report(
                f"Command line: search, {scope}", [time_command("search", q, *rest) for q in questions[:10]]
            )
            places = [f"{file}:{line + 1}" for file, line in methods[:10]]
            report(f"Command line: similar, {scope}", [time_command("similar", at, *rest) for at in places])
    with tempfile.TemporaryDirectory() as os.environ["CONCEPT_SEARCH_CACHE"]:
        first, *next_ones = (
            time_command("search", q, tree, *options, "--scope", "libraries") for q in questions[:6]
        )
        print(f"\nCommand line, cold: {first / 1000:.1f} s, then {median(next_ones) / 1000:.1f} s a search")


if __name__ == "__main__":
    main()
