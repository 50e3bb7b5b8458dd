"""Kotlin beside Java, through each front. tests/model holds what is found in a file."""

from pathlib import Path

import pytest
from archives import jar
from editor import editing
from test_mcp import agent, call
from workspaces import SHOP, Searcher, indexed, run, run_json, write

BASKET = "src/main/kotlin/shop/Basket.kt"
KOTLIN = """package shop

/** Rounds a price to whole [cents]. */
fun Double.inCents(): Long = Math.round(this * 100)

class Basket(val owner: String) {
    private val items = mutableListOf<Item>()

    fun remove(item: Item) {
        check(items.remove(item)) { "No ${item.name} in the basket of $owner" }
    }

    fun checksum(file: Path): String {
        val digest = MessageDigest.getInstance("SHA-256")
        Files.newInputStream(file).use { input -> digest.update(input.readAllBytes()) }
        return HexFormat.of().formatHex(digest.digest())
    }

    companion object {
        fun empty() = Basket("nobody")
    }
}
"""
JAVA = """class Misc {
    String print(Path price) throws Exception {
        MessageDigest tax = MessageDigest.getInstance("MD5");
        try (InputStream customer = Files.newInputStream(price)) { tax.update(customer.readAllBytes()); }
        return HexFormat.of().formatHex(tax.digest());
    }
}
"""
FILES = SHOP | {
    BASKET: KOTLIN,
    "Misc.java": JAVA,
    "src/commonTest/kotlin/Checks.kt": "class Checks { fun `rounds a price to whole cents`() {} }",
    "generated/Copy.kt": KOTLIN.partition("class")[0],
    "Report.scala": "class Report { def print() = 1 }",
    "build.gradle.kts": "plugins { java }",
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write(tmp_path_factory.mktemp("mixed").resolve(), FILES)


@pytest.fixture(scope="module")
def service(mixed: Path) -> Searcher:
    return indexed(mixed)


@pytest.mark.parametrize(
    ("query", "name", "kind"),
    [
        ("round a price to whole cents", "inCents", "method"),
        ("No teapot in the basket of Ada", "remove", "method"),
        ("Basket.owner", "owner", "field"),
        ("Basket.empty", "empty", "method"),
        ("Basket.kt", "Basket", "class"),
    ],
)
def test_the_answer_comes_before_tests_and_generated_code(service: Searcher, query, name, kind) -> None:
    best = service.ask(query).results[0]
    assert (best.path, best.name, best.kind, bool(best.reasons)) == (BASKET, name, kind, True)


@pytest.mark.parametrize(
    ("filters", "suffixes"),
    [
        ("lang:kotlin", {".kt"}),
        ("lang:Java", {".java"}),
        ("-lang:kt", {".java"}),
        ("lang:java,kt", {".kt", ".java"}),
    ],
)
def test_the_language_filter(service: Searcher, filters: str, suffixes: set[str]) -> None:
    assert {
        result.file.suffix for result in service.ask(f"digest of a file {filters}", 30).results
    } == suffixes


def test_similar_code_crosses_the_languages(mixed: Path) -> None:
    for place, name in ((f"{BASKET}:14", "print"), (f"{BASKET}:14-16", "print"), ("Misc.java:3", "checksum")):
        assert run_json("similar", place, cwd=mixed)["results"][0]["name"] == name, place


def test_other_languages_are_counted_and_refused(mixed: Path) -> None:
    assert run_json("status", mixed)["otherLanguages"] == {"Scala": 1}
    assert "Scala 1" in run("status", mixed).stdout
    for command in ("graph", "similar"):
        done = run(command, "Report.scala:1", cwd=mixed)
        assert (done.returncode, "does not read Scala" in done.stderr) == (2, True)


def test_a_library_in_kotlin(shop: Path, tmp_path: Path) -> None:
    sources = jar(tmp_path / "a.jar", {"shop/Basket.kt": KOTLIN.replace("fun remove", "internal fun remove")})
    service = indexed(shop, libraries=(str(sources),))
    public, internal = (service.ask(name).results[0] for name in ("inCents", "Basket.remove"))
    assert (public.internal, internal.internal, "fun Double.inCents" in public.file.read_text()) == (
        False,
        True,
        True,
    )


async def test_half_typed_text_and_its_graph_in_an_editor(mixed: Path) -> None:
    file = mixed / BASKET
    async with editing(mixed) as editor:
        await editor.complete_search("basket")
        editor.open(
            file,
            KOTLIN.replace(
                "    fun remove", "    fun add(item: Item) {\n        items.add(\n    }\n    fun remove"
            ),
        )
        assert [await editor.places(name) for name in ("add", "remove")] == [
            [(file.as_uri(), n)] for n in (8, 11)
        ]
        graph = await editor.request("conceptSearch/graph", {"uri": file.as_uri(), "line": 12})
        assert [(node.name, node.range.start.line) for node in graph.nodes[:2]] == [
            ("remove", 11),
            ("item", 11),
        ]
        (test,) = (
            r for r in (await editor.search("rounds a price tests:only")).results if r.kind == "method"
        )
        assert test.selectionRange.end.character - test.selectionRange.start.character == len(test.name) + 2


async def test_an_agent(mixed: Path) -> None:
    async with agent(mixed) as client:
        assert (await call(client, "search", query="Basket.remove")).startswith(
            f"{BASKET}:9-11 Basket.remove"
        )
        assert (await call(client, "similar", path=BASKET, line=14)).startswith("Misc.java:2-6")
