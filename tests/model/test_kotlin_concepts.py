"""Each rule of Kotlin's concept graph. A call is written `name()`, to tell it from a type or variable."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from concept_model.graph import NODE_TYPES, RELATIONS, ConceptGraph
from concept_model.java.concepts import concept_graph as java_graph
from concept_model.kotlin.concepts import concept_graph


def edges(graph: ConceptGraph | None) -> set[str]:
    assert graph is not None
    names = [node.name + "()" * (node.type == "call") for node in graph.nodes]
    return {f"{names[source]} {relation} {names[target]}" for source, relation, target in graph.edges}


def telling_edges(function: str) -> set[str]:
    """Without the edges that every call and every import has."""
    found = edges(concept_graph(function))
    return {edge for edge in found if not re.search(r" contains .*\(\)$| dependsOn ", edge)}


RULES = {
    "it": (
        "rows.forEach { print(it) }",
        "m defines it; it derivesFrom rows; forEach() invokedOn rows; forEach() takesArgument print(); "
        "print() takesArgument it",
    ),
    "it without a receiver": ("post { it }", "m defines it; post() takesArgument it"),
    "it of an outer lambda": (
        "a.let { b.each { c -> it } }",
        "m defines it; m defines c; it derivesFrom a; each() invokedOn b; each() takesArgument it",
    ),
    "trailing lambda": ("fold(a) { b }", "fold() takesArgument a; fold() takesArgument b"),
    "let": (
        "val n = a?.let { log(); f(it) }",
        "m defines n; m defines it; it derivesFrom a; f() takesArgument it; n calls f(); n derivesFrom a; "
        "n derivesFrom it",
    ),
    "also": (
        "f(g().also { h(it) })",
        "f() takesArgument g(); m defines it; it calls g(); h() takesArgument it",
    ),
    "takeIf": ("f(a.takeIf { ok() })", "f() takesArgument a"),
    "apply": (
        "f(a.apply { add(g()); h(this) })",
        "f() takesArgument a; add() invokedOn a; add() takesArgument g(); h() invokedOn a; "
        "h() takesArgument a",
    ),
    "run": ("f(a.run { g() }, run { b })", "f() takesArgument g(); g() invokedOn a; f() takesArgument b"),
    "with": ("f(with(a) { g() }); h()", "f() takesArgument g(); g() invokedOn a"),
    "scope function without a lambda": ("a.let(::f)", "let() invokedOn a; let() takesArgument f()"),
    "when": (
        "f(when (val s: S = g()) { is A, !is B -> a; in range -> { h(); b }; else -> c })",
        "m defines s; s hasType S; s calls g(); f() takesArgument a; f() takesArgument b; "
        "f() takesArgument c; m contains range",
    ),
    "try": (
        "f(try { a } catch (e: E) { b } finally { c })",
        "f() takesArgument a; f() takesArgument b; m defines e; e hasType E; m contains c",
    ),
    "safe call": ("a?.f()!!.g()", "f() invokedOn a; g() invokedOn f()"),
    "elvis": ("f(a ?: b ?: throw g())", "f() takesArgument a; f() takesArgument b"),
    "destructuring": (
        "val (a, _, b: B) = f()",
        "m defines a; m defines b; b hasType B; a calls f(); b calls f()",
    ),
    "destructuring loop": (
        "for ((k, v) in map) {}",
        "m defines k; m defines v; k derivesFrom map; v derivesFrom map",
    ),
    "delegate": (
        "val a by lazy { b }",
        "m defines a; a calls lazy(); a derivesFrom b; lazy() takesArgument b",
    ),
    "named argument": ("f(label = a, /* why */ *b)", "f() takesArgument a; f() takesArgument b"),
    "template": (
        r'f("$a.x ${b.g()} \$no $ $1 $é$c")',
        "f() takesArgument a; f() takesArgument g(); g() invokedOn b; f() takesArgument é; "
        "f() takesArgument c",
    ),
    "raw template": ('f("""$a ${b}""")', "f() takesArgument a; f() takesArgument b"),
    "dollar prefix": ('f($$"text", a)', "f() takesArgument a"),
    "infix": ("a to b", "to() invokedOn a; to() takesArgument b"),
    "labels": ("out@ for (a in b) { break@out; continue; return@m }", "m defines a; a derivesFrom b"),
    "literals": ("f(null, true, false, 1, 'c', this)", ""),
    "local function": ("fun g(a: A) = h(a)", "m defines a; a hasType A; h() takesArgument a"),
    "anonymous function": ("f(fun(a: A) { a })", "m defines a; a hasType A"),
    "negated call": ("!f(a) && !b.g()", "f() takesArgument a; g() invokedOn b"),
    "called value": ("f(a[0](b))", "f() takesArgument a; f() takesArgument b"),
    "modifier as a name": ("open(data)", "open() takesArgument data"),
    "backticks": ("`when`(`in`)", "when() takesArgument in"),
}


@pytest.mark.parametrize(("body", "expected"), RULES.values(), ids=RULES)
def test_rules(body: str, expected: str) -> None:
    assert telling_edges(f"fun m() {{ {body} }}") == set(filter(None, expected.split("; ")))


FORMS = {
    "fun m(a: A = b) = f(a)": "m hasParameter a; a hasType A; m contains b; f() takesArgument a",
    "abstract fun m(): A?": "m hasType A",
    "fun `a b`(): A {}": "a b hasType A",
    "fun A.m() = f(this, this@Outer)": "m hasParameter this; this hasType A; f() takesArgument this",
    "fun m(f: (name: A) -> Unit) = f()": "m hasParameter f; f hasType A; f() invokedOn f",
    "constructor(a: A) : this(a) {}": "constructor hasParameter a; a hasType A",
    "@Inject constructor(a: A)": "constructor hasParameter a; a hasType A",
    "private constructor(val a: Int)": "constructor hasParameter a; a derivesFrom a; constructor contains a",
    "(a: A)": "constructor hasParameter a; a hasType A",
    "init { f(a) }": "f() takesArgument a",
    "fun m(a: A) { f(a)\n g(": "m hasParameter a; a hasType A; f() takesArgument a; m contains g",
}


@pytest.mark.parametrize(("function", "expected"), FORMS.items())
def test_forms_of_function(function: str, expected: str) -> None:
    assert telling_edges(function) == set(expected.split("; "))


TWINS = {
    "fun load(file: Path): String { val text: String = Files.read(file); n = text.length(); return text }": (
        "String load(Path file) { String text = Files.read(file); n = text.length(); return text; }"
    ),
    "fun m(a: IntArray, b: Array<Row>): Long { for (i in 0 until n) sum += a[i] shl 1; f(IntArray(n)) }": (
        "long m(int[] a, Row[] b) { for (int i = n; ; ) sum += a[i] << 1; f(new int[n]); }"
    ),
    "fun m() { val f = java.io.File(name); Map.Entry(f); wait(Time.SECONDS); this.a = b.c }": (
        "void m() { var f = new java.io.File(name); new Map.Entry(f); wait(Time.SECONDS); this.a = b.c; }"
    ),
    "@Note(key = A) fun <T : Row> m(a: Map<Key, out T>) { class Local; val own: Local = find<Item>(id) }": (
        "@Note(key = A) <T extends Row> void m(Map<Key, ? extends T> a) {"
        "class Local {} Local own = this.<Item>find(id); }"
    ),
    "fun m() { open(path).use { reader -> reader.read() } }": (
        "void m() { try (var reader = open(path)) { reader.read(); } }"
    ),
    "fun m() { rows.map { row -> f(row) }.sort { a: Row, b: Row -> g(a); h(b) } }": (
        "void m() { rows.map(row -> f(row)).sort((Row a, Row b) -> { g(a); return h(b); }); }"
    ),
    "fun m() { f(String::trim, ::Row, this::g, a::h, Item::class.java) }": (
        "void m() { f(String::trim, Row::new, this::g, a::h, Item.class); }"
    ),
    "fun m() { val v = if (ok()) f() as? Row else b; g(v is Item, java.util.Objects.hash()) }": (
        "void m() { var v = ok() ? (Row) f() : b; g(v instanceof Item, java.util.Objects.hash()); }"
    ),
    "fun m() { post(object : Task(a) { override fun run(job: Job) { work(job) } }) }": (
        "void m() { post(new Task(a) { void run(Job job) { work(job); } }); }"
    ),
}


@pytest.mark.parametrize(("kotlin", "java"), TWINS.items())
def test_a_java_translation_has_the_same_graph(kotlin: str, java: str) -> None:
    assert edges(concept_graph(kotlin)) == edges(java_graph(java))


@pytest.mark.parametrize("text", ["", "val field = 1", "not kotlin at all", "fun", "@Note", "fun () {}"])
def test_other_text_has_no_graph(text: str) -> None:
    assert concept_graph(text) is None


def test_offsets_count_bytes_to_the_first_mention() -> None:
    graph = concept_graph('fun `é`(a: Int) { f<Row>("é $b") }')
    assert graph is not None
    assert {node.name: node.offset for node in graph.nodes} == {"é": 5, "a": 9, "f": 19, "Row": 21, "b": 31}


def test_a_sum_of_5000_terms() -> None:
    terms = [f"term{number}" for number in range(5000)]
    found = telling_edges(f"fun m() {{ val sum = {' + '.join(terms)} }}")
    assert found == {"m defines sum", *(f"sum derivesFrom {term}" for term in terms)}


@pytest.mark.parametrize(("before", "after"), [("g(", ")"), ("b.let { ", " }"), ("", ".map { it }")])
def test_deep_nesting(before: str, after: str) -> None:
    assert "f() takesArgument a" in telling_edges(f"fun m() = {before * 2000}f(a){after * 2000}")


SAMPLE = '''@Note(key = "v") private suspend fun <T : Row> Box<T>.`fïnd it`(
    vararg ids: Int, f: (a: A) -> B? = {}): T {
    val (left, _) = open(ids[0])?.use { it.read<Row>(size = 1) } ?: return this // é
    next@ for (row in 0 until 9) { if (!ok(row)) continue@next else sum += row as? Int }
    val task = object : a.Task(left), Job by job {
        init { go(::Row, Row::class.java) }
        constructor(x: X) : this(x)
        var size: Int get() = 1; set(value) { field = value }
    }
    try { with(task) { run { a, (b, c) -> this@with to "$a ${b!!} 🙂" } } } catch (e: E) { throw E("""$e""") }
    return when (val s = f()) { is A, in ids -> fun(x: X) = x; else -> { class L(val p: P) } }
}'''
PIECES = re.findall(r'\w+|"""|//|->|::|\s+|.', SAMPLE)
piece = st.sampled_from([*sorted(set(PIECES)), "\0", "\f", "\ud800", "\u2028", "/*", "*/", "$$", "'"])


