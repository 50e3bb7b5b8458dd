"""Whatever the text, extraction ends without an exception and what it reports is really there."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from concept_model.inputs import concept_text
from concept_model.java import JAVA
from concept_model.java.escapes import translate
from concept_model.kinds import CALLABLE_KINDS
from concept_model.kotlin import KOTLIN
from concept_model.language import Language
from concept_model.languages import LANGUAGES
from concept_model.source import SourceError

JAVA_SAMPLE = '''package a.b;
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
KOTLIN_SAMPLE = '''@file:JvmName("Boxes")
package a.b
import kotlin.math.*
/** Größe [x] 🙂 /* nested */
 * @property rows the rows
 * @constructor Makes one. */
@Note(key = "v") data class Box<T : Row>(val rows: List<T>, size: Int = 1) : Task by task {
    val total: Int get() = rows.size // all
    private val `lazy one` by lazy { "é ${rows.map { "$it" }} $total" }
    init { check(size > 0) }
    constructor(row: T) : this(listOf(row))
    enum class Mode { ON { override fun f() {} }, OFF('"'); open fun f() {} }
    companion object { const val A = 1 }
    context(log: Log) suspend fun <U> Map<T, U>.find(vararg ids: Int): U? {
        fun local(n: Int) = n + 1
        val (a, b) = object : Pair() { override fun m() = 1 }
        next@ for (row in rows) { row?.let { continue@next } ?: get<Row>(::local) }
        return when (a) { is Row if a.ok -> $$"""$a $$b""" else -> null }
    }
}
typealias Rows = List<Row>
'''
SAMPLES = {JAVA: JAVA_SAMPLE, KOTLIN: KOTLIN_SAMPLE}
ODD_PIECES = ["\0", "\f", "\ud800", "\u2028", "/*", "///", "_", "`", "${", "#!", "\\"]
ESCAPES = ["\\u0041", "\\u005c", "\\u0022", "\\u000a", "\\ud835"]


@st.composite
def texts(draw: st.DrawFn, language: Language) -> str:
    pieces = re.findall(r'\w+|"{3}|/\*+|\*/|//|->|::|\s+|.', SAMPLES[language])
    piece = st.sampled_from([*sorted(set(pieces)), *ODD_PIECES, *ESCAPES])
    for _ in range(draw(st.integers(0, 6))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.sampled_from([0, 1, 1, 2, 5, 40]))] = draw(st.lists(piece, max_size=3))
    return draw(
        st.just("".join(pieces)) | st.lists(piece).map(" ".join) | st.text().map(language.method_around)
    )


@pytest.mark.parametrize("language", SAMPLES, ids=lambda language: language.name)
def test_the_samples_are_valid(language: Language) -> None:
    assert language.parse(SAMPLES[language]).error_line is None


@pytest.mark.parametrize("language", SAMPLES, ids=lambda language: language.name)
@settings(max_examples=3 * settings().max_examples)
@given(data=st.data())
def test_extraction_holds_for_any_text(language: Language, data: st.DataObject) -> None:
    text = data.draw(texts(language))
    lines = text.encode(errors="replace").decode().split("\n")
    try:
        declarations = language.parse(text).declarations
    except SourceError as error:
        assert str(error).startswith(f"not {language.name}")
        return
    for index, declaration in enumerate(declarations):
        line, _, _, column = declaration.name_start
        written = translate(lines[line][column : declaration.name_end.utf32]).strip("`")
        assert declaration.name
        assert written == declaration.name or written in ("constructor", "init", "(", "object")
        assert declaration.start <= declaration.name_start < declaration.name_end <= declaration.end
        assert declaration.end.line < len(lines)
        assert -1 <= declaration.parent < index
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(LANGUAGES, language.name, language)
            assert concept_text(declaration).count("|") == 3
        if declaration.kind in CALLABLE_KINDS:
            assert_a_sound_graph(language, declaration.source)


def assert_a_sound_graph(language: Language, source: str) -> None:
    if (graph := language.concept_graph(source)) is None:
        return
    assert len({node[:2] for node in graph.nodes}) == len(graph.nodes)
    for node in graph.nodes:
        there = source.encode()[node.offset :].decode(errors="replace")
        assert (
            node.name == "constructor"
            or there.startswith(node.name)
            or translate(there).startswith(node.name)
        )
    reached = {0}
    while more := {edge.target for edge in graph.edges if edge.source in reached} - reached:
        reached |= more
    assert reached == set(range(len(graph.nodes)))
