"""The kinds of declaration, by the names that users see."""

from functools import lru_cache

TYPE_KINDS = ("class", "interface", "enum", "record", "annotation")
CALLABLE_KINDS = ("method", "constructor")
KINDS = (*TYPE_KINDS, *CALLABLE_KINDS, "field", "enumConstant")


@lru_cache(maxsize=1024)
def owner_of(container: str) -> str:
    """The innermost type in a container such as `Outer.Inner.method`."""
    return next((name for name in reversed(container.split(".")) if not name[:1].islower()), "")
