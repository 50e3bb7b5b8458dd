import re
from pathlib import Path

import pytest
from archives import TOOLS, jar
from hypothesis import given
from hypothesis import strategies as st
from workspaces import FETCHER, SHOP, indexed, run, run_json, write

from concept_model.inputs import declaration_graph
from concept_model.java import JAVA
from concept_server.search.similar.subject import NoSubjectError, method_at, subject_at
from concept_server.service import SimilarRequest
from concept_server.store.sketch import SIZE, sketch

DIGEST = """class Digest {
    String checksum(Path file) throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (InputStream in = Files.newInputStream(file)) {
            digest.update(in.readAllBytes());
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    int gcd(int a, int b) {
        while (b != 0) { int rest = a % b; a = b; b = rest; }
        return a;
    }

    void publish(Path report, File scratch) {
        log.info("publishing");
        for (File each : scratch.listFiles()) {
            removeTree(each);
        }
        mailer.send(report);
    }
}
"""
RENAMED = """class Misc {
    String sendEmail(Path price) throws Exception {
        MessageDigest tax = MessageDigest.getInstance("MD5");
        try (InputStream customer = Files.newInputStream(price)) { tax.update(customer.readAllBytes()); }
        return HexFormat.of().formatHex(tax.digest());
    }

    int timeout(int width, int height) {
        while (height != 0) {
            int seconds = width % height;
            width = height;
            height = seconds;
        }
        return width;
    }

    int gcd(int a, int b) { return table.lookUp(a, b); }
}
"""


@pytest.fixture
def project(shop: Path) -> Path:
    return write(shop, {"Digest.java": DIGEST, "Misc.java": RENAMED})


@pytest.mark.parametrize(("line", "copy"), [(5, "sendEmail"), (10, "timeout")])
def test_a_copy_is_found_under_misleading_names(project: Path, line: int, copy: str) -> None:
    results = run_json("similar", f"Digest.java:{line}", cwd=project)["results"]
    assert (results[0]["path"], results[0]["name"]) == ("Misc.java", copy)
    assert 1 >= results[0]["score"] > results[1]["score"] > 0
    assert {"kind": "structure", "text": ""} in results[0]["reasons"]
    assert all(
        r["kind"] == "method" and not (r["path"] == "Digest.java" and r["line"] <= line <= r["endLine"])
        for r in results
    )


def test_reasons_name_shared_identifiers_and_shares_add_up(project: Path) -> None:
    best = run_json("similar", "Digest.java:2", project, "--explain")["results"][0]
    shared = [reason["text"] for reason in best["reasons"] if reason["kind"] == "identifier"]
    assert shared and all(name in DIGEST and name in RENAMED for name in shared)
    assert sum(best["shares"].values()) == pytest.approx(best["score"], abs=1e-3)


def test_some_lines_find_a_library_method(project: Path, tmp_path: Path) -> None:
    tools = jar(tmp_path / "tools.jar", TOOLS)
    best = run_json("similar", "Digest.java:17-19", project, "--library", tools)["results"][0]
    assert (best["name"], best["library"]) == ("removeTree", "tools")
    back = run_json("similar", f"{best['path']}:{best['line']}", project, "--library", tools)["results"]
    assert "removeTree" not in [result["name"] for result in back] and back[0]["name"] in (
        "publish",
        "unlink",
    )


def test_the_file_may_lie_outside_the_workspace(project: Path, tmp_path: Path) -> None:
    write(tmp_path, {"Pasted.java": DIGEST})
    best = run_json("similar", f"{tmp_path / 'Pasted.java'}:2", project)["results"][0]
    assert (best["path"], best["name"], best["score"]) == (
        "Digest.java",
        "checksum",
        pytest.approx(0.95, abs=0.05),
    )


def test_a_lone_method_has_no_lookalike(tmp_path: Path) -> None:
    write(tmp_path, {"A.java": "interface A { void a(); }"})
    assert run("similar", "A.java:1", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize(
    ("location", "message"),
    [
        (f"{FETCHER}:4", "line 4 is not in a method"),
        (f"{FETCHER}:0", "line 0"),
        ("No.java:1", "unreadable"),
        ("A", "FILE:LINE"),
    ],
)
def test_a_place_without_a_method_is_an_error(shop: Path, cache: Path, location: str, message: str) -> None:
    done = run("similar", location, cwd=shop)
    assert (done.returncode, message in done.stderr, cache.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("start", "end", "title"),
    [
        ((4, 0), (4, 0), "checksum"),
        ((4, 12), (4, 18), "checksum"),  # one word
        ((1, 0), (8, 0), "checksum"),
        ((8, 0), (30, 0), "gcd"),
        ((3, 0), (5, 0), "the selection"),  # with an open brace
    ],
)
def test_what_a_selection_stands_for(start, end, title: str) -> None:
    assert subject_at(DIGEST, JAVA, start, end).title == title


PLACES = st.tuples(st.integers(0, 24), st.integers(0, 80))


@given(PLACES, PLACES)
def test_any_selection_is_answered_or_refused(any_service, start, end) -> None:
    try:
        subject = subject_at(DIGEST, JAVA, min(start, end), max(start, end))
    except NoSubjectError:
        return
    results = any_service.search(
        SimilarRequest(subject, any_service.scopes.workspace.roots[0] / "Digest.java")
    ).results
    scores = [result.score for result in results]
    assert scores == sorted(scores, reverse=True) and all(0 < score <= 1 for score in scores)
    assert not any(r.path == "Digest.java" and subject.overlaps(r.start, r.end) for r in results)


@pytest.fixture(scope="module")
def any_service(tmp_path_factory: pytest.TempPathFactory):
    return indexed(
        write(tmp_path_factory.mktemp("shop"), SHOP | {"Digest.java": DIGEST, "Misc.java": RENAMED})
    )


def sketch_of(text: str, line: int) -> bytes:
    method = method_at(text, JAVA, line)
    return sketch(declaration_graph(method), method)


@given(st.lists(st.from_regex(r"z[a-z]{0,6}[A-Z]?", fullmatch=True), min_size=3, max_size=3, unique=True))
def test_a_sketch_ignores_chosen_names(new: list[str]) -> None:
    names = dict(zip(("checksum", "file", "in"), new, strict=True))
    renamed = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), DIGEST)
    assert sketch_of(renamed, 1) == sketch_of(DIGEST, 1)


def test_sketches_of_different_methods_differ() -> None:
    equal = sum(a == b for a, b in zip(sketch_of(DIGEST, 1), sketch_of(DIGEST, 9), strict=True))
    assert equal < SIZE // 4
