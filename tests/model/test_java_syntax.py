"""Valid Java that the grammar does not know loses nothing, and text that is not Java does no harm."""

import pytest

from concept_model.comments import first_sentence, markdown_text
from concept_model.inputs import declaration_graph
from concept_model.java import JAVA
from concept_model.source import SourceError


def names(text: str) -> list[str]:
    parsed = JAVA.parse(text)
    assert parsed.error_line is None
    return [f"{d.container}.{d.name}".lstrip(".") for d in parsed.declarations]


@pytest.mark.parametrize(
    "parameters",
    ["Object @Opt ... r", "long @Opt [] @Opt... r", 'Class<?> @a.Opt(v = @B(")")) @C ... r'],
)
def test_annotated_varargs(parameters: str) -> None:
    text = f"class A {{\n  void first({parameters}) {{ }}\n  void second() {{ }}\n}}"
    assert names(text) == ["A", "A.first", "A.second"]
    first = JAVA.parse(text).declarations[1]
    assert first.source == f"void first({parameters}) {{ }}"
    assert ("r", "parameter") in [node[:2] for node in declaration_graph(first).nodes]


@pytest.mark.parametrize(
    "statement",
    [
        "try { } catch (@Opt E | @Opt F e) { }",
        "if (o instanceof Move.Out(var b, final a.Pair<T>(int x, @Opt Y y)) && x > 0) { }",
        "if (o instanceof @Opt final Text t) { }",
        "switch (o) { case Move.In(String b) when b.equals(c.d()) -> { } case final Move.Out out -> { } }",
        "switch (o) { case A _, B _ -> { } case C(_), D(_, var _) when x -> { } case E.F, E.G -> { } }",
        "switch (o) { case @Opt Text t: break; case null, default: break; }",
        "check(o); super(o);",
        "if (o == null) { fail(); } this(o, 1);",
        "check(o); outer.super(o);",
        "record.Row row = null;",
        r'String s = "\u005c"" + o + "\u005c"";',
        r"char c = '\u005c''; char d = '\uuu0041';",
        r"String s = \u0022}\u0022;",
        r"\u0069nt i \u003d 1 \u003c\u003c 2\u003b",
        r"// \\u000a int no; }",
    ],
)
def test_newer_and_rarer_statements(statement: str) -> None:
    text = f"class A {{\n  A(Object o) {{\n    {statement}\n    last();\n  }}\n  void second() {{ }}\n}}"
    assert names(text) == ["A", "A.A", "A.second"]
    graph = declaration_graph(JAVA.parse(text).declarations[1])
    assert ("last", "call") in [node[:2] for node in graph.nodes]


def test_a_record_pattern_defines_its_variables_in_the_graph() -> None:
    graph = JAVA.concept_graph("void m(Object o) { if (o instanceof Move.Out(Badge b)) { } }")
    edges = {(graph.nodes[a].name, relation, graph.nodes[b].name) for a, relation, b in graph.edges}
    assert edges >= {("m", "defines", "b"), ("b", "hasType", "Badge"), ("m", "dependsOn", "Out")}


@pytest.mark.parametrize(
    ("written", "name"), [(r"firstD\u00e4", "firstDä"), (r"\u0061b", "ab"), (r"x\ud835\udc31", "x𝐱")]
)
def test_a_name_with_escapes_covers_the_text_as_written(written: str, name: str) -> None:
    _, method, _ = JAVA.parse(f"class A {{ int {written}() {{ return 1; }} int b; }}").declarations
    assert (method.name, method.signature) == (name, f"int {name}()")
    assert (method.name_start.utf16, method.name_end.utf16) == (14, 14 + len(written))


@pytest.mark.parametrize("comment", [r"// ends \u000a", r"/* ends \u002a/"])
def test_an_escape_can_end_a_comment(comment: str) -> None:
    assert names(f"class A {{ {comment} int seen; /* */\n}}") == ["A", "A.seen"]


@pytest.mark.parametrize(
    "header",
    [
        "#!/usr/bin/env -S java --source 25",
        '///usr/bin/env jbang "$0" "$@" ; exit $?\n//JAVA 25\n\n//DEPS org.example:tool:1.0',
        "import module java.base;\nimport module.Tool;",
    ],
)
def test_the_header_of_a_script_is_neither_an_error_nor_a_summary(header: str) -> None:
    text = header + "\nvoid main() { }\n"
    assert names(text) == ["main"]
    assert [(d.doc, d.remark) for d in JAVA.parse(text).declarations] == [("", "")]


def test_a_rewritten_file_still_reports_its_real_error() -> None:
    assert JAVA.parse("class A {\n  void m(int @Opt ... r) { }\n  int x = ;\n}").error_line == 3
    assert JAVA.parse('class A {\n  void m(int @Opt ... r) { }\n  String s = "open\n;}').error_line


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("When the **harbour** is _deep_ for a [String] ship", "When the harbour is deep for a String ship"),
        ("See [the guide](https://example.org/a) or [lists][java.util.List]", "See the guide or lists"),
        ("A `List<T>` of `**kwargs` &amp; ``a[i]``", "A List<T> of **kwargs & a[i]"),
        ("a * b * c, MAX_RETRY_COUNT, rows[0] and int[]", "a * b * c, MAX_RETRY_COUNT, rows[0] and int[]"),
        ("# Title\n/// - one\n/// * two\n/// ```java\n/// go();\n/// ```", "Title one two go();"),
    ],
)
def test_markdown_becomes_plain_text(markdown: str, plain: str) -> None:
    assert markdown_text("/// " + markdown) == plain


def test_only_three_slashes_mean_markdown() -> None:
    text = "class A {\n/// A **b** [c].\nint x;\n/** A **b** [c]. */\nint y;\n}"
    assert [first_sentence(d.doc) for d in JAVA.parse(text).declarations] == ["", "A b c", "A **b** [c]"]


@pytest.mark.parametrize(
    "piece",
    [
        "<a>\n",
        "<!-- old -->",
        '{"a": [1]},\n',
        "12:00 INFO up\n",
        "function f(a){return a===`b`};",
        "!} ",
        "é\x85§ 🙂#\0",
    ],
)
def test_text_that_is_not_java_is_refused(piece: str) -> None:
    with pytest.raises(SourceError, match="not Java"):
        JAVA.parse(piece * (260_000 // len(piece)))


def test_a_pile_of_brackets_hides_nothing_before_it() -> None:
    assert [d.name for d in JAVA.parse("class A { }\n" + "(" * 260_000).declarations] == ["A"]


def test_a_long_file_without_package_or_imports_is_java() -> None:
    methods = "".join(f'/** No. {n}: "a". */ int m{n}() {{ return f("{n} # b"); }}\n' for n in range(2000))
    assert len(names(f"class A {{\n{methods}}}")) == 2001
