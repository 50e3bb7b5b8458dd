import pytest

from concept_model.comments import comment_text, first_sentence
from concept_model.declarations import Declaration
from concept_model.inputs import concept_text
from concept_model.java.declarations import parse_file
from concept_model.outline import MAX_SIGNATURE
from concept_model.source import Position
from concept_model.words import words


def outline(text: str) -> list[str]:
    return [f"{d.kind} {d.container}.{d.name}".replace(" .", " ") for d in parse_file(text).declarations]


def named(text: str, name: str) -> Declaration:
    (found,) = (d for d in parse_file(text).declarations if d.name == name)
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "class A { int x, y[] = {1}; A() {} void m() { int local; } }",
            "class A, field A.x, field A.y, constructor A.A, method A.m",
        ),
        (
            "interface I { int MAX = 1; void m(); default void d() {} }",
            "interface I, field I.MAX, method I.m, method I.d",
        ),
        (
            "enum E { ON { void f() {} }, OFF(1); int n; }",
            "enum E, enumConstant E.ON, method E.ON.f, enumConstant E.OFF, field E.n",
        ),
        ("record R(int x, String... rest) { R {} }", "record R, field R.x, field R.rest, constructor R.R"),
        ("@interface Q { int value() default 1; }", "annotation Q, method Q.value"),
        (
            "class A { class B { interface C { void m(); } } int z; }",
            "class A, class A.B, interface A.B.C, method A.B.C.m, field A.z",
        ),
        ("class A { void m() { class L { int f; } } }", "class A, method A.m, class A.m.L, field A.m.L.f"),
        ("class A { Object o = new Object() { void run() {} }; }", "class A, field A.o, method A.o.run"),
        ("String greeting = null;\nvoid main() { int local; }", "field greeting, method main"),
        ("module shop { requires java.sql; }", ""),
        ('class A { /* void no() {} */ String s = "void never() {}"; }', "class A, field A.s"),
        ("class Größe { void 計算() {} }", "class Größe, method Größe.計算"),
        ("", ""),
    ],
)
def test_every_kind_is_found_in_its_container(text: str, expected: str) -> None:
    assert ", ".join(outline(text)) == expected


def test_java_25_hides_no_declaration() -> None:
    text = """import module java.base;
sealed interface Shape permits Box {}
non-sealed class Box extends Base implements Shape {
    Box(int side) {
        if (side < 0) throw new IllegalArgumentException();
        super(side);
    }
    int area(Object shape) {
        return switch (shape) {
            case geometry.Point(int x, var _) when x > 0 -> x;
            case final String text -> 1;
            case int size -> size;
            case null, default -> 0;
        };
    }
    void last() {}
}
"""
    found = [(d.container, d.name, d.name_start.line) for d in parse_file(text).declarations]
    assert found == [
        ("", "Shape", 1),
        ("", "Box", 2),
        ("Box", "Box", 3),
        ("Box", "area", 7),
        ("Box", "last", 15),
    ]


LOADER = '''package shop.io;

class Loader {
    int limit = 3; // how often to try
    int other;

    /**
     * Reads a {@link Path}, e.g. <b>a &amp; b</b>. Then closes it.
     * @param file what to read
     */
    @Override @java.lang.Deprecated
    public static <T> String load(Path file,
            int tries) throws IOException {
        // one last try
        log("cannot \\"read\\"\\n\\u00e9 // here", '"');
        return """
            two words""";
    }

    /// Written in Markdown.
    /// On two lines.
    void save() {}
}
'''


def test_a_method_keeps_its_documentation_comments_and_strings() -> None:
    load = named(LOADER, "load")
    assert load.signature == "public static <T> String load(Path file, int tries) throws IOException"
    assert load.modifiers == {"public", "static", "@Override", "@Deprecated"}
    assert load.doc == "Reads a Path, e.g. a & b . Then closes it. @param file what to read"
    assert load.comments == ["one last try"]
    assert [string.strip() for string in load.strings] == ['cannot "read" é // here', "two words"]
    assert (load.start[:2], load.name_start[:2], load.end[:2]) == ((10, 4), (11, 29), (17, 5))
    assert "try" not in load.body
    assert (parse_file(LOADER).package, parse_file(LOADER).error_line) == ("shop.io", None)


def test_markdown_comments_are_documentation() -> None:
    assert named(LOADER, "save").doc == "Written in Markdown. On two lines."


def test_a_trailing_comment_belongs_to_its_own_line() -> None:
    assert (named(LOADER, "limit").remark, named(LOADER, "other").remark) == ("how often to try", "")


def test_a_type_is_described_by_its_members_names_and_not_their_bodies() -> None:
    assert named(LOADER, "Loader").source.split() == ["class", "Loader", "limit", "other", "load", "save"]


def test_columns_are_counted_in_each_unit() -> None:
    assert named("class A {\n/*é🙂*/int x; }", "x").name_start == Position(1, 14, 11, 10)


def test_a_signature_keeps_its_literals_and_no_comments() -> None:
    source = 'class A { int a = /* one */ 1; void m(@PathParam("id") /* the key */ String id) {} }'
    assert named(source, "m").signature == 'void m(@PathParam("id") String id)'
    assert named(source, "a").signature == "int a = 1"


def test_a_long_signature_is_cut() -> None:
    signature = named("class A { void m(" + "int a, " * 100 + "int z) {} }", "m").signature
    assert len(signature) == MAX_SIGNATURE
    assert signature.endswith("…")


def test_a_sum_of_5000_terms() -> None:
    text = "class A {\nint sum() { return " + " + ".join(["1"] * 5000) + "; }\nvoid after() {}\n}"
    assert named(text, "after").name_start.line == 2


@pytest.mark.parametrize(
    ("comment", "sentence"),
    [
        ("/** Uses a map, i.e. a table. More. */", "Uses a map, i.e. a table"),
        ("/** Parses 1.5 or {@code a.b} */", "Parses 1.5 or a.b"),
        ("/** @return the size\n * @throws E never */", "the size"),
        ("/** @author someone */", ""),
        ("/**/", ""),
    ],
)
def test_first_sentence(comment: str, sentence: str) -> None:
    assert first_sentence(comment_text(comment)) == sentence


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseXMLFile2", "parse xml file 2"),
        ("MAX_RETRY_COUNT", "max retry count"),
        ("getURLs", "get urls"),
        ("berechneGröße", "berechne größe"),
        ("cafe\u0301", "café"),
        ("a.b$c", "a b c"),
    ],
)
def test_words(text: str, expected: str) -> None:
    assert words(text) == expected.split()


def test_concept_text_is_what_the_models_were_trained_on() -> None:
    text = """class PageCache {
        /** Drops old pages. More. */
        @Override void evictAll(int maxAge) { pages.evict(x, maxAge); }
    }"""
    assert (
        concept_text(named(text, "evictAll")) == " evict all | page cache | drops old pages | max age pages"
    )


def test_calls_are_invocations_creations_and_references() -> None:
    text = """class A {
        Object made = make();
        @Note(1) void m() {
            if (ready()) this.<T>send(new java.util.HashMap<>(), new Outer.Inner(), new int[size]);
            run(Parser::parse, Row::new, new Task() { @Note(2) void declared() { inner(); } });
        }
    }"""
    assert named(text, "m").calls == ["HashMap", "Inner", "Task", "inner", "parse", "ready", "run", "send"]
    assert [named(text, name).calls for name in ("A", "made", "declared")] == [[], ["make"], ["inner"]]


def test_a_string_keeps_its_last_escaped_quote() -> None:
    assert named(r'class A { String s = "say \"hi\""; }', "s").strings == ['say "hi"']
