"""`concept-search graph --workspace`: a method among its callers, callees, messages, keys and SQL."""

import json
import os
from argparse import Namespace
from pathlib import Path
from typing import get_args

from concept_model.errors import UserError
from concept_server.cli.opening import open_folder
from concept_server.cli.progress import ProgressBars
from concept_server.cli.text import inert, styled
from concept_server.service import Direction, Node, Spot, workspace_graph

_HEADINGS: dict[Direction, str] = {"incoming": "What leads to it", "outgoing": "What it reaches"}
_BOLD, _DIM, _MAGENTA = "1", "2", "35"


def print_workspace_graph(file: Path, line: int, arguments: Namespace) -> None:
    if arguments.depth < 1:
        raise UserError(f"--depth must be at least 1, not {arguments.depth}")
    with ProgressBars() as bars:
        service = open_folder(arguments, bars.show)
        service.read()
    root = workspace_graph(service, file.resolve(), (line - 1, 0), get_args(Direction), arguments.depth)
    if root is None:
        raise UserError(
            f"{file} is not among the files searched in {arguments.path}; give its project as PATH"
        )
    if arguments.json:
        print(json.dumps(_as_json(root)))
        return
    print(styled(root.title, _BOLD), _location(root.spot), sep="  ")
    for direction, heading in _HEADINGS.items():
        print(f"\n{heading}" + ("" if root.neighbours[direction] else ": nothing was found"))
        _print_neighbours(root, direction, "  ")


def _print_neighbours(node: Node, direction: Direction, indent: str) -> None:
    for each in node.neighbours.get(direction, []):
        detail = [inert(each.detail)] * bool(each.detail)
        start = f"{indent}{styled(each.kind, _DIM)} {styled(each.title, _BOLD)}"
        print(start, *detail, _location(each.spot), sep="  ")
        _print_neighbours(each, direction, indent + "  ")


def _as_json(node: Node) -> dict[str, object]:
    at = node.spot.start
    return {
        **node.as_json(),
        "path": _path(node.spot).as_posix(),
        "line": at.line + 1,
        "column": at.utf32 + 1,
        **{direction: list(map(_as_json, own)) for direction, own in node.neighbours.items()},
    }


def _location(spot: Spot) -> str:
    return styled(f"{_path(spot)}:{spot.start.line + 1}", _MAGENTA)


def _path(spot: Spot) -> Path:
    """From the current folder, so that the terminal can open it."""
    here = Path(os.path.realpath("."))
    return spot.file.relative_to(here) if spot.file.is_relative_to(here) else spot.file