@st.composite
def damaged_samples(draw: st.DrawFn) -> str:
    pieces = list(PIECES)
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.sampled_from([0, 1, 1, 2, 5, 40]))] = draw(st.lists(piece, max_size=3))
    return "".join(pieces)


@settings(max_examples=3 * settings().max_examples, derandomize=True, deadline=None)
@given(
    damaged_samples()
    | st.lists(piece).map(" ".join)
    | (st.text() | st.lists(piece).map("".join)).map("fun m() {{ {} }}".format)
)
@example(SAMPLE)
def test_a_graph_holds_for_any_text(text: str) -> None:
    if (graph := concept_graph(text)) is None:
        return
    source = text.encode(errors="replace")
    assert [node.type for node in graph.nodes].count("method") == 1
    assert len({node[:2] for node in graph.nodes}) == len(graph.nodes)
    for node in graph.nodes:
        assert node.name
        assert node.type in NODE_TYPES
        unwritten = node.name == "constructor" and source.startswith(b"(", node.offset)
        assert unwritten or source.startswith(node.name.encode(), node.offset)
    assert {edge.relation for edge in graph.edges} <= set(RELATIONS)
    reached = {0}
    while more := {edge.target for edge in graph.edges if edge.source in reached} - reached:
        reached |= more
    assert reached == set(range(len(graph.nodes)))
