"""Works out the type of each step of some code, and the declaration that it refers to."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from concept_model.references import ARRAY, FUNCTION, UNKNOWN, Op, Step, TypeName
from concept_server.links.calls import accessors, standard
from concept_server.links.calls.lookup import Lookup
from concept_server.links.calls.members import METHODS, VARIABLES, Member, Members, is_visible
from concept_server.links.calls.overloads import Overloads, places
from concept_server.links.calls.symbols import Symbol, Symbols
from concept_server.links.calls.types import (
    NUMBERS,
    UNKNOWN_TYPE,
    Role,
    Type,
    Types,
    bindings_of,
    generic,
    type_of,
)

_MAX_DEPTH = 8
_MAX_INFERRED = 4
_MAX_PACKAGE = 200


class Meaning(NamedTuple):
    type: Type | None = UNKNOWN_TYPE
    """None stands for the target's declared type, which is resolved only if it is needed."""
    target: Symbol | None = None
    receiver: Type = UNKNOWN_TYPE
    """What the target was found in, written or not."""
    bindings: dict[tuple[Symbol, str], Type] | None = None


_NOTHING = Meaning()


class Resolver:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.types = Types(symbols)
        self.members = Members(self.types)
        self.overloads = Overloads(self.types, self.members)
        self.lookup = Lookup(symbols, self.types, self.members)
        self._bodies: dict[tuple[Symbol, int], Body] = {}

    def body(self, unit: Symbol, level: int = 0) -> "Body":
        """`level` counts the declarations whose types wait for this one's. It ends cycles and long chains."""
        if (unit, level) not in self._bodies:
            self._bodies[unit, level] = Body(self, unit, level)
        return self._bodies[unit, level]

    def declared_type(
        self, symbol: Symbol, bindings: dict[tuple[Symbol, str], Type] | None = None, level: int = 0
    ) -> Type:
        if symbol.kind == "enumConstant" and symbol.parent:
            return type_of(symbol.parent)
        if symbol.header.type.name:
            return self.types.resolve(symbol.header.type, symbol, bindings)
        if symbol.unit is symbol and level < _MAX_INFERRED:
            return self.body(symbol, level + 1).type(symbol.code.result)
        return UNKNOWN_TYPE


