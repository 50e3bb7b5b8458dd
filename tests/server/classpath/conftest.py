from pathlib import Path

import pytest


@pytest.fixture
def machine(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> object:
    from machines import Machine

    return Machine(tmp_path.resolve(), monkeypatch)
