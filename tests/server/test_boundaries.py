"""What each part must not know. docs/architecture.md explains the layers."""

import ast
from pathlib import Path

import pytest

from concept_model.languages import LANGUAGES

REPOSITORY = Path(__file__).parents[2]
TRAINING = ("torch", "torch_geometric", "transformers", "optimum", "concept_training")
PROTOCOL = ("pygls", "lsprotocol", "mcp")
NETWORK_AND_PROGRAMS = ("subprocess", "socket", "urllib.request", "http", "pickle")
LANGUAGE_FOLDERS = tuple(f"concept_model.{name.lower()}" for name in LANGUAGES)
FRONTS = ("cli", "lsp", "mcp")
# Each may import only those after it.
LAYERS = ("service", "search", "links", "indexing", "store", "classpath", "files", "settings")
STAGES = ("explain", "similar", "rank", "retrieve")


def imports(pattern: str) -> list[tuple[str, str]]:
    """Each file with each name that it imports."""
    files = list(REPOSITORY.glob(pattern))
    assert files, pattern
    found = []
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found += [(file.relative_to(REPOSITORY).as_posix(), start + each.name) for each in node.names]
    return found


def under(name: str, *packages: str) -> bool:
    return f"{name}.".startswith(tuple(f"{package}." for package in packages))


def in_server(*names: str) -> tuple[str, ...]:
    return tuple(f"concept_server.{name}" for name in names)


@pytest.mark.parametrize(
    ("pattern", "forbidden"),
    [
        ("model/**/*.py", (*TRAINING, *PROTOCOL, *NETWORK_AND_PROGRAMS, "concept_server")),
        ("server/**/*.py", (*TRAINING, *NETWORK_AND_PROGRAMS, *LANGUAGE_FOLDERS)),
        ("training/concept_training/**/*.py", (*PROTOCOL, *LANGUAGE_FOLDERS)),
        ("standalone/*.py", ("concept_model", "concept_server", "concept_training", "benchmarks", "tests")),
        (
            "server/concept_server/search/**/*.py",
            (*in_server("indexing", "store.cache", "store.vector_store"),),
        ),
        ("server/concept_server/links/**/*.py", in_server("indexing", "store.cache", "store.vector_store")),
        *(
            (
                f"server/concept_server/search/{stage}/*.py",
                in_server(*(f"search.{s}" for s in STAGES[:number])),
            )
            for number, stage in enumerate(STAGES)
        ),
        *(
            (
                f"{folder.replace('concept_model.', 'model/concept_model/')}/*.py",
                tuple({*LANGUAGE_FOLDERS} - {folder}),
            )
            for folder in LANGUAGE_FOLDERS
        ),
    ],
)
def test_what_a_part_never_imports(pattern: str, forbidden: tuple[str, ...]) -> None:
    assert [each for each in imports(pattern) if under(each[1], *forbidden)] == []


def test_only_the_list_of_languages_imports_one() -> None:
    importers = {file for file, name in imports("model/concept_model/*.py") if under(name, *LANGUAGE_FOLDERS)}
    assert importers == {"model/concept_model/languages.py"}


def test_every_folder_has_its_place() -> None:
    found = {path.stem for path in (REPOSITORY / "server/concept_server").glob("[a-z]*")}
    assert found == {*FRONTS, *LAYERS, "workbench", "py"}


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_downwards(layer: str) -> None:
    allowed = in_server(*LAYERS[LAYERS.index(layer) :])
    found = imports(f"server/concept_server/{layer}/**/*.py")
    assert [
        each for each in found if under(each[1], "concept_server", *PROTOCOL) and not under(each[1], *allowed)
    ] == []


@pytest.mark.parametrize(
    ("pattern", "also"),
    [
        ("server/concept_server/cli/*.py", ("cli", "lsp.server", "mcp.server")),
        ("server/concept_server/lsp/*.py", ("lsp",)),
        ("server/concept_server/mcp/*.py", ()),
        ("training/concept_training/**/*.py", ("workbench",)),
        ("benchmarks/*.py", ("workbench",)),
    ],
)
def test_callers_use_only_what_the_service_names(pattern: str, also: tuple[str, ...]) -> None:
    from concept_server import service

    allowed = in_server("settings", *also, *(f"service.{name}" for name in service.__all__))
    assert [
        each for each in imports(pattern) if under(each[1], "concept_server") and not under(each[1], *allowed)
    ] == []
