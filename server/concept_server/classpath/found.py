"""What was found. It stands apart from the finding, which a search of the workspace never imports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from concept_server.classpath.disk import Disk
from concept_server.files.skipped import Skipped


class Library(NamedTuple):
    name: str
    """Such as `commons-io:commons-io:2.11.0` or `JDK 17`."""
    archive: Path


class Missing(NamedTuple):
    name: str
    command: str
    """What fetches its sources."""


@dataclass(frozen=True)
class Classpath:
    libraries: list[Library]
    """The JDK, then direct dependencies, then transitive ones."""
    without_sources: list[Missing]
    problems: list[Skipped]
    """Their paths are absolute."""
    has_build: bool
    _disk: Disk = field(compare=False, repr=False)

    def is_current(self) -> bool:
        """Whether every file and folder that was looked at is as it was."""
        return self._disk.is_current()

    def other_than(self, given: list[Library]) -> list[Library]:
        names, archives = {each.name for each in given}, {each.archive for each in given}
        return [each for each in self.libraries if each.name not in names and each.archive not in archives]


def by_command(missing: list[Missing]) -> dict[str, list[str]]:
    """The names that each command fetches."""
    names: dict[str, list[str]] = {}
    for name, command in missing:
        names.setdefault(command, []).append(name)
    return names
