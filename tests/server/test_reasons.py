from pathlib import Path

import numpy as np
import pytest
from archives import TOOLS, jar
from hypothesis import assume, given
from hypothesis import strategies as st
from workspaces import REDIRECTS, SHOP, Searcher, indexed, run, run_json, write

from concept_model.java import JAVA
from concept_model.words import words
from concept_server.search.explain.ablation import relations_behind
from concept_server.search.rank.scoring import Scoring
from concept_server.search.results import Reason
from concept_server.search.similar.subject import method_at

POOL = """class Pool {
    void tick() {
        // The watchdog barks here.
        if (idleMillis > MAX_IDLE) evictConnection();
    }

    void evictConnection() {
        Socket socket = sockets.poll();
        socket.close();
    }
}
"""
FILES = SHOP | {"Pool.java": POOL}


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    tools = jar(tmp_path_factory.mktemp("tools") / "tools.jar", TOOLS)
    return indexed(write(tmp_path_factory.mktemp("shop"), FILES), libraries=(str(tools),))


@pytest.mark.parametrize(
    ("query", "name", "reason"),
    [
        ("priceWithTax", "priceWithTax", Reason("name", "tax")),
        ("sales", "priceWithTax", Reason("doc", "sales")),
        ("idle millis", "tick", Reason("identifier", "idleMillis")),
        ("watchdog", "tick", Reason("comment", "watchdog")),
        ("scope:workspace evict a connection", "tick", Reason("calls", "evictConnection")),
        (
            "Stored checksum of a.txt does not match after 9 bytes",
            "verify",
            Reason("message", "does not match after"),
        ),
        ("mail the buyer", "sendEmail", Reason("meaning", "sendEmail")),
    ],
)
def test_each_kind_of_evidence_is_named(service: Searcher, query: str, name: str, reason: Reason) -> None:
    assert reason in next(result for result in service.ask(query).results if result.name == name).reasons


QUERIES = st.lists(st.sampled_from(sorted(set(words(" ".join(FILES.values()))))), min_size=1, max_size=5).map(
    " ".join
)


@given(QUERIES)
def test_a_reason_quotes_only_what_is_in_the_file(service: Searcher, query: str) -> None:
    for result in service.ask(query, 30).results:
        text = result.file.read_text(encoding="utf-8").lower()
        for kind, quoted in result.reasons:
            if (
                kind != "calledBy"
            ):  # a word that has no spelling in the index is the query's, and shares a stem
                assert quoted.lower()[:3] in text


@given(QUERIES)
def test_shares_add_up_to_the_differences_in_score(service: Searcher, query: str) -> None:
    found = service.retrieve(query)
    assume(len(found.rows))
    scoring = Scoring(found, service.model.rankers)
    totals = [sum(shares.values()) for shares in scoring.shares(np.arange(len(found.rows)))]
    assert np.ptp(scoring.scores - totals) < 0.01


def test_taking_a_named_identifier_away_lowers_the_score(tmp_path: Path) -> None:
    def tick(pool: str):
        results = indexed(write(tmp_path, FILES | {"Pool.java": pool})).ask("idle millis", 30).results
        return next(result for result in results if result.name == "tick")

    before, after = tick(POOL), tick(POOL.replace("idleMillis", "value"))
    assert Reason("identifier", "idleMillis") in set(before.reasons) - set(after.reasons)
    assert after.score < before.score


def test_relations_are_edges_of_the_graph_and_depend_on_the_query(service: Searcher) -> None:
    def relations(query: str) -> list[str]:
        vector = service.retrieve(query).vectors.vector
        return [
            reason.text
            for reason in relations_behind(method_at(POOL, JAVA, 6), vector, service.model.embedder)
        ]

    assert any("close" in relation.split() for relation in relations("close"))
    assert any("poll" in relation.split() for relation in relations("poll the queue"))
    assert relations("close") != relations("poll the queue")


def test_the_words_behind_a_match_in_meaning_are_named(service: Searcher) -> None:
    results = service.ask("mail the buyer", detail="full").results
    assert results[0].name == "sendEmail"
    assert {text for kind, text in results[0].reasons if kind == "meaning"} & {"sendEmail", "customer"}
    assert all(
        any(text for _, text in r.reasons) for r in service.ask("mail the buyer", 3, "concrete").results
    )


def test_results_past_the_candidates_have_reasons_too(tmp_path: Path) -> None:
    files = {f"C{n}.java": f"class C{n} {{ void parseHeader{n}() {{}} }}" for n in range(200)}
    results = indexed(write(tmp_path, files)).ask("kind:method parse header", 200).results
    assert len(results) == 200 and all(result.reasons for result in results)


def test_explain_prints_each_group_and_only_on_request(shop: Path) -> None:
    lines = run("search", REDIRECTS, shop, "-n", 1, "--explain").stdout.splitlines()
    table = {meaning: int(part) for part, _, meaning in (n.partition("%  ") for n in lines) if meaning}
    assert "    what raised it:" in lines and table["how close it is in meaning"] > 0
    assert 90 <= sum(table.values()) <= 105
    assert "shares" not in run_json("search", REDIRECTS, shop)["results"][0]
    assert run_json("search", REDIRECTS, shop, "--explain")["results"][0]["shares"]["blend.score"] > 0


@pytest.mark.parametrize("query", ["does not match m", "the checksum is not right", REDIRECTS])
def test_reasons_that_tell_nothing_are_left_out(service: Searcher, query: str) -> None:
    for result in service.ask(query).results[:3]:
        assert not {text for kind, text in result.reasons if kind != "name"} & {"not", "m", "after"}
    assert Reason("meaning") not in service.ask(query).results[0].reasons
