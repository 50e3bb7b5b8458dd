import asyncio
import shutil
import sys
from pathlib import Path

import pytest
from editor import editing, folders
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import client_capabilities
from workspaces import (
    ARCHIVE,
    FETCHER,
    REDIRECTS,
    SHOP,
    SHOP_DECLARATIONS,
    java_class,
    many_fields,
    run_json,
    workers_of,
    write,
)

REQUEST_FAILED = -32803


async def test_every_way_of_searching_gives_the_same_ranking(shop: Path) -> None:
    async with editing(root_uri=shop.as_uri()) as editor:
        answer = await editor.complete_search(REDIRECTS)
        best, ranking = answer.results[0], [result.name for result in answer.results]
        assert (answer.filesIndexed, answer.filesTotal) == (3, 3)
        assert (best.uri, best.container, best.name, best.kind) == (
            (shop / FETCHER).as_uri(),
            "Fetcher",
            "follow",
            "method",
        )
        assert (best.signature, best.summary) == (
            "public Page follow(URL url)",
            "Follows redirects, and gives up after too many",
        )
        assert [(at.line, at.character) for at in (best.range.start, best.range.end)] == [(6, 4), (11, 5)]

        symbols = await editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams(REDIRECTS))
        assert [symbol.name for symbol in symbols] == ranking
        assert (symbols[0].kind, repr(symbols[0].location.range)) == (types.SymbolKind.Method, "6:16-6:22")
        assert not await editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams(""))

        for arguments, count in (
            ([REDIRECTS], 20),
            ([REDIRECTS, 2], 2),
            ([{"query": REDIRECTS, "limit": 1}], 1),
        ):
            command = types.ExecuteCommandParams("conceptSearch.search", arguments)
            found = await editor.request(types.WORKSPACE_EXECUTE_COMMAND, command)
            assert [result["name"] for result in found["results"]] == ranking[:count]
    assert [result["name"] for result in run_json("search", REDIRECTS, shop, "-n", 50)["results"]] == ranking


async def test_a_symbol_leads_to_the_line_that_answers(tmp_path: Path) -> None:
    write(tmp_path, {"A.java": "class A {\n  void ring() { }\n  void wake() {\n    ring();\n  }\n}"})
    async with editing(tmp_path) as editor:
        await editor.complete_search("ring")
        symbols = await editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("callers:A.ring"))
        assert [(each.name, repr(each.location.range)) for each in symbols] == [("wake", "3:4-3:11")]


@pytest.mark.parametrize(("encoding", "column"), [(None, 19), ("utf-8", 22), ("utf-32", 18)])
async def test_ranges_use_the_negotiated_encoding(shop: Path, encoding: str | None, column: int) -> None:
    general = types.GeneralClientCapabilities(position_encodings=encoding and [encoding, "utf-16"])
    async with editing(shop, capabilities=types.ClientCapabilities(general=general)) as editor:
        name = (await editor.complete_search("disconnect")).results[0].selectionRange
        assert (name.start.line, name.start.character, name.end.character) == (13, column, column + 10)
        graph = await editor.request("conceptSearch/graph", {"uri": (shop / FETCHER).as_uri(), "line": 14})
        assert (graph.nodes[0].name, graph.nodes[0].range.start.character) == ("disconnect", column)


async def test_progress_begins_rises_and_ends(shop: Path) -> None:
    async with editing(shop, capabilities=client_capabilities("neovim")) as editor:
        reports = editor.client.progress_reports
        await editor.until(lambda: any(steps and steps[-1].kind == "end" for steps in reports.values()))
        begin, *steps, _ = next(iter(reports.values()))
        percentages = [step.percentage for step in steps]
        assert (begin.kind, percentages[-1]) == ("begin", 100)
        assert percentages == sorted(percentages)


