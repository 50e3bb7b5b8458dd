import pytest

from concept_model.comments import first_sentence
from concept_model.declarations import Declaration
from concept_model.inputs import concept_text
from concept_model.java import JAVA
from concept_model.kinds import owner_of
from concept_model.kotlin import KOTLIN
from concept_model.languages import LANGUAGES
from concept_model.source import SourceError


def declarations(text: str) -> list[Declaration]:
    parsed = KOTLIN.parse(text)
    assert parsed.error_line is None
    return parsed.declarations


def outline(text: str) -> str:
    return ", ".join(f"{d.kind} {d.container}.{d.name}".replace(" .", " ") for d in declarations(text))


def named(text: str, name: str) -> Declaration:
    (found,) = (d for d in declarations(text) if d.name == name)
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("data class A(val x: Int, var y: Int, plain: Int)", "class A, field A.x, field A.y"),
        ("fun interface I { fun m() }", "interface I, method I.m"),
        ("sealed interface S { data object O : S }", "interface S, class S.O"),
        ("@JvmInline value class V(val raw: Long)", "class V, field V.raw"),
        ("@Target(X)\nannotation class Q(val a: IntArray = [])", "annotation Q, field Q.a"),
        (
            "enum class E { ON { override fun f() {} }, OFF(1); val n = 0 }",
            "enum E, enumConstant E.ON, method E.ON.f, enumConstant E.OFF, field E.n",
        ),
        ("typealias Rows = List<Row>", "class Rows"),
        ("fun a() { val local = 1; fun b() {} }\nfun List<Row>.c() = 1", "method a, method a.b, method c"),
        ("val a by lazy { val local = 1 }\nval Row.b get() = 1", "field a, field b"),
        (
            "val o = object : Task { val n = 1; init { }; override fun run() {} }",
            "field o, field o.n, method o.run",
        ),
        ("class A { init { }\n constructor(x: Int) }", "class A, constructor A.A, constructor A.A"),
        ("class A { companion object { fun of() = A() } }", "class A, class A.Companion, method A.of"),
        ("class A { companion object Maker { val x = 1 } }", "class A, class A.Maker, field A.x"),
        ("fun `it's (not) \"done`() {}\nclass Größe", "method it's (not) \"done, class Größe"),
        ('/* /* */ fun no() {} */ val s = "fun never() {}"', "field s"),
        ("#!/usr/bin/env kotlin\nfun main() {}", "method main"),
        ("", ""),
        # What the grammar gets wrong when it is left alone
        ("class A { fun m() {} }\nclass B {val x = 1 }", "class A, method A.m, class B, field B.x"),
        ("class A(b: B) : B by b, C by c() {\n val x = 1\n}", "class A, field A.x"),
        (
            "class A\n@Inject\ninternal constructor(val x: X) {\n fun m() {}\n}",
            "class A, field A.x, method A.m",
        ),
        ("@A(b)\nabstract class C\n@D\ndata class E(val f: F)\n", "class C, class E, field E.f"),
        ("context(log: Log)\nfun a(b: context(Log) () -> Unit) {}", "method a"),
        ("interface I<T,> {\n var x: Int\n  @A set(value) {}\n}", "interface I, field I.x"),
        (
            "class A { var x = 1\n private set\n val y: suspend (() -> Unit) = z }",
            "class A, field A.x, field A.y",
        ),
    ],
)
def test_every_kind_is_found_in_its_container(text: str, expected: str) -> None:
    assert outline(text) == expected


@pytest.mark.parametrize(
    "statement",
    [
        'val a = 1\n get("/") { }\n val b = 2\n set(a, b)',
        "val a = suspend { 1 }\n suspend fun b() {}",
        "open(file).final = inline + data.value",
        '@Suppress("X")\n for ((a, b) in c) { }',
        "when (a) {\n is Cat if a.hungry -> 1\n is Dog if (a.old) -> 2\n else if b -> 3\n else -> 4\n }",
        "if (a) b() else if (c) d { e -> f }",
        'val a = $$"${ $$b" + $$"""${"""" + \'"\' + \'$\' + "$"',
        "zip(a, String?::plus, fun(_) { })",
    ],
)
def test_statements_that_the_grammar_does_not_know(statement: str) -> None:
    first = named(f"class A {{\n fun first() {{\n {statement}\n last()\n }}\n fun second() {{}}\n}}", "first")
    assert "last" in first.calls
    assert ("last", "call") in [node[:2] for node in KOTLIN.concept_graph(first.source).nodes]


LOADER = '''package shop.io

/**
 * Loads **rows** from a [Path]. More.
 *
 * @property limit how often to try
 * @param[root] where to look
 * @constructor Opens nothing yet.
 * @sample shop.samples.load
 */
class Loader(val limit: Int = 3, private var root: Path) : Base() {
    val cached: Boolean get() = cache.has(root) // not stored

    /** Reads a `List<Row>`.
     * @receiver the file */
    @Throws(IOException::class)
    override suspend fun Path.load(mode: String = "r" /* or w */): Rows {
        // one last try
        log("cannot \\"read\\" $name: ${reason("a ${b}")}/\\$5", '"')
        return """raw \\n $size""""
    }

    internal fun size() = rows.size

    init {
        fun local() {}
    }

    companion object {
        const val MAX = 1
    }
    class Nested
    inner class Inner
}

private fun `top level`() {}
'''


