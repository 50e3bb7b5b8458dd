"""Times Concept Search from a cold start, over LSP and on the command line, beside semble. Linux only."""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np

from concept_server.service import Service, TextRequest
from lsp_client import COMMAND, Server

HERE = Path(__file__).parent
Figures = dict[str, float]

# Each of our figures, its label, and the figure of semble's that it is compared with.
ROWS = {
    "first": ("LSP: first results (s)", "first"),
    "files": ("LSP: every file searchable (s)", "first"),
    "vectors": ("LSP: every vector built (s)", "first"),
    "busy_p95": ("LSP: query while building vectors, p95 (ms)", None),
    "p50": ("LSP: warm query, p50 (ms)", "p50"),
    "p95": ("LSP: warm query, p95 (ms)", "p95"),
    "inside": ("Inside the process: warm query, p50 (ms)", "p50"),
    "edit": ("LSP: unsaved edit to its result (ms)", None),
    "memory": ("Server's peak memory (MB)", "memory"),
    "workers": ("Workers' peak memory, together (MB)", None),
    "all_memory": ("All processes' peaks, added up (MB)", "all_memory"),
    "cli_cold": ("Command line: cold search (s)", "first"),
    "cli_warm": ("Command line: warm search (s)", "first"),
}


def read_queries(folder: Path) -> list[str]:
    lines = [line for file in sorted(folder.glob("*.jsonl")) for line in file.read_text().splitlines()]
    return [json.loads(line)["query"] for line in random.Random(0).sample(lines, len(lines))]


def time_lsp(tree: Path, queries: list[str]) -> Figures:
    figures: Figures = {}
    busy = []
    server = Server(tree)
    # Other queries than the timed ones, so that those are new to the server.
    for query in cycle(read_queries(HERE.parent / "training/queries/ranker")):
        answer, milliseconds = server.search(query)
        if "files" in figures:
            busy.append(milliseconds)
        if answer["results"]:
            figures.setdefault("first", server.age)
            if answer["filesIndexed"] == answer["filesTotal"]:
                figures.setdefault("files", server.age)
        if answer["complete"]:
            break
        time.sleep(0.5 if "files" in figures and server.age > 10 else 0.1)
    figures["vectors"] = server.age
    time.sleep(2)
    figures["p50"], figures["p95"] = np.percentile([server.search(query)[1] for query in queries], [50, 95])
    figures["edit"] = time_edits(server, tree)
    server.close()
    memory = {"memory": server.peak_mb, "workers": server.workers_peak_mb}
    memory["all_memory"] = sum(memory.values())
    return figures | memory | {"busy_p95": float(np.percentile(busy or [0], 95))}


def time_edits(server: Server, tree: Path) -> float:
    """The median, in a file that is larger than nine in ten."""
    files = sorted(tree.resolve().rglob("*.java"), key=lambda file: file.stat().st_size)
    file = files[len(files) * 9 // 10]
    text, document = file.read_text(errors="replace"), {"uri": file.as_uri(), "version": 1}
    server.notify("textDocument/didOpen", {"textDocument": document | {"languageId": "java", "text": text}})
    times = []
    for number in range(9):
        name, start = f"justTyped{number}", time.perf_counter()
        changes = [{"text": f"{text}\nclass Extra {{ void {name}() {{}} }}"}]
        server.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        assert server.search(name)[0]["results"][0]["name"] == name
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def time_command(tree: Path, query: str) -> float:
    start = time.perf_counter()
    subprocess.run([COMMAND, "search", query, tree], check=True, capture_output=True)
    return time.perf_counter() - start


def time_inside(tree: Path, queries: list[str]) -> float:
    """The median without a round trip, as semble is timed. It runs in a process of its own."""
    (service := Service([tree])).index()
    clock = [time.perf_counter()]
    for query in queries:
        service.search(TextRequest.of(query))
        clock.append(time.perf_counter())
    return 1000 * float(np.median(np.diff(clock)))


def time_ours(tree: Path, queries: list[str]) -> Figures:
    with tempfile.TemporaryDirectory() as os.environ["CONCEPT_SEARCH_CACHE"]:
        cold = time_command(tree, queries[0])
    with tempfile.TemporaryDirectory() as os.environ["CONCEPT_SEARCH_CACHE"]:
        figures = time_lsp(tree, queries)
        with ProcessPoolExecutor(1) as other:
            figures["inside"] = other.submit(time_inside, tree, queries).result()
        return figures | {"cli_cold": cold, "cli_warm": median(time_command(tree, q) for q in queries[:7])}


def time_semble(python: Path, tree: Path, queries: list[str]) -> Figures:
    command = [python, HERE / "time_semble.py", tree]
    return json.loads(subprocess.check_output(command, input=json.dumps(queries), text=True).splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+")
    parser.add_argument("--semble", type=Path, metavar="PYTHON", help="the Python of semble's environment")
    arguments = parser.parse_args()
    queries = read_queries(HERE / "queries")
    print(
        re.search("model name.*: (.*)", Path("/proc/cpuinfo").read_text())[1], f"with {os.cpu_count()} cores"
    )
    for tree in arguments.trees:
        for file in tree.rglob("*.java"):  # so that whoever goes first does not pay for a cold disk
            file.read_bytes()
        theirs = time_semble(arguments.semble, tree, queries) if arguments.semble else {}
        ours = time_ours(tree, queries)
        print(f"\n| {tree.name} | Concept Search | semble | Ratio |\n|---|---|---|---|")
        for name, (label, peer) in ROWS.items():
            compared = f"{theirs[peer]:.1f} | {ours[name] / theirs[peer]:.3f}" if peer in theirs else "|"
            print(f"| {label} | {ours[name]:.2f} | {compared} |", flush=True)


if __name__ == "__main__":
    main()
