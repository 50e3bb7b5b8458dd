"""Code that is being typed must not hide the declarations around it."""

import pytest

from concept_model.java.declarations import parse_file

SHOP = """class Shop {
    private int stock;

    void before() {
        run();
    }

%s

    /** Sells one. */
    public int after(int x) {
        if (x > 0) { return 1; }
        return 2;
    }

    static class Inner {
        void deep() {}
    }
}
"""
STATEMENTS = [
    "foo(", "foo(a,", "foo.", "foo(bar(baz(", "if (", "if (x) {", "for (int i = 0; i <", "while (true",
    "do {", "else", 'String s = "abc', 'String s = """', "char c = '", "int[] a = {1,", "a[",
    "x = new Foo() {", "list.forEach(x -> {", "list.forEach(x ->", "try {", "try { } catch (",
    "switch (x) { case", "return", "}", ")", "Map<String, List<", "new", "int x =", "@", "x ? y :",
    "class", 'throw new X("a" + ', "\\", "#",
]  # fmt: skip
MEMBERS = [
    "public void", "public void foo", "public void foo(", "public void foo(int", "public void foo(int a,",
    "public void foo()", "public void foo() {", "public void foo() throws", "private int x",
    "private int x =", 'static final String S = "ab', "private List<", "private Map<String,", "@Foo(",
    "@Foo(a = {", "class", "class X", "class X {", "class X extends", "enum E { A,", "record R(",
    "interface", "static {", "}", "<T", "int[] a = {", "Runnable r = () -> {", "Shop(", "foo", "import",
    "void foo() {\n        if (x) {",
]  # fmt: skip
# These run into the next declaration's header or comment, as they would for a compiler.
RUNNING_ON = [
    "public",
    "@",
    "/*",
    "/** Half",
    "<<<<<<< ours\n    int a;\n=======\n    int b;\n>>>>>>> theirs",
]
AROUND = {"Shop.stock", "Shop.before", "Shop.after", "Shop.Inner", "Shop.Inner.deep"}


def names(text: str) -> set[str]:
    return {f"{d.container}.{d.name}" for d in parse_file(text).declarations}


def assert_the_rest_is_intact(text: str) -> None:
    assert names(text) >= AROUND
    (after,) = (d for d in parse_file(text).declarations if d.name == "after")
    assert (after.signature, after.doc) == ("public int after(int x)", "Sells one.")
    assert text.split("\n")[after.name_start.line][after.name_start.utf32 :].startswith("after(")


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_half_typed_statement(statement: str) -> None:
    text = SHOP % f"    void typing() {{\n        {statement}\n    }}"
    assert_the_rest_is_intact(text)
    assert "Shop.typing" in names(text)


@pytest.mark.parametrize("member", MEMBERS)
def test_a_half_typed_member(member: str) -> None:
    assert_the_rest_is_intact(SHOP % f"    {member}")


@pytest.mark.parametrize("member", RUNNING_ON)
def test_text_that_runs_into_the_next_member(member: str) -> None:
    assert names(SHOP % f"    {member}") >= AROUND


def test_a_comment_that_is_never_closed_ends_with_its_line() -> None:
    text = "class A {\n    /** Being typed\n    void last(int x) {}\n}\n"
    assert [d.signature for d in parse_file(text).declarations] == ["class A", "void last(int x)"]


def test_a_missing_semicolon_loses_neither_field() -> None:
    assert names("class A {\n    int a = 1\n    int b;\n}\n") == {".A", "A.a", "A.b"}


def test_a_file_typed_from_the_top_shows_each_declaration_once_it_is_begun() -> None:
    text = SHOP % ""
    begun = {
        "stock;": "Shop.stock",
        "before() {": "Shop.before",
        "x) {": "Shop.after",
        "deep() {": "Shop.Inner.deep",
    }
    for length in range(len(text)):
        typed = text[:length]
        assert names(typed) >= {name for start, name in begun.items() if start in typed}, typed


def test_the_line_of_the_first_error_is_reported() -> None:
    assert parse_file("class A {\n  void m() {\n    int x = ;\n  }\n}\n").error_line == 3
