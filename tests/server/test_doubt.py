"""An answer says when probably nothing fits."""

from pathlib import Path

import pytest
from editor import editing
from workspaces import REDIRECTS, SHOP, Searcher, indexed, run, run_json, write

FOREIGN = "draw the chess board with the black pieces at the bottom"


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Searcher:
    return indexed(write(tmp_path_factory.mktemp("shop"), SHOP))


@pytest.mark.parametrize(
    "query",
    [
        REDIRECTS,
        "add sales tax to a price",
        "priceWithTax",
        "sendEmial",
        "priceWi",
        "PWT",
        "Archive.verify",
        "IOException",
        "Stored checksum of a/b.txt does not match after 4096 bytes",
    ],
)
def test_what_is_there_is_not_doubted(service: Searcher, query: str) -> None:
    answer = service.ask(query)
    assert answer.results and answer.confident and answer.doubt == ""


@pytest.mark.parametrize(
    ("query", "doubt"),
    [
        (FOREIGN, "no good match"),
        ("The video stutters after the phone wakes up. It was fine before the update.", "no good match"),
        ("zzqxj wvvk", "no good match"),
        ('"not in any file"', "no good match"),
        ("priceWithDiscount", "nothing is called priceWithDiscount"),
        ("Archive.sendEmail()", "nothing is called Archive.sendEmail"),
        ("callers:Archive.verfy", "nothing is called Archive.verfy"),
        ("ZZQ_WVK", "nothing is called ZZQ_WVK"),
    ],
)
def test_what_is_not_there_is_doubted_with_the_folder(service: Searcher, query: str, doubt: str) -> None:
    answer = service.ask(query)
    assert not answer.confident and answer.doubt == f"{doubt} in {service.scopes.workspace.folders[0]}"


def test_the_terminal_says_so_and_still_shows_the_nearest(shop: Path) -> None:
    done = run("search", "priceWithDiscount", shop)
    assert f"nothing is called priceWithDiscount in {shop}" in done.stderr
    assert done.returncode == 0 and "priceWithTax" in done.stdout
    assert [run_json("search", each, shop)["confident"] for each in (REDIRECTS, "priceWithDiscount")] == [
        True,
        False,
    ]


async def test_editors_are_told(shop: Path) -> None:
    async with editing(shop) as editor:
        answers = [await editor.complete_search(each) for each in (REDIRECTS, "priceWithDiscount")]
    assert [each.confident for each in answers] == [True, False] and "my shöp" in answers[1].doubt
