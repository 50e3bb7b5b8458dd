"""Facts about a declaration that make it a more or less likely answer, whatever the query."""

from enum import IntFlag, auto


class Trait(IntFlag):
    TEST = auto()
    GENERATED = auto()
    PUBLIC = auto()
    PRIVATE = auto()
    STATIC = auto()
    FINAL = auto()
    OVERRIDE = auto()
    DEPRECATED = auto()
    TEST_CASE = auto()
    DOCUMENTED = auto()
    NO_BODY = auto()
    ACCESSOR = auto()
    LOCAL = auto()
    TOP_LEVEL = auto()
    UPPER_CASE = auto()
    INTERNAL = auto()
    """In a library, and not part of its public API."""


UNLIKELY = int(Trait.TEST | Trait.GENERATED | Trait.INTERNAL)
"""Code that is seldom the answer."""
