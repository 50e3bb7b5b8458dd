"""Uses a built server through each of its fronts. Run this with the server's own Python."""

import asyncio
import json
import os
import subprocess
import sys
import time
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mcp import Client, StdioServerParameters

SERVER = Path(sys.prefix).parent
COMMAND = SERVER / ("concept-search.exe" if os.name == "nt" else "concept-search")
TIMEOUT = 300
REDIRECTS = "give up after too many redirects"
FILES = {
    "Fetcher.java": """class Fetcher {
    /** Follows redirects, and gives up after too many. */
    Page follow(URL url) { return load(url, MAX_HOPS); }
    void quit() { throw new Error("Größe & 100% <wrong>"); }
}""",
    "Lawn.kt": "class Lawn {\n    fun mowTheGrass() = blade.spin()\n}\n",
    "application.yml": "shop:\n  retries: 3\n",
    ".gitignore": "target\n",
    # Enough declarations for worker processes to embed them.
    "Many.java": "class Many {\n" + "".join(f"int count{n}() {{ return {n}; }}\n" for n in range(600)) + "}",
    # Python must import none of these, whether from the current folder or from PYTHONPATH.
    **dict.fromkeys(("numpy.py", "json.py", "sitecustomize.py"), "import os; os._exit(9)"),
}


class Standalone(unittest.TestCase):
    project: Path
    env: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        home = Path(cls.enterClassContext(TemporaryDirectory(ignore_cleanup_errors=True)))
        cls.project = home / "my shöp"
        cls.project.mkdir()
        for name, text in FILES.items():
            (cls.project / name).write_bytes(text.encode())
        others = dict.fromkeys(("PATH", "PYTHONPATH", "PYTHONHOME"), str(cls.project))
        cls.env = os.environ | others | {"CONCEPT_SEARCH_CACHE": str(home / "cache")}
        cls.output_of("index")

    @classmethod
    def output_of(cls, *arguments: str, given: str = "", command: Path = COMMAND) -> str:
        options: dict[str, Any] = {
            "cwd": cls.project,
            "env": cls.env,
            "timeout": TIMEOUT,
            "encoding": "utf-8",
        }
        done = subprocess.run([command, *arguments], input=given, capture_output=True, **options)
        assert done.returncode == 0 and "Warning" not in done.stderr, done
        return done.stdout

    def first(self, query: str, **options: Any) -> str:
        return json.loads(self.output_of("search", query, "--json", **options))["results"][0]["name"]

    def test_every_declaration_has_its_vector(self) -> None:
        status = json.loads(self.output_of("status", "--json"))
        self.assertEqual((status["files"], status["complete"]), (3, True))

    def test_java_and_kotlin_are_searched(self) -> None:
        self.assertEqual(self.first(REDIRECTS), "follow")
        self.assertEqual(self.first("mow the grass"), "mowTheGrass")

    def test_a_query_arrives_as_it_was_written(self) -> None:
        query = '"Größe & 100% <wrong>"'
        self.assertEqual(self.first(query), "quit")
        self.assertEqual(self.first("-", given=query), "quit")

    def test_the_exit_code_is_passed_on(self) -> None:
        with self.assertRaisesRegex(AssertionError, "returncode=2.*no such folder"):
            self.output_of("index", "absent")

    @unittest.skipIf(os.name == "nt", "making a link needs a privilege")
    def test_a_link_to_the_command_works(self) -> None:
        (link := self.project.with_name("link")).symlink_to(COMMAND)
        self.assertIn("concept-search", self.output_of("completions", "bash", command=link))

    def test_an_editor_is_answered(self) -> None:
        pipe = subprocess.PIPE
        with subprocess.Popen([COMMAND, "lsp"], stdin=pipe, stdout=pipe, env=self.env) as server:
            start: object = {"processId": None, "rootUri": self.project.as_uri(), "capabilities": {}}
            _send(server, id=1, method="initialize", params=start)
            _receive(server, id=1)
            _send(server, method="initialized", params={})
            # An editor is answered at once, from what has been read so far.
            deadline, symbols = time.monotonic() + TIMEOUT, ""
            while "follow" not in symbols and time.monotonic() < deadline:
                time.sleep(0.1)
                _send(server, id=2, method="workspace/symbol", params={"query": REDIRECTS})
                symbols = str(_receive(server, id=2))
            _send(server, id=3, method="shutdown")
            _receive(server, id=3)
            _send(server, method="exit")
        self.assertIn("follow", symbols)
        self.assertEqual(server.returncode, 0)

    def test_an_agent_is_answered(self) -> None:
        async def ask() -> str:
            server = StdioServerParameters(
                command=str(COMMAND), args=["mcp", str(self.project)], env=self.env
            )
            async with Client(server, read_timeout_seconds=TIMEOUT) as client:
                return str((await client.call_tool("search", {"query": REDIRECTS, "limit": 1})).content)

        self.assertIn("Fetcher.java:3-3 Fetcher.follow", asyncio.run(ask()))

    def test_every_licence_that_is_named_is_there(self) -> None:
        lines = (SERVER / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8").splitlines()
        self.assertLessEqual({"python", "onnxruntime", "numpy"}, {line.partition(" ")[0] for line in lines})
        self.assertEqual([n for n in lines if n.startswith("  ") and not (SERVER / n.strip()).is_file()], [])


def _send(server: subprocess.Popen[bytes], **message: object) -> None:
    assert server.stdin
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def _receive(server: subprocess.Popen[bytes], id: int) -> Any:
    assert server.stdout
    while True:
        length = int(server.stdout.readline().partition(b":")[2])
        while server.stdout.readline().strip():
            pass
        message = json.loads(server.stdout.read(length))
        if message.get("id") == id and "method" not in message:
            return message


if __name__ == "__main__":
    unittest.main()
