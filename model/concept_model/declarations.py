"""What is found in a source file, whatever its language."""

from dataclasses import dataclass, field

from concept_model.source import Position


@dataclass(slots=True)
class Declaration:
    language: str
    """The name of its `Language`."""
    name: str
    kind: str
    container: str
    """The names of the enclosing declarations, outermost first, joined by dots. Never a companion's."""
    parent: int
    """The index of the enclosing declaration in the file, or -1."""
    signature: str
    modifiers: frozenset[str]
    """Keywords, and annotations with their `@`. Other languages also give Java's words for what they mean."""
    doc: str
    remark: str
    """Ordinary comments before or beside the declaration, which often stand in for documentation."""
    comments: list[str]
    strings: list[str]
    """The values of its string literals. A template has `{}` for each variable part."""
    source: str
    """The text as written. For a type it is the header, initialiser blocks and the members' names."""
    body: str
    """What follows the signature in `source`, without comments and literals."""
    calls: list[str]
    """The names that its body calls or refers to, sorted. A type has none."""
    start: Position = field(init=False)
    name_start: Position = field(init=False)
    name_end: Position = field(init=False)
    """Where the name ends as it is written, which may be with escapes or in backticks."""
    end: Position = field(init=False)


@dataclass(frozen=True, slots=True)
class ParsedFile:
    package: str
    declarations: list[Declaration]
    """In the order of their names."""
    error_line: int | None
    """The 1-based line of the first syntax error. What parses around it is still there."""
