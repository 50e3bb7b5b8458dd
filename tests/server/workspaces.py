"""Small Java projects, and ways to index and search them."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from concept_server.indexing.jobs import Stage
from concept_server.search.query import parse_query
from concept_server.search.retrieve.candidates import retrieve
from concept_server.service import Answer, Service, TextRequest
from concept_server.settings import Settings

TIMEOUT = 120
MAIN = "import sys; from concept_server.cli.main import main; sys.exit(main())"
COMMAND = [sys.executable, "-c", MAIN]
RELEASED_BUNDLE = Path(__file__).parents[1] / "model/released/0.2.0/bundle"

REDIRECTS = "give up after too many redirects"
FETCHER = "src/main/java/shop/net/Fetcher.java"
ARCHIVE = "src/main/java/shop/io/Archive.java"
SHOP = {
    FETCHER: """package shop.net;

public class Fetcher {
    private int timeoutSeconds = 30;

    /** Follows redirects, and gives up after too many. */
    public Page follow(URL url) {
        for (int hop = 0; hop < 20; hop++) {
            url = request(url).location();
        }
        throw new IOException("Too many redirects, giving up on " + url);
    }

    /* é🙂 */ void disconnect() {
        socket.close();
    }
}
""",
    ARCHIVE: """package shop.io;

public class Archive {
    /** Packs the files into a zip. */
    public void compress(List<Path> files) {
        files.forEach(zip::add);
    }

    void verify(Entry entry) {
        log.warn("Stored checksum of {} does not match after {} bytes", entry, size);
    }
}
""",
    "src/main/java/shop/Invoice.java": """package shop;

public class Invoice {
    enum State { DRAFT, PAID }

    /** Adds the sales tax to the price. */
    public long priceWithTax(long cents) {
        return cents + cents * rate / 100;
    }

    /** Sends an email to the customer. */
    public void sendEmail(String address) {
        smtp.send(address);
    }
}
""",
}
SHOP_DECLARATIONS = 13


def write(root: Path, files: dict[str, str]) -> Path:
    root.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    return root


def java_class(name: str, *methods: str) -> str:
    return f"class {name} {{\n" + "".join(f"    void {method}() {{}}\n" for method in methods) + "}\n"


def many_fields(files: int, fields: int) -> dict[str, str]:
    """Many declarations that are quick to embed."""
    members = "".join(f"    int f{number};\n" for number in range(fields))
    return {f"bulk/B{number}.java": f"class B{number} {{\n{members}}}\n" for number in range(files)}


class Searcher(Service):
    def ask(self, text: str, limit: int = 10, detail: str = "quick") -> Answer:
        return self.search(TextRequest.of(text, limit, detail=detail))

    def retrieve(self, text: str):
        return retrieve(
            parse_query(text),
            self.scopes.snapshot(),
            self.model.embedder.encoder,
            self.model.rankers.word_table,
        )


def indexed(*roots: Path, **settings: Any) -> Searcher:
    return refreshed(Searcher(list(roots), Settings(**settings)))


def refreshed(service: Searcher) -> Searcher:
    service.index()
    return service


def run_jobs(collection, stage: Stage, at_most: int = 1000) -> None:
    """Does a scheduler's work by hand, so that a test can act between two jobs."""
    collection.wanted = stage
    for _ in range(at_most):
        if job := next(filter(None, (collection.next_job(each, True) for each in Stage if each)), None):
            job.run()
        else:
            return


def names(service: Searcher, query: str) -> list[str]:
    return [result.name for result in service.ask(query, 100).results]


def contents(service: Searcher) -> list[tuple[str, str, int]]:
    """Every declaration that a search could give, with its file and line."""
    service.scopes.workspace.buffers.index_small_ones()
    snapshot = service.scopes.snapshot()
    rows = snapshot.live.nonzero()[0]
    entries = zip(rows, snapshot.entries(rows), strict=True)
    return sorted(
        (snapshot.location(row)[1].path, entry.name, entry.name_start.line) for row, entry in entries
    )


def run(*arguments: object, before: str = "", **options: Any) -> subprocess.CompletedProcess[str]:
    """Runs the command line, after the Python statements in `before`."""
    command = [sys.executable, "-c", f"{before}\n{MAIN}", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=TIMEOUT, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_json(*arguments: object, **options: Any) -> Any:
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def workers_of(pid: int) -> list[psutil.Process]:
    children = psutil.Process(pid).children()
    if sys.platform == "win32":  # it has no resource tracker, and Wine does not tell command lines
        # Wine lists a process that is still being created. A worker lowers its priority once it runs.
        return [child for child in children if child.nice() == psutil.BELOW_NORMAL_PRIORITY_CLASS]
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
