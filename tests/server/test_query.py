import pytest
from hypothesis import given
from hypothesis import strategies as st
from workspaces import SHOP, Searcher, indexed, write

from concept_server.search.query import MAX_QUERY_CHARACTERS, EmptyQueryError, Query, QueryError, parse_query


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("  read\n a  file ", Query("read a file")),
        ('PATH:./Src\\Net read -path:"my dir"', Query("read", paths=["src/net"], not_paths=["my dir"])),
        ("read kind:method,field -kind:enum", Query("read", kinds={"method", "field"}, not_kinds={"enum"})),
        ("read tests:only", Query("read", tests="only")),
        ("read Path:net KIND:Method it", Query("read it", paths=["net"], kinds={"method"})),
        ("A::b path:net at A.java:12", Query("A::b at A.java:12", paths=["net"])),
        ("path:net Error Path:/a Code:7 tests:no", Query("Error Path:/a Code:7", paths=["net"], tests="no")),
        ('bad "name kind:field path:"my dir"', Query('bad "name', paths=["my dir"], kinds={"field"})),
        ('"bad path:" + x', Query('"bad path:" + x')),
        ('"bad path:x" classpath:y', Query('"bad path:x" classpath:y')),
    ],
)
def test_filters_are_taken_out_of_the_text(raw: str, expected: Query) -> None:
    assert parse_query(raw) == expected


@pytest.mark.parametrize("raw", ["", " \n", "?!", "kind:method"])
def test_a_query_without_words_is_empty(raw: str) -> None:
    with pytest.raises(EmptyQueryError):
        parse_query(raw)


@pytest.mark.parametrize(
    ("raw", "problem"),
    [
        ("a kind:metod", "unknown kind:metod; use kind:method"),
        ("a tests:onyl", "use tests:only"),
        ("a -scope:all", "cannot be negated"),
        ("a" * (MAX_QUERY_CHARACTERS + 1), "limit"),
    ],
    ids=["kind", "tests", "negated", "length"],
)
def test_a_bad_query_is_explained(raw: str, problem: str) -> None:
    with pytest.raises(QueryError, match=problem):
        parse_query(raw)


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    return indexed(write(tmp_path_factory.mktemp("shop"), SHOP))


FRAGMENTS = [
    "path:", "-path:", "kind:", "-kind:", "tests:", "scope:", "no", "only", "method", "zip", "redirects",
    "Fetcher", "follow", "redirekts", "the", " ", " ", " ", '"', "*", "?", "[", "]", "(", ")", ".", "::",
    "#", "$", ",", "\\", "_", "1", "²", "İ", "ß", "名", "🙂", "\u0301", "\ud800", "\0", ".java",
]  # fmt: skip


@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1).map("".join) | st.text())
def test_any_query_is_answered_or_refused(service: Searcher, raw: str) -> None:
    try:
        query = parse_query(raw)
    except QueryError:
        return
    results = service.ask(raw, 5).results
    assert len({(r.path, r.name_start) for r in results}) == len(results) <= 5
    for result in results:
        assert query.allows_kind(result.kind)
        assert 0 <= result.score <= 1
