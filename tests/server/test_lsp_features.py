"""Libraries, similar code and reasons, through a server subprocess."""

import threading
from pathlib import Path

import pytest
from archives import DELETE, TOOLS, depend_on, jar, publish
from editor import editing, eventually
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path
from workspaces import FETCHER, REDIRECTS, SHOP, Searcher, wait_until, write

from concept_server.indexing.libraries import Libraries
from concept_server.settings import Settings

COPY = """class Copy {
  /* 🙂 */ Page go(URL to) { for (int i = 0; i < 9; i++) { to = request(to).location(); } }
}"""


def span(line: int, start: int = 0, end: int = 0) -> types.Range:
    return types.Range(types.Position(line, start), types.Position(line, end))


async def actions(editor, file: Path, where: types.Range, **context):
    document = types.TextDocumentIdentifier(file.as_uri())
    params = types.CodeActionParams(document, where, types.CodeActionContext([], **context))
    return await editor.request(types.TEXT_DOCUMENT_CODE_ACTION, params)


async def test_libraries_are_indexed_when_first_asked_for_and_kept_current(
    shop: Path, home: Path, cache: Path
) -> None:
    depend_on(shop, "tools")
    async with editing(shop, initialization_options={"status": True}) as editor:
        await editor.complete_search(REDIRECTS)
        listed = await editor.request("conceptSearch/libraries", {})
        assert [each.name for each in (*listed.libraries, *listed.withoutSources)] == [
            "JDK 99",
            "org.acme:tools:1.0",
        ]
        assert not list(cache.glob("*/libraries"))

        answer = await editor.complete_search("scope:libraries sort lines")
        assert (answer.results[0].library, answer.filesTotal) == ("JDK 99", 3)
        assert "no sources for org.acme:tools:1.0" in answer.note
        assert any(status.libraries for status in editor.statuses)

        async def from_tools():
            return [r for r in (await editor.search(f"scope:all {DELETE}")).results if r.name == "removeTree"]

        publish(home, "tools", TOOLS)  # as the user would, with the command in the note
        (found,) = await eventually(from_tools)
        line = Path(to_fs_path(found.uri)).read_text().splitlines()[found.selectionRange.start.line]
        assert line[found.selectionRange.start.character :].startswith("removeTree")
        assert not any(result.library for result in (await editor.search(DELETE)).results)

        async def without_tools():
            return not await from_tools()

        depend_on(shop)
        await eventually(without_tools)
        await editor.until(
            lambda: (editor.statuses[-1].state, editor.statuses[-1].libraries) == ("ready", False)
        )


async def test_a_given_library_reaches_workspace_symbols(shop: Path) -> None:
    jar(shop / "lib/tools.jar", TOOLS)
    async with editing(shop, initialization_options={"libraries": ["lib/tools.jar", "absent.jar"]}) as editor:
        assert "absent.jar (unreadable: no such file)" in (await editor.complete_search(DELETE)).note
        best = (await editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams(DELETE)))[0]
        assert best.name == "removeTree" and Path(to_fs_path(best.location.uri)).is_file()


async def test_similar_code_of_unsaved_text_and_of_a_selection(shop: Path) -> None:
    async with editing(shop) as editor:
        await editor.complete_search(REDIRECTS)
        editor.open(shop / "Copy.java", COPY)
        for where, subject in ((span(1, 20, 20), "go"), (span(1, 29, 89), "the selection")):
            answer = await editor.request(
                "conceptSearch/similar", {"uri": (shop / "Copy.java").as_uri(), "range": where}
            )
            found = [result.name for result in answer.results]
            assert (answer.subject, found[0], "go" in found) == (subject, "follow", False)
        with pytest.raises(JsonRpcException, match="line 4 is not in a method"):
            await editor.request(
                "conceptSearch/similar", {"uri": (shop / FETCHER).as_uri(), "range": span(3)}
            )


async def test_the_code_action_offers_results_and_opens_the_chosen_one(shop: Path) -> None:
    write(shop, {"Copy.java": COPY})
    window = types.WindowClientCapabilities(
        show_message=types.ShowMessageRequestClientCapabilities(),
        show_document=types.ShowDocumentClientCapabilities(True),
    )
    async with editing(shop, capabilities=types.ClientCapabilities(window=window)) as editor:
        editor.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: params.actions[0])
        await editor.complete_search(REDIRECTS)
        file = shop / FETCHER
        assert not await actions(editor, file, span(3))
        assert not await actions(editor, file, span(8), only=["source.organizeImports"])
        assert not await actions(editor, file, span(8), trigger_kind=types.CodeActionTriggerKind.Automatic)
        (action,) = await actions(editor, file, span(8), only=["source"])
        command = types.ExecuteCommandParams(action.command, action.arguments)
        await editor.request(types.WORKSPACE_EXECUTE_COMMAND, command)
        await editor.until(lambda: editor.client.shown_documents)
        shown = editor.client.shown_documents[0]
        assert (shown.uri, shown.selection) == ((shop / "Copy.java").as_uri(), span(1, 16, 18))


async def test_an_editor_that_cannot_open_a_result_gets_a_list(shop: Path) -> None:
    async with editing(write(shop, {"Copy.java": COPY})) as editor:
        await editor.complete_search(REDIRECTS)
        (action,) = await actions(editor, shop / FETCHER, span(8))
        command = types.ExecuteCommandParams(action.command, action.arguments)
        await editor.request(types.WORKSPACE_EXECUTE_COMMAND, command)
        await editor.until(lambda: editor.client.messages)
        assert "follow · go Copy.java:2" in editor.client.messages[0].message


async def test_the_graph_marks_what_raised_the_score(shop: Path) -> None:
    async with editing(shop) as editor:
        best = (await editor.complete_search(query := "request the location of each hop")).results[0]
        assert best.name == "follow" and all(reason.text in best.why for reason in best.reasons)
        place = {"uri": best.uri, "line": best.selectionRange.start.line}
        plain = await editor.request("conceptSearch/graph", place)
        assert not any(each.matched for each in (*plain.nodes, *plain.edges))

        reasons = [reason._asdict() for reason in best.reasons if reason.kind == "identifier"]
        graph = await editor.request("conceptSearch/graph", place | {"reasons": reasons})
        marked = {node.name for node in graph.nodes if node.matched}
        assert marked == {reason["text"] for reason in reasons} and all(
            name in SHOP[FETCHER] for name in marked
        )
        assert marked

        graph = await editor.request(
            "conceptSearch/graph", place | {"reasons": [{"kind": "graph"}], "query": query}
        )
        edges = [edge for edge in graph.edges if edge.matched]
        assert edges and all(graph.nodes[e.source].matched and graph.nodes[e.target].matched for e in edges)


def test_reading_dependencies_leaves_the_default_scope_complete(shop: Path, home: Path, monkeypatch) -> None:
    held, scan = threading.Event(), Libraries._scan
    service = Searcher(
        [shop], Settings(libraries=(str(jar(home / "tools.jar", TOOLS)), "~nobody-here/a.jar"))
    )
    monkeypatch.setattr(
        Libraries, "_scan", lambda self: (self is service.scopes.given or held.wait()) and scan(self)
    )
    service.start()
    try:
        wait_until(lambda: service.ask(DELETE, 1).complete)
        assert (service.ask(f"scope:all {DELETE}", 1).complete, service.ask(DELETE, 1).complete) == (
            False,
            True,
        )
        held.set()
        wait_until(lambda: service.ask(f"scope:all {DELETE}", 1).complete)
    finally:
        held.set()
        service.close()
