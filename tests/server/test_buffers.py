"""Unsaved text, through a real server."""

from pathlib import Path

import pytest
from editor import editing
from workspaces import FETCHER, REDIRECTS, SHOP, java_class, write

PULLED = "\n" + SHOP[FETCHER]
# Fails whatever would parse a large text inside the server.
PARSES_NOTHING_LARGE = """
from concept_model.java import JAVA
parse = JAVA.parse
object.__setattr__(JAVA, "parse", lambda text: parse(text) if len(text) < 300_000 else 1 / 0)
from concept_server.indexing import collection
collection._MIN_BYTES_FOR_WORKERS = collection._MIN_ROWS_FOR_WORKERS = 1
"""


@pytest.mark.parametrize("order", ["reloaded after a pull", "saved without a word"])
async def test_a_buffer_that_the_disk_has_too_moves_with_its_file(shop: Path, order: str) -> None:
    file, moved = shop / FETCHER, shop / "Moved.java"
    async with editing(shop) as editor:
        editor.open(file, SHOP[FETCHER])
        await editor.complete_search(REDIRECTS)
        if order == "reloaded after a pull":
            write(shop, {FETCHER: PULLED})
        editor.type(file, PULLED.replace("\n", "\r\n"))
        await editor.sees("follow", (file, 7))
        if order == "saved without a word":
            write(shop, {FETCHER: PULLED, "Cafe.java": java_class("Cafe", "brewCoffee")})
            await editor.sees("brewCoffee", (shop / "Cafe.java", 1))
        file.rename(moved)
        await editor.sees("follow", (moved, 7))


async def test_unsaved_work_outlives_its_file(shop: Path) -> None:
    async with editing(shop) as editor:
        editor.open(shop / FETCHER, java_class("Fetcher", "brewCoffee"))
        await editor.complete_search(REDIRECTS)
        (shop / FETCHER).rename(shop / "Moved.java")
        await editor.sees("follow", (shop / "Moved.java", 6))
        assert await editor.places("brewCoffee") == [((shop / FETCHER).as_uri(), 1)]


async def test_no_search_parses_a_large_buffer(shop: Path) -> None:
    text = java_class("Large", "first") + "// padding\n" * 40_000
    file = write(shop, {"Large.java": text}) / "Large.java"
    async with editing(shop, before=PARSES_NOTHING_LARGE) as editor:
        editor.open(file, text)
        await editor.complete_search(REDIRECTS)
        for name in ("typed", "typedAgain"):
            editor.type(file, text.replace("first", name))
            answer = await editor.search(name)
            assert (answer.complete, name in [result.name for result in answer.results]) == (False, False)
            assert (await editor.complete_search(name)).results[0].name == name
        assert await editor.places("first") == []
