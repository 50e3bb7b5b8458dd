"""The concept graph of a method: its identifiers and how they relate."""

from dataclasses import dataclass
from typing import NamedTuple

NODE_TYPES = ("method", "parameter", "import", "variable", "call")
RELATIONS = (
    "dependsOn",
    "hasParameter",
    "defines",
    "hasType",
    "calls",
    "invokedOn",
    "takesArgument",
    "derivesFrom",
    "contains",
)


class GraphNode(NamedTuple):
    name: str
    type: str
    offset: int
    """Where the name first stands, in UTF-8 bytes from the start of the method."""


class Edge(NamedTuple):
    source: int
    relation: str
    target: int


@dataclass(frozen=True, slots=True)
class ConceptGraph:
    """The method is node 0, and every other node can be reached from it."""

    nodes: list[GraphNode]
    edges: list[Edge]
