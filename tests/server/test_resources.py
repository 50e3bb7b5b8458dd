"""Files beside the code follow its rules, and give no secret away."""

from pathlib import Path

import pytest
from application import APPLICATION, JAVA, PASSWORD, RESOURCES
from editor import editing, eventually
from test_cache_sharing import stored
from test_mcp import agent, call
from workspaces import indexed, names, run, run_json, write

from concept_server.files.resources import role_of
from concept_server.indexing.resources import read_resource
from concept_server.service import omissions

BUNDLE = RESOURCES + "messages.properties"
LATE = "Order 7 is too old to be paid back, by 3 days"


@pytest.fixture
def application(tmp_path: Path) -> Path:
    return write(tmp_path.resolve() / "application", APPLICATION)


def test_no_value_of_a_setting_is_stored_or_shown(application: Path, cache: Path) -> None:
    write(application, {RESOURCES + "config/broken.yml": f"a: [{PASSWORD}\nb: }}"})
    shown = [run(*each, cwd=application) for each in (["index"], ["status"], ["search", "smtp.password"])]
    assert b"smtp.password" in stored(cache) and PASSWORD.encode() not in stored(cache)
    assert "broken.yml" in shown[1].stdout and not any(
        PASSWORD in each.stdout + each.stderr for each in shown
    )


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/Form.properties", "bundle"),
        ("src/Form_pt_BR.properties", "bundle"),
        ("src/ValidationMessages.properties", "bundle"),
        ("src/messaging.properties", "config"),
        ("i18n/application_de.properties", "config"),
        ("src/db_it.properties", "config"),
        (".github/workflows/ci.yml", ""),
        ("app/res/layout/main.xml", "android"),
        ("app/res/drawable/leaf.xml", ""),
    ],
)
def test_what_a_file_is_taken_for(path: str, role: str) -> None:
    assert role_of(path, translated={"src/Form.properties"}) == role


def test_a_bad_file_is_reported_and_costs_nothing_else(application: Path, tmp_path: Path) -> None:
    secret = write(tmp_path, {"secret": "outside words"}) / "secret"
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    strings = '<!DOCTYPE resources [{}]><resources><string name="items_left">&{};</string></resources>'
    bad = {
        "res/values-a/strings.xml": "<resources><string>",
        "res/values-b/strings.xml": strings.format('<!ENTITY e0 "many">' + entities, "e12"),
        "i18n/escape.properties": "a=b\nc=\\u12",
        "config/deep.yml": "[" * 10_000,
        "i18n/huge.properties": "a=b\n" * 2_000_000,
    }
    outside = {"res/values-c/strings.xml": strings.format(f'<!ENTITY e SYSTEM "{secret.as_uri()}">', "e")}
    service = indexed(write(application, bad | outside))
    assert {path for path, _ in omissions(service).skipped} == set(bad)
    assert (names(service, LATE)[0], names(service, '"outside words"')) == ("start", [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_bundle_as_people_save_it(application: Path, encoding: str) -> None:
    text = "# Meldungen für die Rückerstattung\r\nrefund.late : Größe überschritten, bitte später prüfen\r\n"
    (application / BUNDLE).write_bytes(text.encode(encoding))
    assert names(indexed(application), '"Größe überschritten"') == ["start"]


def test_ignore_rules_count(application: Path) -> None:
    assert names(indexed(application, exclude=("messages*",)), '"too old"') == []
    assert names(indexed(write(application, {".gitignore": "*.properties"})), '"too old"') == []


async def test_an_editor_gets_the_line_and_follows_edits(application: Path) -> None:
    async with editing(application) as editor:
        best = (await editor.complete_search(LATE)).results[0]
        assert (
            best.selectionRange.start.line,
            best.matchRange.start.line,
            best.matchRange.start.character,
        ) == (4, 7, 43)
        assert best.matchText.startswith("throw new Refused(messages")
        editor.open(application / BUNDLE, "refund.late=Typed just now")
        assert [len((await editor.search(text)).results) for text in ('"Typed just"', '"too old"')] == [1, 0]
        editor.close(application / BUNDLE)
        write(application, {BUNDLE: "refund.late=Pulled just now"})

        async def results():
            return (await editor.search('"Pulled just"')).results

        await eventually(results)


async def test_an_agent_gets_the_line_and_the_callers(application: Path) -> None:
    async with agent(application) as client:
        assert "\n  8:     throw new Refused(" in await call(client, "search", query=LATE, limit=1)
        assert "\n  15: refunds.start(id);" in await call(client, "calls", name="BankRefunds.start")
        assert (await call(client, "calls", name="Refunds", relation="implementations")).startswith(
            JAVA + "Bank"
        )


def test_the_terminal_shows_the_line_in_its_context(application: Path) -> None:
    lines = run("search", LATE, "-n", 1, cwd=application).stdout.splitlines()
    assert [line[4:20] for line in lines[2:5]] == ["   7  if (age > ", "   8:     throw ", "   9  }"]
    match = run_json("search", LATE, application)["results"][0]["match"]
    assert (match["line"], match["column"], match["text"][:5]) == (8, 44, "throw")


def test_a_folder_narrows_the_results_and_not_what_is_known(application: Path, cache: Path) -> None:
    run("index", application)
    homes = list(cache.glob("*/workspaces/*"))
    best = run_json("search", LATE, application / JAVA)["results"][0]
    assert (best["path"], "refund.late" in best["why"]) == ("BankRefunds.java", True)
    callers = run_json("search", "callers:BankRefunds.start", application / "src/main/kotlin")["results"]
    assert [result["path"] for result in callers] == ["shop/Carts.kt"]
    status = run_json("status", application / JAVA, "--exclude", "/Order*")
    assert (status["files"], status["skipped"][0]["path"]) == (10, "Order.java")
    assert list(cache.glob("*/workspaces/*")) == homes
    assert "refund.late" not in run("search", LATE, application / JAVA, "--alone").stdout


def test_a_folder_that_the_project_skips_is_searched_when_it_is_named(application: Path) -> None:
    write(
        application,
        {"src/.old/Cafe.java": "class Cafe {}", "src/gen/Bar.java": "class Bar {}", ".gitignore": "gen"},
    )
    for folder, name in (("src/.old", "Cafe"), ("src/gen", "Bar")):
        assert run_json("search", name, application / folder)["results"][0]["name"] == name


@pytest.mark.parametrize("value", [r'"\${HOME}/db"', r'"\\${HOME}"', "@project.version@${HOME}"])
def test_yaml_that_the_build_fills_in_is_read(value: str) -> None:
    read = read_resource("application.yml", "config", f"shop:\n  file: {value}\n")
    assert [(each.key, each.value) for each in read] == [("shop.file", "HOME")]
