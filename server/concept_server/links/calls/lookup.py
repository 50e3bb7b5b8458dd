"""Where a name is looked for: in a receiver, in the scopes around it and in the file's imports."""

from collections.abc import Iterator

from concept_server.links.calls.members import Member, Members
from concept_server.links.calls.symbols import Symbol, Symbols
from concept_server.links.calls.types import Role, Type, Types, type_of


class Lookup:
    def __init__(self, symbols: Symbols, types: Types, members: Members) -> None:
        self._symbols = symbols
        self._types = types
        self._members = members

    def receivers(self, at: Symbol) -> Iterator[Type]:
        """What `this` may mean, innermost first."""
        for scope in at.scopes():
            if scope.is_type:
                yield type_of(scope)
                if scope.companion:
                    yield type_of(scope.companion)
            elif scope.header.receiver.name:
                yield self._types.resolve(scope.header.receiver, scope)

    def within(self, receiver: Type, name: str, kinds: tuple[str, ...], at: Symbol) -> list[Member]:
        symbol = receiver.symbol
        if receiver.role is not Role.NAME:
            return self._members.named(receiver, name, kinds) if symbol else []
        if symbol is None:
            return self._in_package(receiver.name, name, kinds, at) or self._in_file_class(
                receiver, name, kinds, at
            )
        owners = [symbol, symbol.companion] if symbol.companion else [symbol]
        return [each for owner in owners for each in self._members.named(type_of(owner), name, kinds)]

    def local(self, name: str, kinds: tuple[str, ...], at: Symbol) -> list[Member]:
        """Functions declared inside others."""
        bodies = (scope for scope in at.scopes() if not scope.is_type)
        return [Member(each) for body in bodies for each in body.members.get(name, ()) if each.kind in kinds]

    def imported(self, name: str, kinds: tuple[str, ...], at: Symbol) -> list[Member]:
        found = []
        for place, real_name in self._types.imported(name, at.file):
            if isinstance(place, Symbol):
                found += self.within(type_of(place)._replace(role=Role.NAME), real_name, kinds, at)
            elif at.file.references.has_properties:
                found += self._in_package(place, real_name, kinds, at)
            elif place.endswith("Kt"):
                found += self._in_package(place.rpartition(".")[0], real_name, kinds, at)
        return found

    def _in_package(self, package: str, name: str, kinds: tuple[str, ...], at: Symbol) -> list[Member]:
        found: dict[object, Member] = {}
        for each in self._symbols.top_level(package, name, at.file):
            if each.kind in kinds and (each.file is at.file or "private" not in each.header.modifiers):
                found.setdefault((each.header.receiver, each.header.parameters), Member(each))
        return list(found.values())

    def _in_file_class(self, receiver: Type, name: str, kinds: tuple[str, ...], at: Symbol) -> list[Member]:
        """Java finds the top-level declarations of `Texts.kt` in a class `TextsKt`."""
        if not receiver.name.endswith("Kt"):
            return []
        package, _, simple = receiver.name.rpartition(".")
        packages = [package] if package else [place for place, _ in self._types.imported(simple, at.file)]
        return [
            each
            for place in packages
            if isinstance(place, str)
            for each in self._in_package(place, name, kinds, at)
        ]
