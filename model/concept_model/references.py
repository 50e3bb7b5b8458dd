"""What declarations and code refer to, as it is written and whatever the language. Nothing is resolved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from concept_model.lexed import Span

ARRAY = "[]"
"""The name of an array type. Its argument is the element type."""
FUNCTION = "->"
"""The name of a function type. Its arguments are the receiver, the parameters and the result."""
MAX_TYPE_DEPTH = 8


class TypeName(NamedTuple):
    name: str
    """Simple or qualified, and empty if unknown. Numbers, `char` and `boolean` have Java's names."""
    arguments: tuple["TypeName", ...] = ()


NO_TYPE = TypeName("")


class Parameter(NamedTuple):
    name: str
    type: TypeName
    """For a variadic one, that of each value."""
    is_optional: bool = False
    is_variadic: bool = False


class Imports(NamedTuple):
    package: str
    named: dict[str, list[str]]
    """From a name in the file to the qualified names that it stands for."""
    wildcards: list[str]
    """The packages and types whose members are all imported."""


@dataclass(frozen=True, slots=True)
class Header:
    modifiers: frozenset[str] = frozenset()
    """Keywords, and annotations with their `@`."""
    type: TypeName = NO_TYPE
    """Of a field, or of a method's result."""
    parameters: tuple[Parameter, ...] | None = None
    """A type has them if its header declares a constructor."""
    type_parameters: Mapping[str, TypeName] = field(default_factory=dict)
    """Each with its first bound."""
    supertypes: tuple[TypeName, ...] = ()
    receiver: TypeName = NO_TYPE
    """What an extension extends."""


class Op(Enum):
    VALUE = auto()
    """Some value of `type`."""
    NAME = auto()
    """A field, type or package. Local variables are already replaced by the steps that gave them a type."""
    WRITE = auto()
    """A name that is assigned to."""
    CALL = auto()
    NEW = auto()
    """A call of a constructor of the receiver's type."""
    THIS = auto()
    SUPER = auto()
    ELEMENT = auto()
    """What indexing the receiver gives or, without arguments, looping over it."""
    EITHER = auto()
    """The value of one of the arguments."""
    ARITHMETIC = auto()
    GIVEN = auto()
    """What the call in `receiver` gives to one of its lambdas."""


class Step(NamedTuple):
    """One expression. Its parts are earlier steps, by their index, so that no depth needs recursion."""

    op: Op
    offset: int = 0
    name: str = ""
    receiver: int | None = None
    arguments: tuple[int, ...] | None = ()
    """None in a method reference."""
    type: TypeName = NO_TYPE
    """For a call, its first type argument."""
    labels: tuple[str, ...] = ()
    """The name of each argument, if any has one."""
    slot: tuple[int, int] = (0, 0)
    """For `GIVEN`: which argument the lambda is, and which of its parameters this is. Its receiver is -1."""
    implicit: tuple[int, ...] = ()
    """The receivers that the lambdas around it may have, innermost first."""


UNKNOWN = 0
"""The first step of all code: a value about which nothing is known."""
TRAILING = "{}"
"""The label of a lambda that follows the brackets, and so belongs to the last parameter."""


class AnonymousClass(NamedTuple):
    body: Span
    supertypes: tuple[TypeName, ...]
    """None are written for the body of an enum constant."""


class Code(NamedTuple):
    steps: list[Step]
    anonymous: list[AnonymousClass]
    result: int = UNKNOWN
    """The step that gives a declaration its type, if none is written."""


class Excerpt(NamedTuple):
    """Where one declaration lies in its file."""

    file: bytes
    kind: str
    start: int
    name_end: int
    end: int


@dataclass(frozen=True)
class References:
    """How a language reads them. Each function parses no more than it must, and accepts broken code."""

    imports: Callable[[bytes], Imports]
    """Takes the text before a file's first declaration."""
    header: Callable[[Excerpt], Header]
    code: Callable[[Excerpt], Code]
    """Of a member, with all that it encloses. Of a type, without its members."""
    has_properties: bool
    """Whether fields come with accessors, and getters can be read as fields."""
    has_new: bool
    """Whether a constructor's call looks different from a method's."""
    has_package_access: bool
    """Whether a member without modifiers is hidden from other packages."""
