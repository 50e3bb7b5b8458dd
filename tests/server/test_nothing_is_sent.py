"""No process opens an internet socket or writes outside the cache. strace sees native code too."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from workspaces import COMMAND, REDIRECTS, TIMEOUT, many_fields, write

# onnxruntime's uploader wakes some seconds after the import.
SECONDS_OF_LIFE = 20
OWN_NETWORK = ["unshare", "--map-root-user", "--net"]

can_trace = shutil.which("strace") and subprocess.run([*OWN_NETWORK, "true"]).returncode == 0
needs_tracing = pytest.mark.skipif(
    not can_trace and not (os.environ.get("CI") and sys.platform == "linux"),
    reason="needs strace and network namespaces",
)


class Traced:
    """A process with a network and a home of its own. It has no `CI` variable, which libraries obey."""

    def __init__(self, folder: Path, *command: object) -> None:
        self.home, self._trace = folder / "home", folder / "trace"
        self.home.mkdir(parents=True)
        trace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=socket", f"--output={self._trace}"]
        self.process = subprocess.Popen(
            [*OWN_NETWORK, *trace, *map(str, command)],
            env={"PATH": os.environ["PATH"], "HOME": str(self.home), "TMPDIR": str(self.home)},
            cwd=self.home,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def send(self, method: str, params: object, *, framed: bool, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(
            b"Content-Length: %d\r\n\r\n%s" % (len(body), body) if framed else body + b"\n"
        )
        self.process.stdin.flush()

    def wait_for(self, text: bytes) -> None:
        seen = b""
        while text not in seen:
            more = self.process.stdout.read1()
            assert more, seen
            seen += more

    def internet_sockets(self) -> list[str]:
        return re.findall(r"socket\(AF_INET.*", self._trace.read_text())

    def files_outside_the_cache(self) -> list[Path]:
        cache = self.home / ".cache" / "concept-search"
        return [
            path for path in self.home.rglob("*") if path != cache.parent and not path.is_relative_to(cache)
        ]


@needs_tracing
def test_the_trace_sees_native_code_in_a_child_process(tmp_path: Path) -> None:
    native = "import ctypes, os; os.wait() if os.fork() else ctypes.CDLL(None).socket(2, 1, 0)"
    traced = Traced(tmp_path, sys.executable, "-c", native)
    traced.process.communicate(timeout=TIMEOUT)
    assert len(traced.internet_sockets()) == 1


@needs_tracing
def test_servers_workers_and_commands_keep_to_themselves(shop: Path, tmp_path: Path) -> None:
    write(shop, many_fields(files=7, fields=100))  # enough for worker processes
    subprocess.run("git init -q && git add .", shell=True, cwd=shop, check=True)  # its index is read too
    commands = {"lsp": ["lsp"], "mcp": ["mcp", shop], "search": ["search", REDIRECTS, shop]}
    lsp, mcp, search = every = [Traced(tmp_path / name, *COMMAND, *own) for name, own in commands.items()]
    with ExitStack() as running:
        for each in every:
            running.enter_context(each.process)
        lsp.send("initialize", {"capabilities": {}, "rootUri": shop.as_uri()}, framed=True, id=1)
        lsp.send("initialized", {}, framed=True)
        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "", "version": ""},
        }
        mcp.send("initialize", hello, framed=False, id=1)
        mcp.send("notifications/initialized", {}, framed=False)
        search.wait_for(b"Fetcher.follow")
        with pytest.raises(subprocess.TimeoutExpired):
            lsp.process.wait(SECONDS_OF_LIFE)
        lsp.send("conceptSearch/search", {"query": REDIRECTS}, framed=True, id=2)
        mcp.send("tools/call", {"name": "search", "arguments": {"query": REDIRECTS}}, framed=False, id=2)
        for server in (lsp, mcp):
            server.wait_for(b"Fetcher.java")
    assert [each.internet_sockets() for each in every] == [[], [], []]
    assert [each.files_outside_the_cache() for each in every] == [[], [], []]


@pytest.mark.parametrize("package", ["concept_model", "concept_server", "concept_training"])
def test_each_package_switches_telemetry_off_before_onnxruntime_can_load(package: str) -> None:
    code = (
        f"import {package}, os, sys; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split() == [b"1", b"False"]
