import os
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from editor import editing, eventually, folders
from lsprotocol import types
from workspaces import Searcher, refreshed, write

from concept_server.search.query import parse_query
from concept_server.search.retrieve.paths import starting_with


def project(root: Path, prefix: str) -> Path:
    files = {
        f"src/{name.lower()}/{name}.java": f"class {prefix}{name} {{ void send() {{}} }}"
        for name in ("Net", "Io")
    }
    return write(root, files)


@pytest.fixture(scope="module")
def top(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("roots").resolve()


@pytest.fixture(scope="module")
def service(top: Path) -> Searcher:
    return refreshed(Searcher([project(top / "My app", "A"), project(top / "b", "B")]))


@pytest.mark.parametrize(
    ("filters", "owners"),
    [
        ('path:"{top}/My app/src/net/"', {"ANet"}),
        ('path:"{top}\\b\\src\\io\\Io.java"', {"BIo"}),
        ('path:"{top}/b/"', {"BNet", "BIo"}),
        ('path:"{top}/*/io/"', {"AIo", "BIo"}),
        ('-path:"{top}/b/"', {"ANet", "AIo"}),
        ("path:/net/", {"ANet", "BNet"}),
    ],
)
def test_an_absolute_path_tells_roots_apart(
    service: Searcher, top: Path, filters: str, owners: set[str]
) -> None:
    answer = service.ask("send kind:method " + filters.format(top=top))
    assert ({result.container for result in answer.results}, answer.note) == (owners, "")


def test_a_drive_takes_either_slash_and_any_case() -> None:
    for written in ("C:/x/y/net/", "c:\\X\\y\\net\\"):
        (pattern,) = parse_query(f"send path:{written}").paths
        assert starting_with(pattern, [PureWindowsPath("C:/x/y")], ["net/A.java", "B.java"]) == [True, False]


def test_one_name_is_not_a_folder_above_the_root() -> None:
    assert starting_with("/net/", [PurePosixPath("/net/shop")], ["A.java"]) == [False]
    assert starting_with("/app/", [PurePosixPath("/app")], ["A.java"]) == [True]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
async def test_a_root_may_be_given_through_a_link(tmp_path: Path) -> None:
    first, later = tmp_path / "first", tmp_path / "later"
    first.symlink_to(project(tmp_path / "a", "A"))
    later.symlink_to(project(tmp_path / "b", "B"))
    async with editing(first) as editor:
        change = types.WorkspaceFoldersChangeEvent(added=folders(later), removed=[])
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(change))
        await eventually(lambda: editor.places("BNet"))
        for root, owner in [(first, "ANet"), (later, "BNet"), (first.resolve(), "ANet")]:
            answer = await editor.complete_search(f'send kind:method path:"{root}/src/net/"')
            assert [result.container for result in answer.results] == [owner]
