"""A snapshot's declarations as a tree of scopes. A file is looked at only when it is asked for."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

from concept_model.kinds import KINDS, TYPE_KINDS
from concept_model.lexed import Span
from concept_model.references import Code, Excerpt, Header, Imports, TypeName
from concept_server.store import terms
from concept_server.store.segment import Entry
from concept_server.store.snapshot import Snapshot

Fact = TypeVar("Fact")


class Symbol:
    """A declaration. `parent` is as the index has it, and `scope` also knows anonymous classes."""

    def __init__(self, file: "File", row: int, name: str, kind: str, parent: "Symbol | None") -> None:
        self.file = file
        self.row = row
        self.name = name
        self.kind = kind
        self.is_type = kind in TYPE_KINDS
        self.parent = parent
        self.children: list[Symbol] = []

    @cached_property
    def entry(self) -> Entry:
        return self.file.snapshot.entry(self.row)

    @cached_property
    def span(self) -> Span:
        return self.file.text.offset(self.entry.start), self.file.text.offset(self.entry.end)

    @cached_property
    def header(self) -> Header:
        return self._read(self.file.references.header)

    @cached_property
    def code(self) -> Code:
        return self._read(self.file.references.code)

    def _read(self, reader: Callable[[Excerpt], Fact]) -> Fact:
        text, key = self.file.text, (reader, self.row - self.file.first_row)
        if key not in text.derived:
            start, end = self.span
            text.derived[key] = reader(
                Excerpt(text.data, self.kind, start, text.offset(self.entry.name_end), end)
            )
        fact: Fact = text.derived[key]
        return fact

    @cached_property
    def scope(self) -> "Symbol | None":
        parent = self.parent
        return parent.scope_at(self.span[0]) if parent and parent.anonymous else parent

    @cached_property
    def unit(self) -> "Symbol":
        """The declaration whose `code` includes this one's, with the variables that it can see."""
        parent = self.parent
        is_member = parent is None or (parent.is_type and parent.unit is parent and self.scope is parent)
        return self if is_member or parent is None else parent.unit

    @cached_property
    def anonymous(self) -> list["Symbol"]:
        """The anonymous classes directly in it, in order."""
        if self.is_type and {"new", "object"}.isdisjoint(self.entry.identifiers.split()):
            return []
        return self.unit._anonymous_by_holder.get(self, [])

    @cached_property
    def _anonymous_by_holder(self) -> dict["Symbol", list["Symbol"]]:
        found: dict[Symbol, list[Symbol]] = {}
        for body, supertypes in sorted(self.code.anonymous):
            holder = self.innermost(body[0])
            if not supertypes and holder.parent:
                supertypes = (TypeName(holder.parent.name),)
            found.setdefault(holder, []).append(_Anonymous(holder, body, supertypes))
        return found

    @cached_property
    def members(self) -> dict[str, list["Symbol"]]:
        found: dict[str, list[Symbol]] = {}
        for child in self.children:
            if not self.anonymous or child.scope is self:
                found.setdefault(child.name, []).append(child)
        return found

    @cached_property
    def companion(self) -> "Symbol | None":
        nested = (each for each in self.children if each.is_type and "companion" in each.entry.signature)
        return next((each for each in nested if "companion" in each.header.modifiers), None)

    def scopes(self) -> Iterator["Symbol"]:
        """Itself and all around it, innermost first."""
        scope: Symbol | None = self
        while scope:
            yield scope
            scope = scope.scope

    def scope_at(self, offset: int) -> "Symbol":
        """Itself, or its anonymous class at that place."""
        place = bisect_right(self.anonymous, offset, key=lambda each: each.span[0])
        return self.anonymous[place - 1] if place and offset < self.anonymous[place - 1].span[1] else self

    def innermost(self, offset: int) -> "Symbol":
        """Of itself and the declarations in it."""
        # The names of `int a, b;` share their span, so a field begins at its name.
        place = bisect_right(self.children, offset, key=lambda each: each.span[0])
        while place > 1 and self.children[place - 2].span == (child := self.children[place - 1]).span:
            if self.file.text.offset(child.entry.name_start) <= offset:
                break
            place -= 1
        if place and offset < self.children[place - 1].span[1]:
            return self.children[place - 1].innermost(offset)
        return self

    @property
    def order(self) -> tuple[str, int]:
        """The same however rows are spread over segments."""
        return self.file.path, self.row - self.file.first_row


