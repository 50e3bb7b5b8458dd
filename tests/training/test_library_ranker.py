import shutil

import msgspec
import numpy as np
from projects import labelled_queries, train

from concept_model.bundle import BUNDLED, LIBRARY_RANKER, Bundle
from concept_server.search.rank.ranker import Ranker, RankerWeights
from concept_training.ranker_examples import Example
from concept_training.ranker_fit import fit


def test_the_command_writes_a_ranker_with_the_library_signals(trees, tmp_path):
    library, workspace = (labelled_queries(tmp_path / f"{name}.jsonl", name) for name in ("green", "frozen"))
    out = tmp_path / "library.json"
    options = "--corpus", trees[0].parent, "--queries", library, "--workspace-queries", workspace
    assert train("fit-library-ranker", *options, "--out", out) == 0
    ranker = Ranker.of(msgspec.json.decode(out.read_bytes(), type=RankerWeights))
    assert "library.class_uses" in ranker.signals and np.isfinite(ranker.hidden).all()
    bundle = shutil.copytree(BUNDLED, tmp_path / "bundle")
    assert train("fit-library-ranker", bundle, *options) == 0
    assert Bundle.open(bundle).read(LIBRARY_RANKER) == out.read_bytes()


def test_a_second_ranker_learns_how_its_candidates_stand_beside_the_others():
    """The first ranker prefers the wrong one, and the signal, far from zero, tells nothing."""
    inputs, scored = np.full((2, 1), 100, np.float32), np.array([True, False])
    for right, fixed in (scored, np.array([0, 1])), (~scored, np.array([1, 0])):
        example = Example("project", "behaviour", True, ["signal"], inputs, right, 0.5, fixed, scored)
        scores = fixed + scored * Ranker.of(fit([example] * 20)).scores_of(inputs)
        assert right[scores.argmax()]
