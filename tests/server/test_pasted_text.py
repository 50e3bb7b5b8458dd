from pathlib import Path

import pytest
from workspaces import SHOP, Searcher, indexed, run, write

LOGS = """class Logs {
    void missing(String p, String e) { log("Error Path:" + p + " Error:" + e); }
    void unopened(String p) { log("Cannot open the node at path:" + p); }
    void unbound(String s) { log("No bean is bound in scope:" + s); }
    void unhandled(String k) { log("No handler for kind:" + k + " was registered"); }
    void crashed(String t) { log("The runner crashed in test:" + t); }
    void counted(int n) { log("Finished the suite with tests:" + n + " in all"); }
    void unclosed(String t) { log("Unterminated string \\"" + t); }
}"""


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    return indexed(write(tmp_path_factory.mktemp("logs"), SHOP | {"Logs.java": LOGS}))


@pytest.mark.parametrize(
    ("pasted", "method", "word"),
    [
        ("Error Path:/brokers Error:KeeperErrorCode = NoNode for /brokers", "missing", "Path:/brokers"),
        ("Error Path:/shop/net Error:KeeperErrorCode = NoNode", "missing", "Path:/shop/net"),
        ("Cannot open the node at path:/brokers", "unopened", "path:/brokers"),
        ("No bean is bound in scope:session", "unbound", "scope:session"),
        ("No handler for kind:Pod was registered", "unhandled", "kind:Pod"),
        ("The runner crashed in test:unit", "crashed", "test:unit"),
        ("Finished the suite with tests:12 in all", "counted", "tests:12"),
        ('Unterminated string "a kind:Pod', "unclosed", "kind:Pod"),
    ],
)
def test_a_pasted_log_is_text_and_the_note_says_so(
    service: Searcher, pasted: str, method: str, word: str
) -> None:
    answer = service.ask(pasted)
    assert answer.results[0].name == method
    assert answer.note.startswith(f"searched for {word} as text, since ")


def test_a_real_filter_still_holds_beside_pasted_text(service: Searcher) -> None:
    answer = service.ask("Cannot open the node at path:/brokers path:logs")
    assert {result.path for result in answer.results} == {"Logs.java"}
    assert answer.note == "searched for path:/brokers as text, since no file has that path"


def test_the_command_line_tells_of_a_path_that_no_file_has(shop: Path) -> None:
    done = run("search", "zip path:nowhere", shop)
    assert (done.returncode, done.stdout, "no file's path holds nowhere" in done.stderr) == (1, "", True)
