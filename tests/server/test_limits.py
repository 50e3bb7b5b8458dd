"""Hostile sizes, in a process with a cap on its memory and processor time."""

import sys
from pathlib import Path

import pytest
from workspaces import (
    SHOP,
    indexed,
    run,
    run_json,
    write,
)

from concept_server.search.query import MAX_QUERY_CHARACTERS
from concept_server.service.status import omissions

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits that are enforced")

CAPS = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
"""


def method(body: str) -> str:
    return f"class A {{ void m() {{ {body} }} }}"


def numbered(pattern: str, count: int) -> str:
    return "".join(pattern.format(number) for number in range(count))


INDEXED = {
    "Sum": method(f"x = {numbered('a{} + ', 20_000)} 1;"),
    "Comparisons": method(f"x = {numbered('a < b{} && ', 2000)} true;"),
    "Parentheses": method("x = " + "(" * 20_000 + "1" + ")" * 20_000 + ";"),
    "Unclosed": "package a;" + method("({[" * 20_000),
    "Blocks": method("{" * 20_000 + "}" * 20_000),
    "Chain": method("a" + ".b()" * 20_000 + ";"),
    "Lambdas": method(f"f({numbered('a{} -> ', 10_000)} 0);"),
    "SharedTypes": method(f"M<{numbered('T{}, ', 5000)} T> {numbered('a{}, ', 5000)} a;"),
    "Junk": "package a; class A {" + "a b c ) < " * 5000,
    "TextBlocks": "package a; class A {}" + '\\"""\n' * 30_000,
    "Comments": "class A {}" + "/* \n" * 30_000,
    "InlineTag": "/** {@code" + " " * 200_000 + "*/ class A {}",
    "LongName": "class " + "aB" * 50_000 + " {}",
}
SKIPPED = {
    "Huge": " " * 20_000_000,
    "Classes": "class A {" * 10_000,
    "TypeArguments": method("a<" * 30_000),
    "SharedComment": f"class A {{ /** {'word ' * 20_000} */ int {numbered('a{}, ', 20_000)} a; }}",
}


def test_hostile_files(shop: Path) -> None:
    write(shop, {f"{name}.java": text for name, text in (INDEXED | SKIPPED).items()})
    assert run("index", shop, "--workers", 1, before=CAPS).returncode == 0
    status = omissions(service := indexed(shop))
    assert {path for path, _ in status.skipped} == {f"{name}.java" for name in SKIPPED}
    assert service.read().files == len(SHOP) + len(INDEXED) + len(SKIPPED)


def test_the_graph_of_a_hostile_method(tmp_path: Path) -> None:
    write(tmp_path, {"A.java": INDEXED["SharedTypes"]})
    assert len(run_json("graph", f"{tmp_path / 'A.java'}:1", before=CAPS)["nodes"]) == 10_004


def test_hostile_queries(shop: Path) -> None:
    pieces = ["a", "aB", "a.", "a(", '" ', "a path:*a*a*a*a*a*a*a*b ", numbered("word{} ", 2000), "名"]
    pieces += ["select ", "at a.B.c(B.java:1) ", "/a", "GET /{", "a: ", "Caused by: ", "'a b' ", "update a "]
    queries = [(piece * MAX_QUERY_CHARACTERS)[: MAX_QUERY_CHARACTERS - 4] + " zip" for piece in pieces]
    (shop / "queries").write_text("\n".join(queries), encoding="utf-8")
    searches = """
from pathlib import Path
from concept_server.service import Service, TextRequest
(service := Service([Path()])).index()
for query in Path("queries").read_text(encoding="utf-8").splitlines():
    service.search(TextRequest.of(query))
"""
    too_long = f"import sys; sys.argv.append('a' * {MAX_QUERY_CHARACTERS + 1})"
    done = run("search", before=CAPS + searches + too_long, cwd=shop)
    assert (done.returncode, "the limit is 200,000" in done.stderr) == (2, True)
