"""Builds a file's declarations from the places that a language's parser has found."""

from bisect import bisect_left
from dataclasses import dataclass

from concept_model.comments import comment_text
from concept_model.declarations import Declaration
from concept_model.kinds import TYPE_KINDS
from concept_model.lexed import Lexed, Span
from concept_model.source import MAX_FILE_BYTES, SourceError, positions

MAX_NESTING = 50
MAX_SIGNATURE = 240


@dataclass(slots=True)
class Found:
    """One declaration as a parser sees it. Offsets are in bytes."""

    name: str
    kind: str
    signature: str
    """With any spacing, and of any length."""
    modifiers: frozenset[str]
    doc: str
    remark: str
    whole: Span
    name_span: Span
    parts: list[Span]
    """The text that is its own, and makes up its `source`."""
    body_start: int


class Outline:
    """Takes declarations in the order of their names: `enter`, then `add`, and at the end `finish`."""

    def __init__(self, language: str, lexed: Lexed, calls: list[tuple[int, str]]) -> None:
        """`calls` has the offset and the name of each call in the file."""
        calls = sorted(calls)
        self._call_offsets = [offset for offset, _ in calls]
        self._call_names = [name for _, name in calls]
        self._language = language
        self._lexed = lexed
        self._declarations: list[Declaration] = []
        self._offsets: list[int] = []
        self._enclosing: list[tuple[int, int, str]] = []  # end offset, index, its members' container
        self._shared: set[int] = set()
        # Nested functions repeat their text, and the names of `int a, b;` their comments and modifiers.
        self._allowance = MAX_FILE_BYTES + 5 * len(lexed.source)

    def enter(self, name_start: int) -> Declaration | None:
        """Moves on to the next name, and gives the declaration that encloses it."""
        enclosing = self._enclosing
        while enclosing and enclosing[-1][0] <= name_start:
            enclosing.pop()
        if len(enclosing) == MAX_NESTING:
            raise SourceError(f"too deep: declarations are nested over {MAX_NESTING} levels")
        return self._declarations[enclosing[-1][1]] if enclosing else None

    def add(self, found: Found, encloses_to: int, shares_members: bool = False) -> None:
        """The names before the offset `encloses_to` are those of its members.

        If it shares them, as a companion object does, they count as those of the type around it.
        """
        lexed, parts, body_start = self._lexed, found.parts, found.body_start
        _, parent, container = self._enclosing[-1] if self._enclosing else (0, -1, "")
        signature = " ".join(found.signature.split()).rstrip("; ")
        comments, strings = lexed.within(parts)
        declaration = Declaration(
            language=self._language,
            name=found.name,
            kind=found.kind,
            container=container,
            parent=parent,
            signature=signature if len(signature) <= MAX_SIGNATURE else signature[: MAX_SIGNATURE - 1] + "…",
            modifiers=found.modifiers,
            doc=found.doc,
            remark=found.remark,
            comments=list(map(comment_text, comments)),
            strings=strings,
            source=b" ".join([lexed.source[a:b] for a, b in parts]).decode(errors="replace"),
            body=lexed.code(b" ".join([lexed.bare[max(a, body_start) : b] for a, b in parts])),
            calls=[] if found.kind in TYPE_KINDS else self._calls(body_start, parts[-1][1]),
        )
        self.count_repeated(len(declaration.source) + len(found.doc) + len(found.remark))
        if shares_members and container:
            self._shared.add(len(self._declarations))
        else:
            container = f"{container}.{found.name}" if container else found.name
        self._enclosing.append((encloses_to, len(self._declarations), container))
        self._declarations.append(declaration)
        start, end = found.whole
        self._offsets += start, *found.name_span, min(end, len(lexed.source))

    def _calls(self, start: int, end: int) -> list[str]:
        first, last = bisect_left(self._call_offsets, start), bisect_left(self._call_offsets, end)
        return sorted(set(self._call_names[first:last]))

    def count_repeated(self, length: int) -> None:
        """Counts text that is read once more, and refuses a file in which that has no end."""
        self._allowance -= length
        if self._allowance < 0:
            raise SourceError("too complex: its declarations repeat too much of its text")

    def finish(self) -> list[Declaration]:
        declarations = self._declarations
        places = positions(self._lexed.source, self._offsets)
        members: dict[int, list[str]] = {}
        for index, each in enumerate(declarations):
            each.start, each.name_start, each.name_end, each.end = places[4 * index : 4 * index + 4]
            if each.parent >= 0 and each.kind != "constructor":
                members.setdefault(each.parent, []).append(each.name)
                if each.parent in self._shared:
                    members[declarations[each.parent].parent].append(each.name)
        for index, names in members.items():
            if declarations[index].kind in TYPE_KINDS:
                listed = " " + " ".join(dict.fromkeys(names))
                declarations[index].source += listed
                declarations[index].body += listed
        return declarations