class _Anonymous(Symbol):
    """It has no row of its own, and goes by that of the declaration that holds it."""

    def __init__(self, holder: Symbol, body: Span, supertypes: tuple[TypeName, ...]) -> None:
        super().__init__(holder.file, holder.row, "", "class", holder)
        self.span = body
        self.scope = holder
        self.header = Header(supertypes=supertypes)
        self.anonymous = []
        first, last = (bisect_right(holder.children, end, key=lambda each: each.span[0] + 1) for end in body)
        self.children = holder.children[first:last]


class File:
    def __init__(self, snapshot: Snapshot, number: int) -> None:
        rows = snapshot.rows_of_file(number)
        self.first_row = rows.start
        self.text = snapshot.text(rows.start)
        self.references = self.text.language.references
        self.snapshot = snapshot
        self._symbols: list[Symbol] = []
        kinds, steps = (
            snapshot.columns[name][rows.start : rows.stop].tolist() for name in ("kind", "to_parent")
        )
        for row, name, kind, back in zip(rows, snapshot.names(rows), kinds, steps, strict=True):
            parent = self._symbols[-back] if back else None
            self._symbols.append(Symbol(self, row, name, KINDS[kind], parent))
            if parent:
                parent.children.append(self._symbols[-1])

    def __getitem__(self, row: int) -> Symbol:
        return self._symbols[row - self.first_row]

    @cached_property
    def path(self) -> str:
        origin, source = self.snapshot.location(self.first_row)
        return f"{origin.archive or origin.folder}/{source.path}"

    @cached_property
    def imports(self) -> Imports:
        if Imports not in self.text.derived:
            head = self.text.data[: self._symbols[0].span[0]]
            self.text.derived[Imports] = self.references.imports(head)
        imports: Imports = self.text.derived[Imports]
        return imports


class Symbols:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._files: dict[int, File] = {}
        self._top_level: dict[tuple[str, str], list[Symbol]] = {}
        self._named: dict[str, tuple[list[int], bool]] = {}

    def __getitem__(self, row: int) -> Symbol:
        number = int(self.snapshot.columns["file"][row])
        if number not in self._files:
            self._files[number] = File(self.snapshot, number)
        return self._files[number][row]

    def top_level(self, package: str, name: str, near: File) -> list[Symbol]:
        """The nearest by path come first, since two modules may declare the same name."""
        if (package, name) not in self._top_level:
            rows = self._rows_named(name)[0]
            if len(rows) > 1:  # which spares opening the files of other packages
                term = terms.name_term(package.rpartition(".")[2], name)
                rows = sorted(set(rows).intersection(self.snapshot.rows_with(term)))
            named = map(self.__getitem__, rows)
            found = [each for each in named if each.name == name and each.file.imports.package == package]
            self._top_level[package, name] = found
        found = self._top_level[package, name]
        if len(found) < 2:
            return found
        return sorted(found, key=lambda each: (-_nearness(each.file, near), each.order))

    def is_nested_type(self, name: str) -> bool:
        """False if no type of that name is declared inside another."""
        return self._rows_named(name)[1]

    def _rows_named(self, name: str) -> tuple[list[int], bool]:
        """The top-level ones, and whether a nested type is among the others. Letter case is ignored."""
        if name not in self._named:
            rows, columns = self.snapshot.rows_with(terms.name_term(name)), self.snapshot.columns
            facts = list(
                zip(rows, columns["to_parent"][rows].tolist(), columns["kind"][rows].tolist(), strict=True)
            )
            is_nested = any(back and KINDS[kind] in TYPE_KINDS for _, back, kind in facts)
            self._named[name] = [row for row, back, _ in facts if not back], is_nested
        return self._named[name]


def _nearness(file: File, other: File) -> int:
    pairs = list(zip(file.path.split("/"), other.path.split("/"), strict=False))
    return next((place for place, (a, b) in enumerate(pairs) if a != b), len(pairs))
