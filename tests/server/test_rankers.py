import json
import shutil
from pathlib import Path

import pytest
from archives import DELETE, TOOLS, jar
from workspaces import REDIRECTS, RELEASED_BUNDLE, indexed

from concept_model.bundle import BUNDLED, LIBRARY_RANKER, RANKER, Bundle
from concept_model.errors import UserError


@pytest.fixture
def model(tmp_path: Path) -> Path:
    return shutil.copytree(BUNDLED, tmp_path / "model")


def with_ranker(model: Path, name: str, signal: str, weight: float) -> str:
    weights = {"signals": [signal], "hidden": [], "bias": [], "output": [], "linear": [weight]}
    (model / name).write_text(json.dumps(weights))
    return str(Bundle.seal(model, Bundle.open(model).manifest).folder)


def test_a_released_bundle_gives_the_answers_that_it_gave(shop: Path, tmp_path: Path) -> None:
    """Release 0.2.0 exported it and gave these scores. It has joint vectors, and no word table."""
    results = indexed(shop, model=str(RELEASED_BUNDLE)).ask("customer price", 3).results
    expected = {"sendEmail": 0.3955, "Invoice": 0.2563, "priceWithTax": 0.2221}
    assert {each.name: each.score for each in results} == pytest.approx(expected, abs=0.03)
    with_library = indexed(
        shop, libraries=(str(jar(tmp_path / "tools.jar", TOOLS)),), model=str(RELEASED_BUNDLE)
    )
    assert with_library.ask("removeTree").results[0].origin.library


def test_a_bundles_own_ranker_for_libraries_is_used(shop: Path, model: Path, tmp_path: Path) -> None:
    own = with_ranker(model, LIBRARY_RANKER, "library.internal", 50)
    assert (
        indexed(shop, libraries=(str(jar(tmp_path / "a.jar", TOOLS)),), model=own)
        .ask(DELETE)
        .results[0]
        .internal
    )


def test_an_unknown_signal_is_an_error(shop: Path, model: Path) -> None:
    with pytest.raises(UserError, match=r"signal name\.of_a_later_release"):
        indexed(shop, model=with_ranker(model, RANKER, "name.of_a_later_release", 1)).ask(REDIRECTS)
