"""Progress bars on standard error."""

from typing import TYPE_CHECKING, NoReturn

from concept_server.service import Report

if TYPE_CHECKING:
    from tqdm import tqdm

_TITLES = {"files": "Reading files", "vectors": "Building vectors"}
_FORMAT = "{l_bar}{bar}| {n:,} of {total:,}, {remaining} left"


class ProgressBars:
    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None
        self._shown: object = None

    def __enter__(self) -> "ProgressBars":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = self._shown = None

    def show(self, report: Report) -> None:
        if (shown := (report.state, report.total)) != self._shown:
            self.__exit__()
            self._shown = shown
        if report.state not in _TITLES or report.done == report.total:
            return
        if self._bar is None:
            from tqdm import tqdm  # a search of a current index skips this import

            self._bar = tqdm(
                desc=_TITLES[report.state],
                bar_format=_FORMAT,
                initial=report.done,
                total=report.total,
                leave=False,
                disable=None,
            )
        self._bar.update(report.done - self._bar.n)
