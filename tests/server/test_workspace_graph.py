"""A method in its workspace: what leads to it, and what it reaches."""

from pathlib import Path

import pytest
from application import APPLICATION, JAVA, KOTLIN, PASSWORD, RESOURCES
from editor import editing, eventually
from lsprotocol import types
from workspaces import Searcher, indexed, run, run_json, write

from concept_server.service import Node, callers_query, workspace_graph

FILES = APPLICATION | {
    JAVA + "Clerk.java": """package shop;
class Clerk {
    private Orders orders;
    private Stock stock;
    @Operation(summary = "Select one from the list (any)") void file(Order order) {
        orders.save(order);
        later(new Runnable() { public void run() { stock.fourteen(1); } });
    }
    void count(String column) {
        em.query("select o from Order o where o." + column + " = :x").setParameter("x", "no part of it");
        StringBuilder sql = new StringBuilder("delete from shelf");
        log("Could not select a row from it (yet)" + column.replace("this", "that"));
        sql.append(" where id = ?");
    }
    void again(int n) { again(n - 1); again(); }
    void again() { /* 🙂 */ again(1); }
}""",
    KOTLIN + "Bank.kt": """package shop
interface Bank { @GET("rates/{day}") fun rates(day: String): Int }
@Dao interface Notes { @Insert fun keep(order: Order) }
class Teller(private val bank: Bank) {
    fun ask(day: Day) = bank.rates("${day.name}")
}""",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write(tmp_path_factory.mktemp("application").resolve(), FILES)


@pytest.fixture(scope="module")
def service(root: Path) -> Searcher:
    return indexed(root)


def at(root: Path, name: str, text: str) -> tuple[Path, tuple[int, int]]:
    path = (KOTLIN if name.endswith(".kt") else JAVA) + name
    before = FILES[path][: FILES[path].index(text)].split("\n")
    return root / path, (len(before) - 1, len(before[-1]))


def lines(node: Node, direction: str, indent: str = "") -> list[str]:
    return [
        line
        for each in node.neighbours.get(direction, [])
        for line in (f"{indent}{each.kind} {each.title}", *lines(each, direction, indent + "  "))
    ]


@pytest.mark.parametrize(
    ("file", "text", "reached"),
    [
        (
            "OrderController.java",
            "four",
            [
                "callee OrderController.audit",
                "callee Refunds.start",
                "  implementation BankRefunds.start",
                "    key shop.refund.max-days",
                "    message Order {0} is too old to be paid back, by {1} days",
                "    message The bank took the transfer",
                "    message That parcel has left the depot",
            ],
        ),
        (
            "BankRefunds.java",
            "eleven",
            ["callee Limits.retry", "callee Retry.maxAttempts", "key shop.limits.retry.max-attempts"],
        ),
        (
            "Clerk.java",
            "file(",
            [
                "sql insert into Order (or update)",
                "table t_purchase",
                "callee Stock.fourteen",
                "  sql select s.id, s.amount from shelf s where s.id = #{id}",
            ],
        ),
        (
            "Clerk.java",
            "count",
            [
                "sql select o from Order o where o. … = :x",
                "sql delete from shelf where id = ?",
                "table t_purchase",
                "message no part of it",
                "message Could not select a row from it (yet)",
            ],
        ),
        (
            "Orders.java",
            "findByOwnerAnd",
            ["sql select * from Order where owner and total greater than", "table t_purchase"],
        ),
        (
            "Orders.java",
            "thirteen",
            ["sql update Order o set o.total = 0 where o.owner = :owner", "table t_purchase"],
        ),
        ("Stock.java", "sixteen", ["sql delete from shelf where amount = ?"]),
        ("Crates.java", "one", ["sql SELECT COUNT(code) FROM Crate"]),
        ("Crates.java", "four", ["sql delete from Crate where …"]),
        ("Carts.kt", "ten", ["message Don't wait, only %1$d left"]),
        ("Bank.kt", "keep", ["sql insert into Order", "table t_purchase"]),
        ("Bank.kt", "ask", ["callee Bank.rates", "  route GET /rates/{day}"]),
    ],
)
def test_what_a_method_reaches(
    service: Searcher, root: Path, file: str, text: str, reached: list[str]
) -> None:
    graph = workspace_graph(service, *at(root, file, text), ["outgoing"], depth=5)
    assert lines(graph, "outgoing") == reached
    assert PASSWORD not in repr(graph)


def test_what_leads_to_a_method(service: Searcher, root: Path) -> None:
    graph = workspace_graph(service, *at(root, "BankRefunds.java", "respond"), ["incoming"], depth=2)
    assert lines(graph, "incoming")[:5] == [
        "caller OrderController.four",
        "  route POST|PUT /api/orders/{id}/refund",
        "caller Carts.nine",
        "  route GET /v2/carts/{owner}{?page}",
        "overridden Refunds.start",
    ]
    caller = graph.neighbours["incoming"][0]
    assert (caller.spot.start.line, caller.declaration.start.line) == (14, 12)


def test_recursion_ends_and_overloads_are_told_apart(service: Searcher, root: Path) -> None:
    graph = workspace_graph(service, *at(root, "Clerk.java", "again(int"), ["outgoing"], depth=10**9)
    assert lines(graph, "outgoing") == ["callee Clerk.again", "callee Clerk.again", "  callee Clerk.again"]
    assert [each.detail for each in graph.neighbours["outgoing"]] == ["(int n)", "()"]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("orders.save", "callers:Clerk.orders"),
        ("teen(1)", "callers:Stock.fourteen"),
        ("StringBuilder sql", "callers:Clerk.count"),
        ("again(); }", "callers:Clerk.again:16"),
        ("gain(1)", "callers:Clerk.again:15"),
        ("class Clerk", "callers:Clerk"),
        ("package", None),
    ],
)
def test_the_query_for_callers(service: Searcher, root: Path, text: str, query: str | None) -> None:
    assert callers_query(service, *at(root, "Clerk.java", text)) == query


