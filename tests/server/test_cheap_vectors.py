"""The word table ranks before the encoder has run, and reads all of a long method."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from workspaces import SHOP, Searcher, indexed, java_class, many_fields, refreshed, run, write

from concept_server.search import pipeline
from concept_server.search.rank.word_signals import _greatest
from concept_server.service import FOR_ENOUGH_VECTORS, TextRequest
from concept_server.store import row_words, terms

SYNONYMS = "mail the buyer"
STEPS = "".join(
    f"        total += {a}{b}Counter.advance();\n"
    for a in ("north", "south", "east", "west", "inner", "outer", "upper", "lower")
    for b in ("Gate", "Lane", "Bay", "Dock", "Ramp")
)
LONG = f"class Yard {{\n    void tick() {{\n{STEPS}        photos.delete(expired);\n    }}\n}}\n"


def test_other_words_are_understood_with_no_vector_built(shop: Path, embedded: list[str]) -> None:
    service = Searcher([shop])
    service.read()
    found = pipeline.search(TextRequest.of(SYNONYMS), service.scopes.snapshot(), service.model)
    assert (found.results[0].name, embedded) == ("sendEmail", [])


def test_a_first_answer_embeds_only_its_best_candidates(shop: Path, embedded: list[str]) -> None:
    service = Searcher([write(shop, many_fields(10, 50))])
    answer = service.search(TextRequest.of("bundle documents together"), FOR_ENOUGH_VECTORS)
    assert (answer.complete, answer.is_early) == (False, False)
    assert "compress" in embedded and len(embedded) < 30
    embedded.clear()
    Searcher([shop]).search(TextRequest.of("priceWithTax"), replace(FOR_ENOUGH_VECTORS, vectors=0))
    assert embedded == []


def test_a_cold_search_does_not_warn(shop: Path) -> None:
    done = run("search", SYNONYMS, write(shop, many_fields(10, 50)), "-n", 1)
    assert "sendEmail" in done.stdout and "vectors" not in done.stderr


def test_the_end_of_a_long_method_is_found_in_other_words_at_its_line(tmp_path: Path) -> None:
    first = indexed(write(tmp_path, SHOP | {"Yard.java": LONG})).ask("remove pictures kind:method").results[0]
    assert (first.name, first.match.text) == ("tick", "photos.delete(expired);")
    assert ("meaning", "photos") in first.reasons


def test_the_end_of_a_long_ticket_counts(shop: Path) -> None:
    padding = "Hello, and thanks for the last release, which we rolled out to all our offices on Monday. " * 3
    ticket = f"{padding}Since then the sales tax on the price is wrong."
    assert indexed(shop).ask(ticket).results[0].name == "priceWithTax"


def test_a_rows_words_survive_the_merging_of_segments(tmp_path: Path) -> None:
    service = indexed(write(tmp_path, SHOP))
    for number, word in enumerate(["apple", "pear", "plum", "grape", "lemon"]):
        write(tmp_path, {f"F{number % 4}.java": java_class("Fruit", word)})
        refreshed(service)
    snapshot = service.scopes.snapshot()
    for row in np.flatnonzero(snapshot.live):
        name = np.frombuffer(terms.text_terms(snapshot.entry(row).name), "<u8")
        words = snapshot.words(np.array([row]))
        assert set(words.keys[words.fields & 1 << terms.Field.NAME != 0]) == set(row_words.keys_of(name))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9))).map(sorted))
def test_the_greatest_of_each_group(pairs: list[tuple[int, int]]) -> None:
    groups, values = np.array(pairs, np.int64).reshape(-1, 2).T
    expected = [max((value for own, value in pairs if own == group), default=0) for group in range(6)]
    assert _greatest(values, groups, 6).tolist() == expected