def test_a_function_keeps_its_documentation_comments_and_strings() -> None:
    load = named(LOADER, "load")
    assert load.signature == 'override suspend fun Path.load(mode: String = "r" ): Rows'
    assert load.doc == "Reads a List<Row>. @param the file"
    assert load.comments == ["or w", "one last try"]
    assert load.strings == ["r", 'cannot "read" {}: {}/$5', "a {}", 'raw \\n {}"']
    assert load.body.split() == ["{", "log(", "name", "reason(", "b", ")", ",", ")", "return", "size", "}"]
    assert load.calls == ["log", "reason"]
    assert load.source.startswith("@Throws(IOException::class)\n")
    assert (load.start[:2], load.name_start[:2], load.end[:2]) == ((15, 4), (16, 30), (20, 5))
    assert KOTLIN.parse(LOADER).package == "shop.io"


def test_the_tags_of_a_class_describe_its_constructor_and_properties() -> None:
    loader, constructor, limit, root, *_ = declarations(LOADER)
    assert first_sentence(loader.doc) == "Loads rows from a Path"
    assert (constructor.kind, constructor.name, constructor.doc) == (
        "constructor",
        "Loader",
        "Opens nothing yet.",
    )
    assert (limit.doc, limit.container, root.doc) == ("how often to try", "Loader", "where to look")


@pytest.mark.parametrize(
    ("name", "modifiers"),
    [
        ("load", "public override suspend @Override @Throws"),
        ("size", "internal"),
        ("local", ""),
        ("limit", "public val final"),
        ("root", "private"),
        ("cached", "public"),
        ("MAX", "public const val static final"),
        ("Nested", "public static"),
        ("Inner", "public inner"),
        ("top level", "private static"),
    ],
)
def test_modifiers_have_javas_words_too(name: str, modifiers: str) -> None:
    assert named(LOADER, name).modifiers == set(modifiers.split())


def test_a_property_has_its_accessors_as_its_body() -> None:
    cached = named(LOADER, "cached")
    assert (cached.signature, cached.remark, cached.calls) == ("val cached: Boolean", "not stored", ["has"])


def test_a_name_covers_its_backticks_or_its_keyword() -> None:
    lines = LOADER.split("\n")
    written = [lines[d.name_start.line][d.name_start.utf32 : d.name_end.utf32] for d in declarations(LOADER)]
    assert {"`top level`", "init", "(", "object"} <= set(written)


def test_a_companions_members_are_the_classs() -> None:
    found = declarations(LOADER)
    constant = named(LOADER, "MAX")
    assert (owner_of(constant.container), found[constant.parent].name) == ("Loader", "Companion")
    assert found[0].source.endswith(" limit root cached load size Companion MAX Nested Inner")


def test_code_in_a_lambda_for_the_superclass_is_the_body() -> None:
    (spec,) = declarations('class Checks : StringSpec({\n "adds" { sum(1) }\n})')
    assert "sum" in spec.body
    assert (spec.signature, spec.strings) == ("class Checks : StringSpec(", ["adds"])


def test_calls() -> None:
    text = """fun m() = run {
        if (!ready(a)) a?.send(Row(), ::parse, Parser::read, Row::class) ?: empty<Row>()
        find<List<Row>>(id) shouldBe object : a.Task() { fun declared() = x.field }
    }"""
    expected = ["Row", "Task", "empty", "find", "parse", "read", "ready", "run", "send", "shouldBe"]
    assert named(text, "m").calls == expected


def test_the_model_reads_what_it_would_of_java(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(LANGUAGES, "Kotlin", KOTLIN)
    kotlin = """class PageCache { companion object {
        /** Drops old pages. More. */
        override fun evictAll(maxAge: Int) { val data = pages.open { it.value > maxAge } }
    } }"""
    assert concept_text(named(kotlin, "evictAll")) == (
        " evict all | page cache | drops old pages | max age data pages open value"
    )
    assert KOTLIN.keywords >= JAVA.keywords


@pytest.mark.parametrize(
    ("function", "is_accessor"),
    [
        ("fun a() = this.b", True),
        ("fun a(b: B) { c = b }", True),
        ("fun a() = b()", False),
        ('fun a() = "$b"', False),
    ],
)
def test_accessors(function: str, is_accessor: bool) -> None:
    assert bool(KOTLIN.accessor.fullmatch(named(function, "a").body)) == is_accessor


def test_conventions() -> None:
    assert [bool(KOTLIN.test_name.search(name)) for name in ("ATest.kt", "KeySpec.kt")] == [True, False]
    assert KOTLIN.test_import.search("package a\nimport io.kotest.core.spec.style.FunSpec")
    assert KOTLIN.first_code.search('@file:A\n// Generated\n@file:B("")\nfun a() {}').start() == 32
    assert declarations(KOTLIN.method_around("val a = b()"))[0].calls == ["b"]


@pytest.mark.parametrize(
    "piece", ["<a>\n", "<!-- old -->", '{"a": [1]},\n', "12:00 INFO up\n", '"${\n', "/*\n"]
)
def test_text_that_is_not_kotlin_is_refused_or_is_a_syntax_error(piece: str) -> None:
    try:
        parsed = KOTLIN.parse(piece * (60_000 // len(piece)))
    except SourceError as error:
        assert str(error).startswith("not Kotlin")
    else:
        assert (parsed.declarations, bool(parsed.error_line)) == ([], True)


@pytest.mark.parametrize("ending", ["@", "@A", "@A(", "val x = 1\n@A(b"])
def test_a_file_that_ends_in_an_annotation(ending: str) -> None:
    assert KOTLIN.parse(f"class A\n{ending}").declarations[0].name == "A"


def test_a_class_on_one_line_without_spaces_loses_nothing() -> None:
    code = "class B {val x = 1}\n\ninterface I {fun a()}\n\nclass C(i: I) : B() {fun b() {}}\n\nfun f() {}\n"
    assert [each.name for each in KOTLIN.parse(code).declarations] == ["B", "x", "I", "a", "C", "b", "f"]
