"""Which members a type has under a name, who may see them, and which override which."""

from collections.abc import Iterator
from typing import NamedTuple

from concept_server.links.calls.standard import ROOTS
from concept_server.links.calls.symbols import Symbol
from concept_server.links.calls.types import UNKNOWN_TYPE, Type, Types, bindings_of, type_of

VARIABLES = ("field", "enumConstant")
METHODS = ("method",)


class Member(NamedTuple):
    symbol: Symbol
    owner: Type = UNKNOWN_TYPE
    """The type that declares it, with the arguments that the receiver gives it."""


def is_visible(symbol: Symbol, at: Symbol) -> bool:
    if symbol.file is at.file:
        return True
    modifiers = symbol.header.modifiers
    if "private" in modifiers:
        return False
    if not symbol.file.references.has_package_access or "public" in modifiers or "protected" in modifiers:
        return True
    in_interface = symbol.parent is not None and symbol.parent.kind in ("interface", "annotation")
    return in_interface or symbol.file.imports.package == at.file.imports.package


class Members:
    def __init__(self, types: Types) -> None:
        self._types = types
        self._found: dict[tuple[Type, str, tuple[str, ...]], list[Member]] = {}

    def named(self, type: Type, name: str, kinds: tuple[str, ...]) -> list[Member]:
        """Nearest first, without those that are overridden."""
        key = type, name, kinds
        if key not in self._found:
            found: list[Member] = []
            for member in self._declared(type, name, kinds):
                hiders = [each for each in found if each.owner != member.owner]
                if not any(self._has_same_parameters(each, member) for each in hiders):
                    found.append(member)
            self._found[key] = found
        return self._found[key]

    def _declared(self, type: Type, name: str, kinds: tuple[str, ...]) -> Iterator[Member]:
        owners = [each for each in self._types.ancestors(type) if each.symbol and name in each.symbol.members]
        if len(owners) > 1:  # a class wins over an interface, and a type over its supertypes
            owners.sort(key=self._rank)
        for owner in owners:
            for symbol in owner.symbol.members[name] if owner.symbol else ():
                is_inherited = owner.symbol is type.symbol or "private" not in symbol.header.modifiers
                if symbol.kind in kinds and is_inherited:
                    yield Member(symbol, owner)

    def _rank(self, owner: Type) -> tuple[bool, int]:
        is_interface = owner.symbol is not None and owner.symbol.kind == "interface"
        return is_interface, -len(self._types.ancestors(owner))

    def constructors(self, type: Type) -> list[Member]:
        """The type stands for a constructor that has no row."""
        symbol = type.symbol
        if symbol is None:
            return []
        named = [each for each in symbol.members.get(symbol.name, ()) if each.kind == "constructor"]
        found = [Member(each, type) for each in named if each.header.parameters is not None]
        own = Member(symbol, type)
        is_written = any(self._has_same_parameters(each, own) for each in found)
        return (
            [*found, own] if not found or (symbol.header.parameters is not None and not is_written) else found
        )

    def overridden(self, symbol: Symbol) -> list[Symbol]:
        owner = symbol.scope
        if owner is None or not owner.is_type or {"private", "static"} & symbol.header.modifiers:
            return []
        if symbol.kind != "method" and "override" not in symbol.header.modifiers:
            return []
        return [
            each
            for ancestor in self._types.ancestors(type_of(owner))[1:]
            for each in (ancestor.symbol.members.get(symbol.name, ()) if ancestor.symbol else ())
            if each.kind == symbol.kind
            and {"private", "static"}.isdisjoint(each.header.modifiers)
            and is_visible(each, symbol)
            and self._has_same_parameters(Member(symbol), Member(each, ancestor))
        ]

    def parameter_types(self, member: Member) -> list[Type]:
        symbol, bindings = member.symbol, bindings_of(member.owner)
        return [self._types.resolve(each.type, symbol, bindings) for each in symbol.header.parameters or ()]

    def _has_same_parameters(self, one: Member, other: Member) -> bool:
        first, second = one.symbol.header.parameters or (), other.symbol.header.parameters or ()
        if len(first) != len(second):
            return False
        if one.symbol.file.references is not other.symbol.file.references:
            # The languages name the same standard types differently, so only those in the index compare.
            pairs = zip(self.parameter_types(one), self.parameter_types(other), strict=True)
            return all(a.symbol is b.symbol or not (a.symbol and b.symbol) for a, b in pairs)
        return self._erased(one) == self._erased(other)

    def _erased(self, member: Member) -> list[str]:
        written = member.symbol.header.parameters or ()
        pairs = zip(written, self.parameter_types(member), strict=True)
        return [_erasure(type) + "[]" * each.is_variadic for each, type in pairs]


def _erasure(type: Type) -> str:
    if type.name == "[]":
        return _erasure(type.argument(0)) + "[]"
    return "" if type.name in ROOTS else type.name