async def test_unsaved_edits(shop: Path) -> None:
    file, new = shop / FETCHER, shop / "New.java"
    edited = "\f\r\n\r\n" + java_class("Fetcher", "brewCoffee", "follow")
    async with editing(shop) as editor:
        await editor.complete_search(REDIRECTS)
        editor.open(file, SHOP[FETCHER])
        editor.type(file, edited)
        editor.open(new, java_class("New", "pourTea"))
        assert await editor.places("follow") == [(file.as_uri(), 4)]
        assert await editor.places("disconnect") == []
        assert await editor.places("pourTea") == [(new.as_uri(), 1)]
        graph = await editor.request("conceptSearch/graph", {"uri": file.as_uri(), "line": 3})
        assert [node.name for node in graph.nodes] == ["brewCoffee"]
        assert await editor.request("conceptSearch/graph", {"uri": file.as_uri(), "line": 0}) is None

        editor.close(file)
        editor.close(new)
        assert await editor.places("follow") == [(file.as_uri(), 6)]
        assert await editor.places("pourTea") == []

        editor.open(file, edited)
        await editor.sees("follow", (file, 4))
        editor.save(file, edited)
        assert await editor.places("follow") == [(file.as_uri(), 4)]
        await editor.complete_search(REDIRECTS)
        file.unlink()  # once it is saved, the disk counts again, though the file is still open
        await editor.sees("follow")


async def test_changes_on_disk_are_followed_without_the_clients_help(shop: Path) -> None:
    async with editing(shop) as editor:
        await editor.complete_search(REDIRECTS)
        write(shop, {"cafe/bar/Cafe.java": java_class("Cafe", "brewCoffee")})
        await editor.sees("brewCoffee", (shop / "cafe/bar/Cafe.java", 1))
        write(shop, {"cafe/bar/Cafe.java": java_class("Cafe", "pourTea", "brewCoffee")})
        await editor.sees("brewCoffee", (shop / "cafe/bar/Cafe.java", 2))
        (shop / "cafe").rename(shop / "bistro")
        await editor.sees("brewCoffee", (shop / "bistro/bar/Cafe.java", 2))
        write(shop, {".gitignore": "bistro"})
        await editor.sees("brewCoffee")
        (shop / ".gitignore").unlink()
        await editor.sees("brewCoffee", (shop / "bistro/bar/Cafe.java", 2))
        shutil.rmtree(shop / "bistro")
        await editor.sees("brewCoffee")


async def test_an_edit_in_a_renamed_folder_is_followed(shop: Path) -> None:
    async with editing(shop) as editor:
        await editor.complete_search(REDIRECTS)
        moved = shop / FETCHER.replace("src", "moved")
        (shop / "src").rename(shop / "moved")
        await editor.sees("follow", (moved, 6))
        await asyncio.sleep(0.5)
        moved.write_bytes(b"\n" + moved.read_bytes())
        await editor.sees("follow", (moved, 7))


async def test_a_workspace_that_is_deleted_and_cloned_again(shop: Path) -> None:
    async with editing(shop) as editor:
        await editor.complete_search(REDIRECTS)
        shutil.rmtree(shop)
        await editor.sees("follow")
        write(shop, SHOP)
        await editor.sees("follow", (shop / FETCHER, 6))
        (shop / FETCHER).unlink()
        await editor.sees("follow")


async def test_workspace_folders_come_and_go(shop: Path) -> None:
    cafe, bar = (
        write(shop.with_name(name), {"A.java": java_class("A", "brewCoffee")}) for name in ("cafe", "bar")
    )
    async with editing(shop, cafe) as editor:
        await editor.sees("brewCoffee", (cafe / "A.java", 1))
        event = types.WorkspaceFoldersChangeEvent(added=folders(bar), removed=folders(cafe))
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
        await editor.sees("brewCoffee", (bar / "A.java", 1))
        await editor.sees("follow", (shop / FETCHER, 6))
        (bar / "A.java").unlink()
        await editor.sees("brewCoffee")


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
async def test_a_linked_folder_keeps_the_editors_spelling(shop: Path) -> None:
    (link := shop.with_name("link")).symlink_to(shop)
    async with editing(link) as editor:
        await editor.sees("follow", (link / FETCHER, 6))
        editor.open(link / FETCHER, "\n" + SHOP[FETCHER])
        assert await editor.places("follow") == [((link / FETCHER).as_uri(), 7)]


