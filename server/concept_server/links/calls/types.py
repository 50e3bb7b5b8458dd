"""What the name of a type means at some place, and what a type inherits from."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from concept_model.references import ARRAY, FUNCTION, TypeName
from concept_server.links.calls.symbols import File, Symbol, Symbols

_MAX_SIZE = 30
_MAX_ANCESTORS = 100
_MAX_DEPTH = 12
_MAX_NAME_PARTS = 20
NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")
PRIMITIVES = frozenset([*NUMBERS, "boolean"])
_BUILT_IN = PRIMITIVES | {"", "void", ARRAY, FUNCTION}


class Role(Enum):
    VALUE = auto()
    NAME = auto()
    """The type itself or a package, as in `Paths.get`."""
    BUILDER = auto()
    """The builder that Lombok generates for the type."""


class Type(NamedTuple):
    name: str
    """Its simple name, and empty if nothing is known."""
    symbol: Symbol | None = None
    """None if it is not in the index."""
    arguments: tuple["Type", ...] = ()
    role: Role = Role.VALUE
    size: int = 1

    def argument(self, place: int) -> "Type":
        return self.arguments[place] if -len(self.arguments) <= place < len(self.arguments) else UNKNOWN_TYPE


UNKNOWN_TYPE = Type("")
Bindings = Mapping[tuple[Symbol, str], Type]
"""The values of type variables, by their declaration and name."""


def generic(name: str, symbol: Symbol | None, *arguments: Type) -> Type:
    """Drops arguments that have grown too large, as they do with each call of `Box<Box<T>> wrap()`."""
    size = 1 + sum(each.size for each in arguments)
    return Type(name, symbol, arguments, size=size) if size <= _MAX_SIZE else Type(name, symbol)


def type_of(symbol: Symbol) -> Type:
    return Type(symbol.name or "object", symbol)


def bindings_of(type: Type) -> dict[tuple[Symbol, str], Type]:
    if type.symbol is None or not type.arguments:
        return {}
    pairs = zip(type.symbol.header.type_parameters, type.arguments, strict=False)
    return {(type.symbol, name): value for name, value in pairs if value.name}


class Types:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._named: dict[tuple[Symbol, str, bool], Symbol | None] = {}
        self._ancestors: dict[Type, list[Type]] = {}
        self._open: set[Symbol] = set()

    def resolve(
        self, written: TypeName, at: Symbol, bindings: Bindings | None = None, depth: int = 0
    ) -> Type:
        """A type variable without a binding gives its bound. For a type, `at` means its body."""
        return self._resolve(written, at, bindings or {}, depth, in_header=False)

    def _resolve(
        self, written: TypeName, at: Symbol, bindings: Bindings, depth: int, in_header: bool
    ) -> Type:
        name, symbol = written.name, None
        if depth > _MAX_DEPTH:
            return UNKNOWN_TYPE
        if name not in _BUILT_IN:
            if owner := next((each for each in at.scopes() if name in each.header.type_parameters), None):
                bound = TypeName(owner.header.type_parameters[name].name)
                return bindings.get((owner, name)) or self._resolve(bound, owner, {}, depth + 1, in_header)
            symbol = self.named(name, at, in_header)
        if symbol and "typealias" in symbol.header.modifiers:
            return self._resolve(symbol.header.type, symbol, {}, depth + 4, in_header)
        arguments = (self._resolve(each, at, bindings, depth + 1, in_header) for each in written.arguments)
        return generic(symbol.name if symbol else name.rpartition(".")[2], symbol, *arguments)

    def named(self, name: str, at: Symbol, in_header: bool = False) -> Symbol | None:
        """A type's header does not see what the type inherits."""
        key = at, name, in_header
        if key not in self._named:
            first, *rest = name.split(".")
            if found := self._simply_named(first, at, in_header):
                self._named[key] = self._nested(found, rest)
            else:
                self._named[key] = self.qualified(name, at.file) if rest else None
        return self._named[key]

    def _simply_named(self, name: str, at: Symbol, in_header: bool) -> Symbol | None:
        for scope in at.scopes():
            if in_header and scope is at:
                continue
            found = self.member_type(scope, name) if scope.is_type else _first_type(scope.members.get(name))
            if found:
                return found
        for place, real_name in self.imported(name, at.file):
            if isinstance(place, Symbol):
                found = self.member_type(place, real_name)
            else:
                found = _first_type(self._symbols.top_level(place, real_name, at.file))
            if found:
                return found
        return None

    def imported(self, name: str, file: File) -> Iterator[tuple[Symbol | str, str]]:
        """The types and packages where a name may be declared, best first, each with its name there."""
        imports = file.imports
        places = [each.rpartition(".")[::2] for each in imports.named.get(name, ())]
        for place, real_name in places or [(each, name) for each in (imports.package, *imports.wildcards)]:
            is_package = place == imports.package or place.islower()
            yield (not is_package and self.qualified(place, file)) or place, real_name

    def qualified(self, name: str, near: File) -> Symbol | None:
        parts = name.split(".")
        for place in range(min(len(parts), _MAX_NAME_PARTS)):
            if not parts[place].islower() or place == len(parts) - 1:
                found = self._symbols.top_level(".".join(parts[:place]), parts[place], near)
                if outer := _first_type(found):
                    return self._nested(outer, parts[place + 1 :])
        return None

    def _nested(self, outer: Symbol | None, names: list[str]) -> Symbol | None:
        for name in names:
            outer = outer and self.member_type(outer, name)
        return outer

    def member_type(self, owner: Symbol, name: str) -> Symbol | None:
        if own := _first_type(owner.members.get(name)):
            return own
        if not self._symbols.is_nested_type(name):  # which spares reading the supertypes
            return None
        for each in self.ancestors(type_of(owner)):
            found = each.symbol and _first_type(each.symbol.members.get(name))
            if found and "private" not in found.header.modifiers:
                return found
        return None

    def supertypes(self, type: Type) -> list[Type]:
        symbol = type.symbol
        if symbol is None or symbol in self._open or len(self._open) > _MAX_DEPTH:
            return []
        self._open.add(symbol)  # in broken code, finding a supertype may need that supertype
        try:
            bindings = bindings_of(type)
            return [self._resolve(each, symbol, bindings, 0, True) for each in symbol.header.supertypes]
        finally:
            self._open.remove(symbol)

    def ancestors(self, type: Type) -> list[Type]:
        """The type and all that it inherits from, nearest first. Those outside the index end a line."""
        if type in self._ancestors:
            return self._ancestors[type]
        found, seen = [type], {type.symbol or type.name}
        for each in found:
            for supertype in self.supertypes(each):
                if (key := supertype.symbol or supertype.name) not in seen and len(found) < _MAX_ANCESTORS:
                    seen.add(key)
                    found.append(supertype)
        if self._open.isdisjoint(seen):
            self._ancestors[type] = found
        return found

    def inherits(self, symbol: Symbol, ancestor: Symbol) -> bool:
        return symbol is ancestor or any(each.symbol is ancestor for each in self.ancestors(type_of(symbol)))


def _first_type(symbols: list[Symbol] | None) -> Symbol | None:
    return next((each for each in symbols if each.is_type), None) if symbols else None
