"""Each rule of the concept graph. A call is written `name()`, to tell it from a type or variable."""

import pytest

from concept_model.graph import NODE_TYPES, RELATIONS, ConceptGraph
from concept_model.java.concepts import concept_graph

LOAD = """String load(Path file) {
    String text = Files.readString(file);
    String copy = text;
    count = copy.length();
    return prefix;
}"""


def graph_of(method: str) -> ConceptGraph:
    graph = concept_graph(method)
    assert graph is not None
    return graph


def edges(method: str) -> set[str]:
    graph = graph_of(method)
    names = [node.name + "()" * (node.type == "call") for node in graph.nodes]
    return {f"{names[source]} {relation} {names[target]}" for source, relation, target in graph.edges}


def nodes(method: str) -> dict[str, set[str]]:
    graph = graph_of(method)
    return {kind: {node.name for node in graph.nodes if node.type == kind} for kind in NODE_TYPES}


def test_a_whole_graph() -> None:
    assert nodes(LOAD) == {
        "method": {"load"},
        "parameter": {"file"},
        "import": {"String", "Path", "Files"},
        "variable": {"text", "copy", "count", "prefix"},
        "call": {"readString", "length"},
    }
    assert edges(LOAD) == {
        *("load dependsOn String", "load dependsOn Path", "load dependsOn Files"),
        "load hasParameter file",
        *("load defines text", "load defines copy"),
        *("load hasType String", "file hasType Path", "text hasType String", "copy hasType String"),
        *("text calls readString()", "count calls length()"),
        *("readString() invokedOn Files", "length() invokedOn copy"),
        "readString() takesArgument file",
        *("text derivesFrom file", "copy derivesFrom text", "count derivesFrom copy"),
        *(
            "load contains readString()",
            "load contains length()",
            "load contains count",
            "load contains prefix",
        ),
    }
    assert {edge.relation for edge in graph_of(LOAD).edges} == set(RELATIONS)


RULES = {
    "lambda": (
        "items.forEach(item -> print(item));",
        "m defines item; print() takesArgument item; forEach() takesArgument print()",
    ),
    "typed lambda": ("sort((Row a, Row b) -> { return 0; });", "a hasType Row; m defines b"),
    "method reference": ("map(String::trim);", "map() takesArgument trim(); trim() invokedOn String"),
    "constructor reference": ("collect(ArrayList<Row>::new);", "collect() takesArgument ArrayList()"),
    "chain": (
        "var n = rows.stream().count();",
        "count() invokedOn stream(); stream() invokedOn rows; n calls count()",
    ),
    "generics": ("Map<Key, List<? extends Row>> map;", "map hasType Map; map hasType Key; map hasType Row"),
    "cast": ("Row row = (Row) next(cursor);", "row calls next(); row derivesFrom cursor"),
    "creation": (
        "var file = new java.io.File(name);",
        "file calls File(); File() takesArgument name; m dependsOn File",
    ),
    "instanceof": ("if (value instanceof Row row) use(row);", "row hasType Row; row derivesFrom value"),
    "switch pattern": ("switch (value) { case Row row -> use(row); }", "row hasType Row; m defines row"),
    "record pattern": (
        "if (value instanceof Pair(Key key, var rest)) {}",
        "m dependsOn Pair; key hasType Key; m defines rest",
    ),
    "for": ("for (int i = start; i < 9; i++) {}", "m defines i; i derivesFrom start"),
    "for each": (
        "for (Row row : table.rows()) {}",
        "row hasType Row; row calls rows(); row derivesFrom table",
    ),
    "catch": (
        "try {} catch (IOException | Error e) { log(e); }",
        "e hasType IOException; e hasType Error; log() takesArgument e",
    ),
    "resource": ("try (Reader in = open(path)) {}", "m defines in; in hasType Reader; in calls open()"),
    "field": ("this.total += price;", "total derivesFrom price; m contains total"),
    "constant": ("wait(TimeUnit.SECONDS);", "m dependsOn TimeUnit; wait() takesArgument SECONDS"),
    "conditional": ("var v = ready() ? first() : second;", "v calls first(); v derivesFrom second"),
    "anonymous class": (
        "post(new Task() { void run() { work(job); } });",
        "m contains work(); work() takesArgument job",
    ),
    "half-typed": ("var text = read(file); print(text,", "text calls read(); read() takesArgument file"),
}


@pytest.mark.parametrize(("body", "expected"), RULES.values(), ids=RULES)
def test_rules(body: str, expected: str) -> None:
    assert edges(f"void m() {{ {body} }}") >= set(expected.split("; "))


def test_what_is_not_a_concept() -> None:
    method = """<T> T m(T item) {
        class Local {}
        Local own;
        outer: for (var _ : item) { break outer; }
        return "a.b()"; // c()
    }"""
    assert {node.name for node in graph_of(method).nodes} == {"m", "item", "own"}


def test_packages_are_not_variables() -> None:
    found = nodes("void m() { java.util.Objects.hash(); }")
    assert (found["import"], found["variable"]) == ({"Objects"}, set())


def test_one_node_for_each_name_and_type() -> None:
    found = [node[:2] for node in graph_of("int size(int size) { return size(size) + size(size); }").nodes]
    assert found == [("size", "method"), ("size", "parameter"), ("size", "call")]


@pytest.mark.parametrize(
    "method",
    ["Row(int id) { this.id = id; }", "Row { check(id); }", "int Row() default 1;", "abstract void Row();"],
)
def test_constructors_and_methods_without_bodies(method: str) -> None:
    assert graph_of(method).nodes[0][:2] == ("Row", "method")


@pytest.mark.parametrize("text", ["", "int field = 1;", "not java at all"])
def test_other_text_has_no_graph(text: str) -> None:
    assert concept_graph(text) is None


def test_offsets_count_bytes_to_the_first_mention() -> None:
    assert [node.offset for node in graph_of("void é(int a) { f(a); }").nodes] == [5, 12, 17]


def test_a_sum_of_5000_terms() -> None:
    terms = [f"term{number}" for number in range(5000)]
    assert edges(f"void m() {{ int sum = {' + '.join(terms)}; }}") >= {f"sum derivesFrom {t}" for t in terms}
