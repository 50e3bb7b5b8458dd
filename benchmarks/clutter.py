"""What ignored folders and linked packages cost a language server, at its start and when idle. Linux only."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable
from itertools import permutations
from pathlib import Path
from statistics import median

from lsp_client import Server

EXAMPLES = Path(__file__).parent.parent / "examples"
STARTS, IDLE_SECONDS = 3, 10


def ignored_folders(tree: Path) -> None:
    for number in range(30_000):
        (tree / f"node_modules/p{number // 100}/d{number}").mkdir(parents=True)


def linked_packages(tree: Path) -> None:
    """As pnpm lays them out."""
    for one, other in permutations(range(50), 2):
        (modules := tree / f"packages/p{one}/node_modules").mkdir(parents=True, exist_ok=True)
        (modules / f"p{other}").symlink_to(f"../../p{other}")


LAYOUTS: dict[str, Callable[[Path], None]] = {
    "Nothing": lambda _: None,
    "30,000 ignored folders": ignored_folders,
    "50 pnpm packages that link to each other": linked_packages,
}


def measure(tree: Path, idle_seconds: float) -> tuple[float, float]:
    """The seconds until an answer is complete, and the processor's milliseconds in the rest that follows."""
    with tempfile.TemporaryDirectory() as os.environ["CONCEPT_SEARCH_CACHE"]:
        server = Server(tree)
        while not server.search("give up after too many redirects")[0]["complete"]:
            time.sleep(0.02)
        ready = server.age
        time.sleep(0.5)
        before = server.cpu_seconds
        time.sleep(idle_seconds)
        used = server.cpu_seconds - before
        server.close()
    return ready, 1000 * used


if __name__ == "__main__":
    print(f"| Beside the code | Ready (s) | CPU in {IDLE_SECONDS} idle seconds (ms) |\n|---|---|---|")
    for name, add in LAYOUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            tree = shutil.copytree(EXAMPLES, Path(folder, "project"))
            (tree / ".gitignore").write_text("node_modules/\n")
            add(tree)
            runs = [measure(tree, IDLE_SECONDS * (run == 0)) for run in range(STARTS)]
            print(f"| {name} | {median(ready for ready, _ in runs):.2f} | {runs[0][1]:.0f} |", flush=True)
