import sys

import pytest

from concept_server.cli.main import main


class Cli:
    """The command line in this process, which saves loading the model for each test."""

    def __init__(self, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch) -> None:
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments: object) -> tuple[int, str, str]:
        self._monkeypatch.setattr(sys, "argv", ["concept-search", *map(str, arguments)])
        return main(), *self._capsys.readouterr()
