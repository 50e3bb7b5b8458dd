"""Whatever the text, extraction ends without an exception and what it reports is really there."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from concept_model.inputs import concept_text, declaration_graph
from concept_model.java.declarations import parse_file
from concept_model.java.escapes import translate

SAMPLE = '''package a.b;
import java.util.*;
/** Größe {@code x} 🙂. */
@Note(key = "v") public class Box<T extends Row> implements Task {
    static final int A = 1, B[] = {2}; // both
    enum Mode { ON { void f() {} }, OFF("é"); static { go(); } }
    record Pair(int left, String... rest) { Pair { check(left); } }
    @interface Note { String key() default "k"; }
    <U> Map.Entry<T, U> find(final List<? super U> rows, int... ids) throws Failure {
        try (var in = open(); other) { rows.forEach(r -> this.sum += (int) r.size[0]); }
        catch (A | B e) { throw new java.io.Failure<>("bad \\"" + e, '}') { void m() {} }; }
        next: for (Row row : rows) {
            if (row instanceof Pair(int l, var r) && row instanceof T t) continue next; }
        return switch (ids) { case Row x when x.ok -> Row[]::new; default -> Box.this::<U>find; };
    }
    String text = """
        block""";
}
'''
PIECES = re.findall(r'\w+|"""|/\*+|\*/|//|->|::|\s+|.', SAMPLE)
piece = st.sampled_from(
    [
        *sorted(set(PIECES)),
        "\0",
        "\f",
        "\ud800",
        "\u2028",
        "\\u0041",
        "\\u005c",
        "\\u0022",
        "\\u000a",
        "\\ud835",
        "\\",
        "/*",
        "///",
        "_",
    ]
)


@st.composite
def damaged_samples(draw: st.DrawFn) -> str:
    pieces = list(PIECES)
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.sampled_from([0, 1, 1, 2, 5, 40]))] = draw(st.lists(piece, max_size=3))
    return "".join(pieces)


@settings(max_examples=3 * settings().max_examples)
@given(
    damaged_samples()
    | st.lists(piece).map(" ".join)
    | st.text().map("class A {{ void m() {{ {} }} }}".format)
)
@example(SAMPLE)
def test_extraction_holds_for_any_text(text: str) -> None:
    lines = text.encode(errors="replace").decode().split("\n")
    for index, declaration in enumerate(parse_file(text).declarations):
        line, _, _, column = declaration.name_start
        assert declaration.name
        assert translate(lines[line][column : declaration.name_end.utf32]) == declaration.name
        assert declaration.start <= declaration.name_start < declaration.end
        assert declaration.end.line < len(lines)
        assert -1 <= declaration.parent < index
        assert concept_text(declaration).count("|") == 3
        if (graph := declaration_graph(declaration)) is None:
            continue
        assert len({node[:2] for node in graph.nodes}) == len(graph.nodes)
        for node in graph.nodes:
            assert declaration.source.encode().startswith(node.name.encode(), node.offset)
        reached = {0}
        while more := {edge.target for edge in graph.edges if edge.source in reached} - reached:
            reached |= more
        assert reached == set(range(len(graph.nodes)))
