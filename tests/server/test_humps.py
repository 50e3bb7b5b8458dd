import pytest
from workspaces import SHOP, indexed, names, write

from concept_server.engine import Engine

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
def engine(tmp_path_factory: pytest.TempPathFactory) -> Engine:
    return indexed(write(tmp_path_factory.mktemp("humps"), SHOP | FILES))


@pytest.mark.parametrize("query", ["CMR", "ChuManRe", "chuManRe", "CManR", "ChunMan", "ChunkManiRead"])
def test_humps_find_the_type_first(engine: Engine, query: str) -> None:
    first = engine.search(query).results[0]
    assert (first.name, first.kind) == ("ChunkedManifestReader", "class")
    assert first.reasons[0].kind == "name"
    assert engine.retrieve(query).text == query


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("sTP", "skipTrailingPadding"),
        ("skiTraPad", "skipTrailingPadding"),
        ("MPB", "MAX_PENDING_BYTES"),
        ("CMR kind:method", "clearMapRows"),
        ("XHR", "XMLHttpRequest"),
        ("XMLHttpReq", "XMLHttpRequest"),
        ("B64CE", "Base64ChunkEncoder"),
    ],
)
def test_members_acronyms_and_numbers(engine: Engine, query: str, name: str) -> None:
    assert names(engine, query)[0] == name


def test_an_exact_name_wins(engine: Engine) -> None:
    assert names(engine, "QZV")[:2] == ["qzv", "QuickZoneVisitor"]


@pytest.mark.parametrize("query", ["URL", "HTTP", "SASL", "ArrayList"])
def test_a_word_of_the_code_is_no_abbreviation(engine: Engine, query: str) -> None:
    assert not engine.retrieve(query).abbreviated.any()
    assert "open" in names(engine, query)
