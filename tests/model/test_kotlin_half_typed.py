"""Kotlin that is being typed must not hide the declarations around it."""

import pytest

from concept_model.kotlin import KOTLIN

SHOP = """class Shop {
    private val stock = 0

    fun before() {
        run()
    }

%s

    /** Sells one. */
    fun after(x: Int): Int {
        if (x > 0) { return 1 }
        return 2
    }

    class Inner {
        fun deep() {}
    }
}
"""
STATEMENTS = [
    "foo(", "foo(a,", "foo.", "foo?.", "foo(bar(baz(", "if (", "if (x) {", "for (i in", "while (true", "do {",
    "else", 'val s = "abc', 'val s = \"\"\"', 'val s = "a ${', 'val s = "a ${b(', "val c = '", "a[", "val",
    "x = object : Foo {", "list.forEach {", "list.forEach { x ->", "try {", "try { } catch (", "when (x) {",
    "when (x) { is", "return", "}", ")", "val m: Map<String, List<", "val x =", "@", "x ?:", "class", "fun",
    'throw X("a" + ', "\\", "#", "`", "val (a,",
]  # fmt: skip
MEMBERS = [
    "fun", "fun foo", "fun foo(", "fun foo(a", "fun foo(a:", "fun foo(a: Int,", "fun foo()", "fun foo() {",
    "fun foo():", "fun foo() =", "fun <T", "fun String.", "fun `a b", "val", "private val x", "val x:",
    "val x =", "val x = a.", "val x by", "val x by lazy {", "val x get() =", 'const val S = "ab',
    "val m: Map<String,", "class", "class X", "class X(", "class X(val a: Int,", "class X {", "class X :",
    "enum class E { A,", "object", "companion", "companion object {", "interface", "init", "init {",
    "constructor(", "typealias", "typealias T =", "}", "foo", "import", "fun foo() {\n        if (x) {",
]  # fmt: skip
# These run into the next declaration's header or comment, as they would for a compiler.
RUNNING_ON = [
    "private", "override", "@", "@Foo(", "/*", "/** Half",
    "<<<<<<< ours\n    val a = 1\n=======\n    val b = 2\n>>>>>>> theirs",
]  # fmt: skip
AROUND = {"Shop.stock", "Shop.before", "Shop.after", "Shop.Inner", "Shop.Inner.deep"}


def names(text: str) -> set[str]:
    return {f"{d.container}.{d.name}" for d in KOTLIN.parse(text).declarations}


def assert_the_rest_is_intact(text: str) -> None:
    assert names(text) >= AROUND
    (after,) = (d for d in KOTLIN.parse(text).declarations if d.name == "after")
    assert (after.signature, after.doc) == ("fun after(x: Int): Int", "Sells one.")
    assert text.split("\n")[after.name_start.line][after.name_start.utf32 :].startswith("after(")


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_half_typed_statement(statement: str) -> None:
    text = SHOP % f"    fun typing(a: A) {{\n        {statement}\n    }}"
    assert_the_rest_is_intact(text)
    (typing,) = (d for d in KOTLIN.parse(text).declarations if d.name == "typing")
    assert [node.name for node in KOTLIN.concept_graph(typing.source).nodes[:2]] == ["typing", "a"]


@pytest.mark.parametrize("member", MEMBERS)
def test_a_half_typed_member(member: str) -> None:
    assert_the_rest_is_intact(SHOP % f"    {member}")


# Nothing tells where a block that is open at the top level should end.
@pytest.mark.parametrize("member", [member for member in MEMBERS if "{" not in member])
@pytest.mark.parametrize("following", ["fun b(c: C) {}", "class b {\n}", "val b = 1"])
def test_a_half_typed_line_at_the_top_level(member: str, following: str) -> None:
    found = KOTLIN.parse(f"fun a() {{}}\n\n{member}\n\n{following}\n").declarations
    assert {d.name for d in found} >= {"a", "b"}


@pytest.mark.parametrize("member", RUNNING_ON)
def test_text_that_runs_into_the_next_member(member: str) -> None:
    assert names(SHOP % f"    {member}") >= AROUND


def test_a_file_typed_from_the_top_shows_each_declaration_once_it_is_begun() -> None:
    text = SHOP % ""
    begun = {
        "= 0": "Shop.stock",
        "before() {": "Shop.before",
        "Int {": "Shop.after",
        "deep() {": "Shop.Inner.deep",
    }
    for length in range(len(text)):
        typed = text[:length]
        assert names(typed) >= {name for start, name in begun.items() if start in typed}, typed


def test_the_line_of_the_first_error_is_reported() -> None:
    assert KOTLIN.parse("class A {\n  fun m() {\n    foo(1 2 ,,)\n  }\n}\n").error_line == 3
