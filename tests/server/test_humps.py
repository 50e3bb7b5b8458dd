import pytest
from workspaces import SHOP, Searcher, indexed, names, write

FILES = {
    "ChunkedManifestReader.java": """class ChunkedManifestReader {
        ChunkedManifestReader() {}
        static final int MAX_PENDING_BYTES = 4;
        void skipTrailingPadding() {}
    }""",
    "Loader.java": """class Loader {
        ChunkedManifestReader chunkedManifestReader;
        /** Opens the URL over HTTP, with SASL. */
        void open(URL url) { var cmr = new ArrayList<>(); }
        void clearMapRows() {}
        void chum() {}
        int qzv;
    }""",
    "Others.java": """class UserRoleList {} class HashTableTestPlan {} class SomeAsyncSocketLayer {}
        class ArrayListener {} class XMLHttpRequest {} class Base64ChunkEncoder {}
        class QuickZoneVisitor {}""",
}


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    return indexed(write(tmp_path_factory.mktemp("humps"), SHOP | FILES))


@pytest.mark.parametrize("query", ["CMR", "ChuManRe", "chuManRe", "CManR", "ChunMan", "ChunkManiRead"])
def test_humps_find_the_type_first(service: Searcher, query: str) -> None:
    first = service.ask(query).results[0]
    assert (first.name, first.kind) == ("ChunkedManifestReader", "class")
    assert first.reasons[0].kind == "name"
    assert service.retrieve(query).text == query


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("sTP", "skipTrailingPadding"),
        ("skiTraPad", "skipTrailingPadding"),
        ("MPB", "MAX_PENDING_BYTES"),
        ("CMR kind:method", "clearMapRows"),
        ("XHR", "XMLHttpRequest"),
        ("XMLHttpReq", "XMLHttpRequest"),
        ("XMLHR", "XMLHttpRequest"),
        ("B64CE", "Base64ChunkEncoder"),
    ],
)
def test_members_acronyms_and_numbers(service: Searcher, query: str, name: str) -> None:
    assert names(service, query)[0] == name


def test_an_exact_name_wins(service: Searcher) -> None:
    assert names(service, "QZV")[:2] == ["qzv", "QuickZoneVisitor"]


@pytest.mark.parametrize("query", ["URL", "HTTP", "SASL", "ArrayList"])
def test_a_word_of_the_code_is_no_abbreviation(service: Searcher, query: str) -> None:
    assert not service.retrieve(query).abbreviated.any()
    assert "open" in names(service, query)