def test_the_command(root: Path, tmp_path: Path) -> None:
    assert run("graph", "Stock.java:4", "--workspace", cwd=root).stdout.replace("\\", "/").splitlines() == [
        f"Stock.fourteen  {JAVA}Stock.java:4",
        "",
        "What leads to it",
        f"  caller Clerk.run  {JAVA}Clerk.java:7",
        "",
        "What it reaches",
        "  sql select s.id, s.amount from shelf s where s.id = #{id}"
        f"  Stock.xml  {RESOURCES}mapper/Stock.xml:5",
    ]
    graph = run_json("graph", "OrderController.java:14", root, "--workspace", "--depth", 2, cwd=root)
    override = graph["outgoing"][1]["outgoing"][0]
    assert (override["path"], override["line"], override["column"]) == (JAVA + "BankRefunds.java", 5, 27)
    elsewhere = run("graph", f"{root / JAVA}/Stock.java:4", tmp_path, "--workspace")
    assert (elsewhere.returncode, "give its project as PATH" in elsewhere.stderr) == (2, True)


async def test_the_language_server_also_knows_untitled_documents(root: Path) -> None:
    uri, clerk = "untitled:Untitled-1", (root / JAVA / "Clerk.java").as_uri()
    place = {"uri": clerk, "position": {"line": 14, "character": 0}}

    async def callers() -> list[tuple[str, str, int]] | None:
        answer = await editor.request("conceptSearch/workspaceGraph", place | {"direction": "incoming"})
        nodes = answer.method.incoming if answer.complete else []
        return sorted((each.title, each.uri, each.range.start.character) for each in nodes)

    async with editing(root) as editor:
        text = "package shop; class Draft { void jot(Clerk c) { c.again(2); } }"
        item = types.TextDocumentItem(uri, "java", 1, text)
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        on_disk = [("Clerk.again", clerk, 24), ("Clerk.again", clerk, 28)]
        assert await eventually(callers) == [*on_disk, ("Draft.jot", uri, 50)]
        assert await editor.places("jot") == [(uri, 0)]
        assert await editor.request("conceptSearch/callersQuery", place) == "callers:Clerk.again:15"
        closed = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        editor.client.text_document_did_close(closed)
        assert await callers() == on_disk
    assert not list(root.glob("untitled*"))