async def test_bad_settings_are_reported_and_can_be_corrected(shop: Path) -> None:
    async with editing(shop, initialization_options={"status": True, "model": str(shop)}) as editor:
        with pytest.raises(JsonRpcException, match=r"the model.*setting conceptSearch\.model") as refusal:
            await editor.search(REDIRECTS)
        assert (refusal.value.code, editor.statuses[-1].state) == (REQUEST_FAILED, "error")
        editor.configure(workers="many")
        with pytest.raises(JsonRpcException, match="bad setting"):
            await editor.search(REDIRECTS)
        editor.configure(exclude=["net"])
        await editor.until(lambda: editor.statuses[-1].state == "ready")
        assert (editor.statuses[-1].total, await editor.places("follow")) == (SHOP_DECLARATIONS - 4, [])
        editor.configure()
        await editor.sees("follow", (shop / FETCHER, 6))
        assert editor.client.messages == []


async def test_a_missing_folder_and_one_without_java_are_reported(tmp_path: Path) -> None:
    async with editing(tmp_path / "missing", write(tmp_path / "empty", {})) as editor:
        assert (await editor.complete_search("anything")).results == []
        await editor.until(lambda: len(editor.client.messages) == 2)
        missing, empty = (shown.message for shown in editor.client.messages)
        assert "missing: no such folder" in missing
        assert "no Java or Kotlin declarations" in empty


async def test_rebuilding_reads_every_file_again(shop: Path, cache: Path) -> None:
    async with editing(shop) as editor:
        await editor.complete_search(REDIRECTS)
        (old,) = cache.rglob("*.segment")
        assert await editor.request("conceptSearch/rebuild", {}) is None
        assert (await editor.complete_search(REDIRECTS)).results[0].name == "follow"
        (new,) = cache.rglob("*.segment")
        assert new != old


async def test_two_servers_and_the_command_line_share_a_workspace(shop: Path) -> None:
    async with editing(shop) as first, editing(shop) as second:
        first.open(shop / ARCHIVE, java_class("Archive", "onlyInTheFirst"))
        for line in (1, 2):
            write(shop, {"Cafe.java": java_class("Cafe", *["other"] * (line - 1), "brewCoffee")})
            printed, *_ = await asyncio.gather(
                asyncio.to_thread(run_json, "search", "brewCoffee", shop),
                first.sees("brewCoffee", (shop / "Cafe.java", line)),
                second.sees("brewCoffee", (shop / "Cafe.java", line)),
            )
            assert (printed["results"][0]["line"], printed["complete"]) == (line + 1, True)
        assert [len(await each.places("onlyInTheFirst")) for each in (first, second)] == [1, 0]
        for each in (first, second):
            assert (await each.complete_search(REDIRECTS)).results[0].name == "follow"


@pytest.mark.skipif(
    sys.platform == "win32", reason="under Wine, suspending a new worker stops the server too"
)
async def test_keywords_answer_while_vectors_are_held_up(shop: Path) -> None:
    async with editing(write(shop, many_fields(14, 50)), initialization_options={"workers": 1}) as editor:
        await editor.until(lambda: workers_of(editor.server.pid))
        (worker,) = workers_of(editor.server.pid)
        worker.suspend()
        try:
            answer = await editor.search(REDIRECTS)
        finally:
            worker.kill()
        assert (answer.results[0].name, answer.complete, answer.filesIndexed) == ("follow", False, 17)
        assert (await editor.complete_search(REDIRECTS)).results[0].name == "follow"


async def test_an_idle_server_uses_no_processor_time(shop: Path) -> None:
    async with editing(shop, initialization_options={"status": True}) as editor:
        await editor.complete_search(REDIRECTS)
        await editor.until(lambda: editor.statuses[-1].state == "ready")
        await asyncio.sleep(0.5)
        before = sum(editor.server.cpu_times()[:2])
        await asyncio.sleep(3)
        assert sum(editor.server.cpu_times()[:2]) - before < 0.1
