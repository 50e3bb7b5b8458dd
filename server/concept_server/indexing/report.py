"""How far indexing has come. Progress bars, editors, answers and `status` all read this."""

from dataclasses import dataclass
from typing import Literal

State = Literal["error", "files", "vectors", "ready"]
_MOST_PRESSING_FIRST: tuple[State, ...] = ("error", "files", "vectors", "ready")


@dataclass(frozen=True)
class Report:
    state: State
    files_read: int = 0
    files: int = 0
    vectors: int = 0
    declarations: int = 0
    put_off: int = 0
    """The missing vectors of libraries' internals, while only their public API is wanted."""
    message: str = ""
    """The cause of an error."""
    libraries: bool = False

    @property
    def done(self) -> int:
        return self.files_read if self.state == "files" else self.vectors

    @property
    def total(self) -> int:
        return self.files if self.state == "files" else self.declarations - self.put_off

    @classmethod
    def together(cls, reports: list["Report"]) -> "Report":
        counts = [
            (each.files_read, each.files, each.vectors, each.declarations, each.put_off) for each in reports
        ]
        first = min(reports, key=lambda each: _MOST_PRESSING_FIRST.index(each.state))
        files_read, files, vectors, declarations, put_off = map(sum, zip(*counts, strict=True))
        return cls(
            first.state, files_read, files, vectors, declarations, put_off, first.message, first.libraries
        )