class Body:
    """The code of one unit. Only the steps that are asked for are resolved, with those that they need."""

    def __init__(self, resolver: Resolver, unit: Symbol, level: int) -> None:
        self._resolver = resolver
        self._types = resolver.types
        self._lookup = resolver.lookup
        self._unit = unit
        self._level = level
        self._references = unit.file.references
        self.steps = unit.code.steps
        self._meanings = {UNKNOWN: _NOTHING}
        self._depth = 0
        self._done = 0

    def meaning(self, index: int) -> Meaning:
        if self._depth > _MAX_DEPTH:  # steps need only earlier ones, so in order they need no depth
            while self._done < index:
                self._done += 1
                self._resolve(self._done)
        return self._resolve(index)

    def type(self, index: int) -> Type:
        meaning = self.meaning(index)
        if meaning.type is not None or meaning.target is None:
            return meaning.type or UNKNOWN_TYPE
        type = self._resolver.declared_type(meaning.target, meaning.bindings, self._level)
        self._meanings[index] = meaning._replace(type=type)
        return type

    def _resolve(self, index: int) -> Meaning:
        if index not in self._meanings:
            step = self.steps[index]
            self._depth += 1
            try:
                at = self._unit.innermost(step.offset)
                self._meanings[index] = self._meaning(
                    step, at.scope_at(step.offset) if self._unit.code.anonymous else at
                )
            finally:
                self._depth -= 1
        return self._meanings[index]

    def _value(self, index: int) -> Type:
        """As an argument, a name that was not found is a value of unknown type."""
        type = self.type(index)
        if type.role is Role.VALUE:
            return type
        is_object = type.symbol and type.role is Role.NAME and "object" in type.symbol.header.modifiers
        return type._replace(role=Role.VALUE) if is_object else UNKNOWN_TYPE

    def _meaning(self, step: Step, at: Symbol) -> Meaning:
        match step.op:
            case Op.VALUE:
                return Meaning(
                    self._types.resolve(step.type, at) if step.offset >= 0 else Type(step.type.name)
                )
            case Op.NAME | Op.WRITE:
                return self._name(step, at)
            case Op.CALL:
                return self._call(step, at)
            case Op.NEW:
                return self._construct(self.type(step.receiver or UNKNOWN), step, at)
            case Op.THIS:
                return Meaning(self._this(step, at))
            case Op.SUPER:
                return Meaning(next(iter(self._supertypes(step, at)), UNKNOWN_TYPE))
            case Op.ELEMENT:
                element = standard.element_of if step.arguments else standard.looped
                found = map(element, self._types.ancestors(self._value(step.receiver or UNKNOWN)))
                return Meaning(_first_known(found))
            case Op.GIVEN:
                return Meaning(self._given(step))
            case Op.EITHER:
                values = (self._value(each) for each in step.arguments or ())
                return Meaning(_first_known(each for each in values if each.name != "null"))
            case Op.ARITHMETIC:
                names = [
                    standard.BOXES.get(name := self._value(each).name, name) for each in step.arguments or ()
                ]
                if "String" in names or set(names) == {"boolean"}:
                    return Meaning(Type("String" if "String" in names else "boolean"))
                is_number = all(name in NUMBERS for name in names)
                return Meaning(Type(max("int", *names, key=NUMBERS.index))) if is_number else _NOTHING

    def _this(self, step: Step, at: Symbol) -> Type:
        if not step.name:
            return next(self._implicit_receivers(step, at), UNKNOWN_TYPE)
        scope = next(
            (each for each in at.scopes() if each.name == step.name and each.kind != "constructor"), None
        )
        return next(self._lookup.receivers(scope), UNKNOWN_TYPE) if scope else UNKNOWN_TYPE

    def _supertypes(self, step: Step, at: Symbol) -> list[Type]:
        """The superclass first."""
        owner = next((each for each in at.scopes() if each.is_type), None)
        found = self._types.supertypes(type_of(owner)) if owner else []
        found = [each for each in found if each.name == step.name] or found
        return sorted(found, key=lambda each: each.symbol is not None and each.symbol.kind == "interface")

    def _implicit_receivers(self, step: Step, at: Symbol) -> Iterator[Type]:
        yield from (type for each in step.implicit if (type := self._value(each)).name)
        yield from self._lookup.receivers(at)

    def _name(self, step: Step, at: Symbol) -> Meaning:
        if step.receiver is not None:
            return self._qualified_name(self.type(step.receiver), step, at)
        for receiver in self._implicit_receivers(step, at):
            found = self._variable(receiver, step, at)
            # In Kotlin's `val size = size + 1`, the second is the constructor's parameter.
            if found and found.target is not self._unit:
                return found
        for scope in at.scopes():  # the parameters of a constructor in a type's header
            for each in (scope.is_type and scope.header.parameters) or ():
                if each.name == step.name:
                    return Meaning(self._types.resolve(each.type, scope))
        for member in self._lookup.imported(step.name, VARIABLES, at):
            if is_visible(member.symbol, at) and not member.symbol.header.receiver.name:
                return self._read(member, UNKNOWN_TYPE)
        named = self._types.named(step.name, at)
        return Meaning(Type(named.name if named else step.name, named, role=Role.NAME))

    def _qualified_name(self, receiver: Type, step: Step, at: Symbol) -> Meaning:
        if found := self._variable(receiver, step, at):
            return found
        if receiver.role is not Role.NAME:
            return Meaning(self._standard_result(receiver, step))
        if receiver.symbol:
            if step.name == "INSTANCE":  # Java's name for a Kotlin object
                return Meaning(type_of(receiver.symbol))
            named = self._types.member_type(receiver.symbol, step.name)
            return Meaning(Type(step.name, named, role=Role.NAME)) if named else _NOTHING
        name = f"{receiver.name}.{step.name}"[:_MAX_PACKAGE]
        named = None if step.name.islower() else self._types.qualified(name, at.file)
        return Meaning(Type(named.name if named else name, named, role=Role.NAME))

    def _variable(self, receiver: Type, step: Step, at: Symbol) -> Meaning | None:
        for member in self._lookup.within(receiver, step.name, VARIABLES, at):
            if is_visible(member.symbol, at) and not member.symbol.header.receiver.name:
                return self._read(member, receiver)
        if not self._references.has_properties:
            return None
        if receiver.symbol and receiver.role is Role.VALUE:
            _, getter, is_getter, setter, _ = accessors.accessor_names(step.name)
            writes = step.op is Op.WRITE
            for name in [setter] if writes else [is_getter if is_getter == step.name else getter]:
                for member in self._lookup.within(receiver, name, METHODS, at):
                    symbol = member.symbol
                    is_accessor = len(symbol.header.parameters or ()) == writes
                    if is_accessor and not symbol.file.references.has_properties and is_visible(symbol, at):
                        return self._read(member, receiver)
                if found := self._generated(receiver, name, int(writes), at):
                    return found
        extensions = self._extensions(receiver, step, VARIABLES, at)
        return self._read(extensions[0], receiver) if len({each.symbol for each in extensions}) == 1 else None

    def _read(self, member: Member, receiver: Type) -> Meaning:
        return Meaning(None, member.symbol, receiver, bindings_of(member.owner))

    def _extensions(self, receiver: Type, step: Step, kinds: tuple[str, ...], at: Symbol) -> list[Member]:
        """Those that fit the receiver best."""
        if receiver.role is not Role.VALUE:
            return []
        found = self._lookup.local(step.name, kinds, at)
        for owner in self._lookup.receivers(at):
            found += self._lookup.within(owner, step.name, kinds, at)
        found += self._lookup.imported(step.name, kinds, at)
        if not receiver.name and step.name not in at.file.imports.named:
            # A file that imports or declares an extension means it, whatever the receiver is.
            found = [each for each in found if each.symbol.file is at.file]
        fitting = []
        for each in found:
            if each.symbol.header.receiver.name and is_visible(each.symbol, at):
                wanted = self._types.resolve(each.symbol.header.receiver, each.symbol)
                if self._resolver.overloads.can_take(receiver, wanted):
                    fitting.append((self._resolver.overloads.fit(receiver, wanted), each))
        return [each for fit, each in fitting if fit == min(fit for fit, _ in fitting)]

    def _call(self, step: Step, at: Symbol) -> Meaning:
        if step.receiver is None:
            return self._unqualified_call(step, at)
        receiver, written = self.type(step.receiver), self.steps[step.receiver]
        for each in self._supertypes(written, at) if written.op is Op.SUPER else [receiver]:
            if found := self._call_on(each, step, at):
                return found
        if not self._references.has_new and receiver.role is Role.NAME:
            made = self._qualified_name(receiver, step, at).type
            if made and made.symbol and made.role is Role.NAME:
                return self._construct(made, step, at)
        return Meaning(self._standard_result(receiver, step), receiver=receiver)

    def _unqualified_call(self, step: Step, at: Symbol) -> Meaning:
        choose = partial(self._choose, receiver=UNKNOWN_TYPE, step=step, at=at)
        if found := choose(_plain(self._lookup.local(step.name, METHODS, at))):
            return found
        for receiver in self._implicit_receivers(step, at):
            if found := self._call_on(receiver, step, at):
                return found
        if found := choose(_plain(self._lookup.imported(step.name, METHODS, at))):
            return found
        if not self._references.has_new and step.name[:1].isupper():
            return self._construct(self._types.resolve(TypeName(step.name, (step.type,)), at), step, at)
        return Meaning(self._standard_result(UNKNOWN_TYPE, step))

    def _call_on(self, receiver: Type, step: Step, at: Symbol) -> Meaning | None:
        if receiver.role is Role.BUILDER:
            built = receiver._replace(role=Role.VALUE)
            if step.name == "build":
                return Meaning(built)
            fields = self._lookup.within(built, step.name, VARIABLES, at)
            return Meaning(receiver, fields[0].symbol if fields else None)
        methods = self._lookup.within(receiver, step.name, METHODS, at)
        if self._references.has_properties:
            methods = _plain(methods)
        count = None if step.arguments is None else len(step.arguments)
        found = self._choose(methods, receiver, step, at) or self._generated(receiver, step.name, count, at)
        if not found and self._references.has_properties:
            return self._choose(self._extensions(receiver, step, METHODS, at), receiver, step, at)
        return found

    def _generated(self, receiver: Type, name: str, count: int | None, at: Symbol) -> Meaning | None:
        symbol = receiver.symbol
        if symbol is None:
            return None
        own = receiver._replace(role=Role.VALUE)
        if name in ("builder", "toBuilder") and accessors.BUILDERS & symbol.header.modifiers:
            return Meaning(receiver._replace(role=Role.BUILDER))
        if name in ("valueOf", "values") and symbol.kind == "enum":
            return Meaning(own if name == "valueOf" else generic(ARRAY, None, own))
        if name == "copy" and "data" in symbol.header.modifiers:
            return Meaning(own)
        for field in accessors.field_names(name):
            # Lombok's accessors are inherited, although their fields are private.
            for owner in [receiver, *self._types.ancestors(own)[1:]]:
                for member in self._lookup.within(owner, field, VARIABLES, at):
                    is_kotlin = (
                        member.symbol.file.references.has_properties and self._references.has_properties
                    )
                    if not is_kotlin and accessors.is_generated(member.symbol, name, count):
                        return Meaning(own, member.symbol, own) if count else self._read(member, own)
        return None

    def _construct(self, type: Type, step: Step, at: Symbol) -> Meaning:
        made = type._replace(role=Role.VALUE)
        found = self._choose(self._resolver.members.constructors(made), made, step, at)
        symbol = made.symbol
        if symbol is None or (symbol.kind == "interface" and self._references.has_new):
            return Meaning(made)
        if found is None:  # Lombok may have written it
            is_generated = any(each.endswith("ArgsConstructor") for each in symbol.header.modifiers)
            is_generated |= not symbol.header.modifiers.isdisjoint(("@Data", "@Value"))
            return Meaning(made, symbol if is_generated else None)
        return (
            found._replace(type=made, target=None)
            if symbol.kind == "interface"
            else found._replace(type=made)
        )

    def _choose(self, candidates: list[Member], receiver: Type, step: Step, at: Symbol) -> Meaning | None:
        distinct = {each.symbol: each for each in candidates}.values()
        visible = [each for each in distinct if each.symbol.is_type or is_visible(each.symbol, at)]
        if not visible:
            return None
        if receiver.role is Role.NAME and visible[0].symbol.header.receiver.name and step.arguments:
            step = step._replace(arguments=step.arguments[1:])  # Java passes an extension its receiver
        best = self._resolver.overloads.best(visible, step, self._value, self._has_no_rivals(receiver, step))
        if not best:
            return None
        bindings = self._bindings(best[0], receiver, step, at)
        symbol = best[0].symbol
        has_result = symbol.kind == "method" and step.arguments is not None
        if len(best) == 1:
            return Meaning(None if has_result else UNKNOWN_TYPE, symbol, receiver, bindings)
        if has_result and all(each.symbol.header.type == symbol.header.type for each in best):
            return Meaning(self._resolver.declared_type(symbol, bindings, self._level))
        return _NOTHING

    def _has_no_rivals(self, receiver: Type, step: Step) -> bool:
        """Whether all that the call could mean is in the index. Then one candidate needs no checking."""
        if self._references.has_properties or step.op is Op.NEW or step.name in standard.OBJECT_METHODS:
            return False
        return all(each.symbol for each in self._types.ancestors(receiver._replace(role=Role.VALUE)))

    def _bindings(
        self, member: Member, receiver: Type, step: Step, at: Symbol
    ) -> dict[tuple[Symbol, str], Type]:
        """The owner's type arguments, and those of the method that the call makes evident."""
        symbol, found = member.symbol, bindings_of(member.owner)
        variables, parameters = symbol.header.type_parameters, symbol.header.parameters or ()
        if not variables:
            return found
        pairs = [(symbol.header.receiver, receiver)]
        for place, argument in zip(places(parameters, step) or (), step.arguments or (), strict=False):
            pairs.append((parameters[place].type, self._value(argument)))
        if step.type.name:
            pairs.insert(0, (TypeName(next(iter(variables))), self._types.resolve(step.type, at)))
        for written, actual in pairs:
            if written.name in variables and actual.name not in ("", "null", FUNCTION):
                found.setdefault((symbol, written.name), actual)
            elif len(written.arguments) == len(actual.arguments):
                pairs += zip(written.arguments, actual.arguments, strict=True)
        return found

    def _standard_result(self, receiver: Type, step: Step) -> Type:
        first = self._value(step.arguments[0]) if step.arguments else UNKNOWN_TYPE
        if receiver.role is Role.NAME and receiver.name not in (
            "String",
            "System",
            "Objects",
            *standard.BOXES,
        ):
            return UNKNOWN_TYPE
        return _first_known(
            standard.result_of(each, step.name, first) for each in self._types.ancestors(receiver)
        )

    def _given(self, step: Step) -> Type:
        call, meaning = self.steps[step.receiver or UNKNOWN], self.meaning(step.receiver or UNKNOWN)
        argument, place = step.slot
        if meaning.target is None:
            first = self._value(call.arguments[0]) if call.arguments else UNKNOWN_TYPE
            owners = self._types.ancestors(meaning.receiver)
            return _first_known(standard.given_by(each, call.name, first, place) for each in owners)
        parameters = meaning.target.header.parameters or ()
        if not (found := places(parameters, call)):
            return UNKNOWN_TYPE
        callback = self._types.resolve(parameters[found[argument]].type, meaning.target, meaning.bindings)
        for owner in self._types.ancestors(callback):
            if owner.symbol is None:
                return standard.parameter_of(owner, place)
            for method in owner.symbol.children:
                if method.kind == "method" and {"default", "static"}.isdisjoint(method.header.modifiers):
                    types = self._resolver.members.parameter_types(Member(method, owner))
                    return types[place] if 0 <= place < len(types) else UNKNOWN_TYPE
        return UNKNOWN_TYPE


def _plain(members: list[Member]) -> list[Member]:
    """Without extensions."""
    return [each for each in members if not each.symbol.header.receiver.name]


def _first_known(types: Iterator[Type]) -> Type:
    return next((each for each in types if each.name), UNKNOWN_TYPE)
