import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import concept_model  # noqa: F401 - switches telemetry off before a test can import onnxruntime

# Generated examples are the same in every run. HYPOTHESIS_PROFILE=explore looks for new ones.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("explore", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True, scope="session")
def _away_from_the_users_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONCEPT_SEARCH_CACHE", str(tmp_path_factory.mktemp("shared-cache")))
        patch.delenv("CONCEPT_SEARCH_CACHE_MB", raising=False)
        yield


@pytest.fixture(autouse=True)
def cache(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Each test's own cache folder, which does not exist yet."""
    folder = tmp_path_factory.mktemp("cache") / "concept-search"
    monkeypatch.setenv("CONCEPT_SEARCH_CACHE", str(folder))
    return folder
