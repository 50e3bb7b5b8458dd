from typing import NamedTuple


class Route(NamedTuple):
    row: int
    verbs: tuple[str, ...]
    """None stands for all."""
    path: str
    is_served: bool = True
    """Not if it is only declared here, as by an interface or an HTTP client."""
    offset: int | None = None
    """Where in the method's file, if a lambda in the method handles it."""

    def __str__(self) -> str:
        return f"{'|'.join(self.verbs)} {self.path}".strip()


def joined(*paths: str) -> str:
    return "/" + "/".join(filter(None, (path.strip("/") for path in paths)))
