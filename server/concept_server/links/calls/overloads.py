"""Chooses among methods of one name, by the number of arguments and what is known of their types."""

from collections.abc import Callable

from concept_model.references import ARRAY, FUNCTION, TRAILING, Parameter, Step
from concept_server.links.calls.members import Member, Members
from concept_server.links.calls.standard import BOXES, ROOTS, VALUE_SUPERTYPES
from concept_server.links.calls.types import NUMBERS, PRIMITIVES, Type, Types, generic

# How well an argument fits a parameter. The lower, the better.
_SAME, _SUBTYPE, _ANYTHING, _PERHAPS, _BOXED, _SPREAD, _NEVER = 0, 1, 2, 3, 20, 100, 10_000
_FINAL = PRIMITIVES | {*BOXES, "String", "Class", ARRAY}
_MAX_COMPARED = 50


def places(parameters: tuple[Parameter, ...], call: Step) -> list[int] | None:
    """The parameter that each argument goes to, or None if their numbers do not fit."""
    found, place = [], 0
    for label in call.labels or [""] * len(call.arguments or ()):
        if label == TRAILING:
            place = len(parameters) - 1
        elif label:
            place = next((index for index, each in enumerate(parameters) if each.name == label), -1)
        if not 0 <= place < len(parameters):
            return None
        found.append(place)
        place += not parameters[place].is_variadic
    given = set(found)
    is_complete = all(each.is_optional or each.is_variadic or n in given for n, each in enumerate(parameters))
    return found if is_complete else None


class Overloads:
    def __init__(self, types: Types, members: Members) -> None:
        self._types = types
        self._members = members

    def best(
        self, candidates: list[Member], call: Step, type_of: Callable[[int], Type], has_no_rivals: bool
    ) -> list[Member]:
        """Several, if what is known does not tell them apart."""
        if call.arguments is None:
            return candidates
        fitting = [
            (each, found)
            for each in candidates
            if (found := places(each.symbol.header.parameters or (), call)) is not None
        ]
        if not fitting or (len(fitting) == 1 and (has_no_rivals or not call.arguments)):
            return [each for each, _ in fitting]
        arguments = [type_of(each) for each in call.arguments]
        costs = [self._cost(each, found, arguments) for each, found in fitting]
        least = min(costs)
        best = [each for (each, _), cost in zip(fitting, costs, strict=True) if cost == least < _NEVER]
        if 1 < len(best) < _MAX_COMPARED and all(each.name for each in arguments):
            return [a for a in best if all(self._is_as_specific(a, b) for b in best)] or best
        return best

    def _cost(self, member: Member, places: list[int], arguments: list[Type]) -> int:
        written, types = member.symbol.header.parameters or (), self._members.parameter_types(member)
        cost, is_spread = 0, any(each.is_variadic for each in written)
        for place, argument in zip(places, arguments, strict=True):
            wanted = types[place]
            if written[place].is_variadic and argument.name == ARRAY and wanted.name != ARRAY:
                wanted, is_spread = generic(ARRAY, None, wanted), False
                cost += min(self.fit(argument, wanted), _SPREAD + self.fit(argument, types[place]))
            else:
                cost += self.fit(argument, wanted)
        return cost + _SPREAD * is_spread + (len(written) > len(places))

    def _is_as_specific(self, one: Member, other: Member) -> bool:
        pairs = zip(self._members.parameter_types(one), self._members.parameter_types(other), strict=False)
        return all(self.fit(a if a.name else Type("Object"), b) <= _ANYTHING for a, b in pairs)

    def can_take(self, argument: Type, wanted: Type) -> bool:
        return self.fit(argument, wanted) < _NEVER

    def fit(self, argument: Type, wanted: Type) -> int:
        given, name = argument.name, wanted.name
        if not given:
            return _PERHAPS
        if given == "null":
            return _BOXED if name in PRIMITIVES else _SUBTYPE  # in Kotlin, `Int?` is read as `int`
        if not name or name in ROOTS:
            return _SAME if given in ROOTS else _BOXED + _ANYTHING if given in PRIMITIVES else _ANYTHING + 2
        if given == name == ARRAY:
            element, other = argument.argument(0), wanted.argument(0)
            differ = element.name != other.name and {element.name, other.name} & PRIMITIVES
            return _NEVER if differ and element.name else self.fit(element, other)
        if given == name and (argument.symbol is None) == (wanted.symbol is None):
            return _SAME
        if given in PRIMITIVES or name in PRIMITIVES:
            return _primitive_fit(given, name)
        if given == FUNCTION or name == FUNCTION:
            other = wanted if given == FUNCTION else argument
            is_no_function = other.name in _FINAL or (other.symbol and other.symbol.kind != "interface")
            return _NEVER if is_no_function else _PERHAPS
        return self._class_fit(argument, wanted)

    def _class_fit(self, argument: Type, wanted: Type) -> int:
        ancestors = self._types.ancestors(argument)
        if any(each.name == wanted.name for each in ancestors):
            return _SUBTYPE
        if ARRAY in (argument.name, wanted.name) and "Array" in argument.name + wanted.name:
            return _PERHAPS  # Kotlin's names for arrays
        if wanted.symbol or wanted.name in _FINAL or argument.name in ROOTS:
            return _NEVER
        if argument.name in _FINAL:
            return _SUBTYPE if wanted.name in VALUE_SUPERTYPES or wanted.name == "Type" else _NEVER
        is_enum = argument.symbol is not None and argument.symbol.kind == "enum"
        return _PERHAPS if is_enum or any(each.symbol is None for each in ancestors) else _NEVER


def _primitive_fit(given: str, wanted: str) -> int:
    if wanted in VALUE_SUPERTYPES or BOXES.get(wanted) == given:
        return _BOXED
    cost = _BOXED if given in BOXES else _SAME
    given = BOXES.get(given, given)
    if given in NUMBERS and wanted in NUMBERS:
        widening = NUMBERS.index(wanted) - NUMBERS.index(given)
        # Narrowing is the last resort: in Kotlin, a literal takes the type that is wanted.
        return cost + widening if widening >= 0 and (wanted != "char" or not widening) else _SPREAD * 2
    return cost if given == wanted else _NEVER
