"""Between the service's values and the protocol's."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from concept_model.source import Position
from concept_server.service import Answer, MethodGraph, Node, Place, Reason, Result, Spot

Json = dict[str, Any]

_SYMBOL_KINDS = {
    "class": types.SymbolKind.Class,
    "interface": types.SymbolKind.Interface,
    "enum": types.SymbolKind.Enum,
    "record": types.SymbolKind.Class,
    "annotation": types.SymbolKind.Interface,
    "method": types.SymbolKind.Method,
    "constructor": types.SymbolKind.Constructor,
    "field": types.SymbolKind.Field,
    "enumConstant": types.SymbolKind.Constant,
}


def local_path(uri: str) -> Path | None:
    uri = re.sub(r"(?i)^file://localhost/", "file:///", uri)  # pygls would take it for a network share
    path = to_fs_path(uri) if uri.startswith("file:") else None
    if path and (drive := re.match(r"file:/+([A-Z])(:|%3[Aa])", uri)):
        path = drive[1] + path[1:]  # pygls lowers it, and the editor would see another file
    return Path(path) if path else None


@dataclass(frozen=True)
class Converter:
    encoding: str
    spellings: dict[Path, Path]
    """Each root as the editor wrote it. Another spelling would open a second copy of a file."""
    untitled: dict[Path, str]
    """The URI of each document without a file, by the path that stands in for it."""

    def answer(self, answer: Answer) -> Json:
        return {
            "results": [self._result(result) for result in answer.results],
            "complete": answer.complete,
            "early": answer.is_early,
            "confident": answer.confident,
            "doubt": answer.doubt,
            "filesIndexed": answer.report.files_read,
            "filesTotal": answer.report.files,
            "note": answer.note,
        }

    def symbol(self, result: Result) -> types.SymbolInformation:
        ends = (
            (result.match.start, result.match.end) if result.match else (result.name_start, result.name_end)
        )
        start, end = (types.Position(**p) for p in self._range(*ends).values())
        location = types.Location(self._uri(result), types.Range(start, end))
        return types.SymbolInformation(
            location, result.name, _SYMBOL_KINDS[result.kind], container_name=result.container or None
        )

    def graph(self, found: MethodGraph, reasons: list[Reason]) -> Json:
        matched_nodes, matched_edges = found.matched(reasons)
        nodes = [
            {
                "name": node.name,
                "type": node.type,
                "range": self._name_range(place, node.name),
                "matched": hit,
            }
            for node, place, hit in zip(found.graph.nodes, found.places, matched_nodes, strict=True)
        ]
        edges = [
            e._asdict() | {"matched": hit} for e, hit in zip(found.graph.edges, matched_edges, strict=True)
        ]
        return {"nodes": nodes, "edges": edges}

    def node(self, node: Node) -> Json:
        name = node.declaration
        return {
            **node.as_json(),
            "uri": self._uri(node.spot),
            "range": self._range(node.spot.start, node.spot.end),
            "selectionRange": name and self._range(name.start, name.end),
            **{direction: list(map(self.node, own)) for direction, own in node.neighbours.items()},
        }

    def place(self, lines: list[str], line: int, character: int) -> Place:
        """From the editor's columns to characters."""
        codec = {"utf-8": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}[self.encoding]
        units = "".join(lines[line : line + 1]).encode(codec, errors="replace")
        return line, len(units[: character * len(" ".encode(codec))].decode(codec, errors="ignore"))

    def _result(self, result: Result) -> Json:
        return {
            "uri": self._uri(result),
            "range": self._range(result.start, result.end),
            "selectionRange": self._range(result.name_start, result.name_end),
            "matchRange": result.match and self._range(result.match.start, result.match.end),
            "matchText": result.match and result.match.text,
            **result.as_json(),
        }

    def _uri(self, found: Result | Spot) -> str:
        if self.untitled and (uri := self.untitled.get(found.file)):
            return uri
        return (self.spellings.get(found.origin.folder, found.origin.folder) / found.path).as_uri()

    def _position(self, position: Position) -> Json:
        return {"line": position.line, "character": getattr(position, self.encoding.replace("-", ""))}

    def _name_range(self, start: Position, name: str) -> Json:
        utf8, utf16 = len(name.encode()), len(name.encode("utf-16-le")) // 2
        end = Position(start.line, start.utf8 + utf8, start.utf16 + utf16, start.utf32 + len(name))
        return self._range(start, end)

    def _range(self, start: Position, end: Position) -> Json:
        return {"start": self._position(start), "end": self._position(end)}
