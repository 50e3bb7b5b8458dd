"""Who calls, uses and overrides what. Names narrow the search, and only a resolved edge is claimed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from concept_model.kinds import TYPE_KINDS
from concept_model.languages import language_of_source
from concept_model.references import Op, Step, TypeName
from concept_server.links.calls import accessors, standard
from concept_server.links.calls.inference import Meaning, Resolver
from concept_server.links.calls.members import VARIABLES, is_visible
from concept_server.links.calls.overloads import places
from concept_server.links.calls.symbols import Symbol, Symbols
from concept_server.links.calls.types import Role, type_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import Field
from concept_server.store.traits import UNLIKELY

_REFERRING = (Op.CALL, Op.NEW, Op.NAME, Op.WRITE)
_MAX_LOOKED_AT = 60


class Site(NamedTuple):
    source: int
    """The row of the innermost declaration around the call."""
    target: int
    offset: int
    """In bytes, in the file of `source`."""


class Calls:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._symbols = Symbols(snapshot)
        self._resolver = Resolver(self._symbols)

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Calls":
        if cls not in snapshot.derived:
            snapshot.derived[cls] = cls(snapshot)
        calls: Calls = snapshot.derived[cls]
        return calls

    def site(self, source: int, target: int) -> Site | None:
        """The first place where `source` calls `target`, or a method that `target` overrides."""
        caller, called = self._symbols[source], self._symbols[target]
        found = self._sites(caller.unit, called, only_calls=True)
        return min((each for each in found if each.source == source), default=None)

    def callees(self, row: int) -> list[Site]:
        """The targets as they are named, in the order of the text. A generated accessor gives its field."""
        has_getters = self._symbols[row].file.references.has_properties
        return [
            Site(row, meaning.target.row, step.offset)
            for step, meaning in self._steps(row, _REFERRING if has_getters else (Op.CALL, Op.NEW))
            if meaning.target and _is_call(step, meaning.target)
        ]

    def used(self, row: int) -> list[Site]:
        """The fields and constants that it reads, also through generated accessors."""
        return [
            Site(row, meaning.target.row, step.offset)
            for step, meaning in self._steps(row, (Op.CALL, Op.NAME))
            if meaning.target and meaning.target.kind in VARIABLES
        ]

    def inherited_calls(self, row: int) -> list[tuple[str, Site]]:
        """The calls of methods that a type inherits from a library, by name. The target is that type."""
        return [
            (step.name, Site(row, meaning.receiver.symbol.row, step.offset))
            for step, meaning in self._steps(row, (Op.CALL,))
            if not meaning.target and meaning.receiver.symbol
        ]

    def package_of(self, row: int) -> str:
        return self._symbols[row].file.imports.package

    def callers(self, row: int, quickly: bool = False) -> list[Site]:
        """Also through an interface or superclass. Each site has `row` for its target.

        `quickly` looks only at some of the code, if very much of it has the name.
        """
        symbol = self._symbols[row]
        sources = self._mentioning(symbol, quickly, Field.BODY)
        if owner := _constructed(symbol):  # `this(…)`, `super(…)` and enum constants do not name it
            for each in [owner, *self._subtypes(owner)]:
                sources += [each, *(c for c in each.children if c.kind in ("constructor", "enumConstant"))]
        return self._all_sites(sources, symbol, only_calls=True)

    def users(self, row: int, quickly: bool = False) -> list[Site]:
        """The code that reads or writes a field or constant, also through generated accessors."""
        symbol = self._symbols[row]
        return self._all_sites(
            self._mentioning(symbol, quickly, Field.BODY, Field.SIGNATURE), symbol, only_calls=False
        )

    def implementations(self, row: int) -> list[int]:
        """Overrides or subtypes. An anonymous subtype gives the declaration that holds it."""
        symbol = self._symbols[row]
        owner = symbol if symbol.is_type else symbol.scope
        if owner is None or not owner.is_type:
            return []
        found, seen = [owner], {owner}
        for each in found:
            new = [subtype for subtype in self._subtypes(each) if subtype not in seen]
            seen.update(new)
            found += new
        found = found[1:]
        if not symbol.is_type:
            named = (member for each in found for member in each.members.get(symbol.name, ()))
            found = [each for each in named if symbol in self._resolver.members.overridden(each)]
        return list(dict.fromkeys(each.row for each in sorted(found, key=lambda each: each.order)))

    def overridden(self, row: int) -> list[int]:
        """Nearest first. For a type, its supertypes in the index."""
        symbol = self._symbols[row]
        if symbol.is_type:
            return [
                each.symbol.row for each in self._resolver.types.ancestors(type_of(symbol))[1:] if each.symbol
            ]
        return [each.row for each in self._resolver.members.overridden(symbol)]

    def type_of(self, row: int) -> int | None:
        """Of a field, or of a method's result. A collection or a map gives that of its elements."""
        type = self._resolver.declared_type(self._symbols[row])
        while (element := standard.element_of(type)).name:
            type = element
        return type.symbol.row if type.symbol else None

    def type_named(self, row: int, name: str) -> int | None:
        symbol = self._resolver.types.resolve(TypeName(name), self._symbols[row]).symbol
        return symbol.row if symbol else None

    def constant_named(self, row: int, name: str) -> int | None:
        at, lookup = self._symbols[row], self._resolver.lookup
        qualifier, _, simple = name.rpartition(".")
        if qualifier:
            owner = self._resolver.types.resolve(TypeName(qualifier), at)
            owner = owner._replace(name=qualifier, role=Role.NAME)
            found = lookup.within(owner, simple, VARIABLES, at)
        else:
            found = [
                each for owner in lookup.receivers(at) for each in lookup.within(owner, name, VARIABLES, at)
            ]
            found += lookup.imported(name, VARIABLES, at)
        return next((each.symbol.row for each in found if is_visible(each.symbol, at)), None)

    def _steps(self, row: int, ops: tuple[Op, ...]) -> list[tuple[Step, Meaning]]:
        """Of its own code, in the order of the text."""
        symbol = self._symbols[row]
        body, (start, end) = self._resolver.body(symbol.unit), symbol.span
        found = [
            (step, body.meaning(index))
            for index, step in enumerate(body.steps)
            if step.op in ops and start <= step.offset < end and symbol.unit.innermost(step.offset) is symbol
        ]
        return sorted(found, key=lambda each: each[0].offset)

    def _all_sites(self, sources: list[Symbol], target: Symbol, only_calls: bool) -> list[Site]:
        units = dict.fromkeys(each.unit for each in sources)
        found = {site for unit in units for site in self._sites(unit, target, only_calls)}
        return sorted(found, key=lambda site: (self._symbols[site.source].file.path, site.offset))

    def _sites(self, unit: Symbol, target: Symbol, only_calls: bool) -> Iterator[Site]:
        if target.kind == "method" and unit.file is not target.file and "private" in target.header.modifiers:
            return
        names = _names(target)
        names |= {
            alias for alias, real in unit.file.imports.named.items() if real[0].endswith(f".{target.name}")
        }
        code = self._snapshot.text(unit.row).data[slice(*unit.span)]
        if code.isascii() and b"\\u" not in code and not any(name.encode() in code for name in names):
            return  # which saves parsing it
        body = self._resolver.body(unit)
        for index, step in enumerate(body.steps):
            if step.name in names and step.op in _REFERRING and (not only_calls or _may_call(step, unit)):
                if _has_too_many_or_few_arguments(step, unit, target):
                    continue
                meaning = body.meaning(index)
                is_direct = step.receiver is not None and body.steps[step.receiver].op is Op.SUPER
                reaches = meaning.target is target or (not is_direct and self._may_run(meaning, target))
                if reaches and (not only_calls or _is_call(step, target)):
                    yield Site(unit.innermost(step.offset).row, target.row, step.offset)

    def _may_run(self, call: Meaning, override: Symbol) -> bool:
        """A call on a `Circle` never runs a method of `Square`, though both inherit it from `Shape`."""
        owner, receiver = override.scope, call.receiver.symbol
        if not (call.target and owner and receiver) or call.target.name != override.name:
            return False
        is_possible = self._resolver.types.inherits(owner, receiver)
        return is_possible and call.target in self._resolver.members.overridden(override)

    def _mentioning(self, symbol: Symbol, quickly: bool, *fields: Field) -> list[Symbol]:
        """The declarations that may refer to it."""
        if (
            symbol.kind != "constructor"
            and "private" in symbol.header.modifiers
            and symbol.kind not in VARIABLES
        ):
            number = int(self._snapshot.columns["file"][symbol.row])
            return [self._symbols[row] for row in self._snapshot.rows_of_file(number)]
        found = [self._snapshot.hits([terms.call_term(symbol.name)])[0].rows]
        for name in sorted(_names(symbol) - {""}):
            rows = self._with_word(name, *fields)
            if symbol.kind not in VARIABLES:
                # The index has no calls for a type's initialiser, nor for a getter read as a property.
                if name == symbol.name:
                    rows = rows[self._snapshot.columns["kind"][rows] < len(TYPE_KINDS)]
                else:
                    rows = rows[[self._has_properties(row) for row in rows.tolist()]]
            found.append(rows)
        rows = np.unique(np.concatenate(found))
        if quickly and len(rows) > _MAX_LOOKED_AT:
            rows = self._near(symbol, rows)
        return [self._symbols[row] for row in rows.tolist()]

    def _near(self, symbol: Symbol, rows: np.ndarray) -> np.ndarray:
        """Some of the rows: those of its own file, and then those of files that name its class."""
        columns = self._snapshot.columns
        owner = self._with_word(symbol.parent.name if symbol.parent else symbol.name, *Field)
        files = columns["file"][rows]
        rows = rows[np.isin(files, columns["file"][owner])]
        is_far = columns["file"][rows] != columns["file"][symbol.row]
        return rows[
            np.lexsort((columns["place"][rows], columns["traits"][rows] & UNLIKELY, is_far))[:_MAX_LOOKED_AT]
        ]

    def _has_properties(self, row: int) -> bool:
        return language_of_source(self._snapshot.location(row)[1].path).references.has_properties

    def _subtypes(self, symbol: Symbol) -> list[Symbol]:
        """The direct ones."""
        if not symbol.name:
            return []
        rows = self._with_word(symbol.name, Field.SIGNATURE, Field.BODY)
        found = [
            self._symbols[row]
            for row in rows[self._snapshot.columns["kind"][rows] < len(TYPE_KINDS)].tolist()
        ]
        holders = found + self._having([terms.call_term(symbol.name)])
        holders += [each for each in symbol.children if each.kind == "enumConstant"]
        found += [each for holder in holders if holder.children for each in holder.anonymous]
        supertypes = self._resolver.types.supertypes
        return [
            each
            for each in dict.fromkeys(found)
            if any(s.symbol is symbol for s in supertypes(type_of(each)))
        ]

    def _having(self, wanted: Iterable[bytes]) -> list[Symbol]:
        return [
            self._symbols[row] for hits in self._snapshot.hits(list(wanted)) for row in hits.rows.tolist()
        ]

    def _with_word(self, name: str, *fields: Field) -> np.ndarray:
        hits = self._snapshot.hits([terms.word_term(terms.squash(name))])[0]
        rows: np.ndarray = hits.rows[hits.fields & sum(1 << field for field in fields) != 0]
        return rows


def _constructed(symbol: Symbol) -> Symbol | None:
    return symbol if symbol.is_type else symbol.parent if symbol.kind == "constructor" else None


def _names(symbol: Symbol) -> set[str]:
    """Those by which code may refer to it. `this(…)` and `super(…)` have an empty one."""
    if symbol.kind == "field":
        return set(accessors.accessor_names(symbol.name))
    if symbol.kind == "method" and not symbol.file.references.has_properties:
        return {symbol.name, *accessors.field_names(symbol.name)}
    return {symbol.name, ""} if _constructed(symbol) else {symbol.name}


def _may_call(step: Step, unit: Symbol) -> bool:
    return step.op in (Op.CALL, Op.NEW) or unit.file.references.has_properties


def _has_too_many_or_few_arguments(step: Step, unit: Symbol, target: Symbol) -> bool:
    """A quick refusal, for Java only: a Kotlin override inherits its default arguments."""
    is_java = not (unit.file.references.has_properties or target.file.references.has_properties)
    if not is_java or target.kind != "method" or step.arguments is None:
        return False
    return places(target.header.parameters or (), step) is None


def _is_call(step: Step, target: Symbol) -> bool:
    return step.op in (Op.CALL, Op.NEW) or target.kind == "method"
