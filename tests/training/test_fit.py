import json
import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from projects import fit_arguments, train

from concept_training.batches import make_batch, plan_epoch
from concept_training.checkpoint import open_model
from concept_training.config import Config
from concept_training.data.dataset import Dataset
from concept_training.evaluate import mean_reciprocal, protocol_order, protocol_ranks
from concept_training.guidance import mine_negatives


def epochs(run):
    return json.loads((run / "scores.json").read_text())["epochs"]


def weights(run):
    return open_model(str(run)).state_dict()


@pytest.mark.parametrize(
    "settings",
    [
        {"fusion": "none"},
        {"fusion": "sum"},
        {"fusion": "concat", "node_features": "encoder"},
        {"fusion": "gate", "condition_tokens": True},
        {"fusion": "sum", "nograph": 1, "match_words": 1, "hard_negatives": 1, "hide_words": 0.1},
    ],
    ids=str,
)
def test_every_way_of_joining_learns(data, tiny_encoder, tmp_path, settings):
    assert train(*fit_arguments(data, tiny_encoder, tmp_path, epochs=4, **settings)) == 0
    first, *_, last = epochs(tmp_path)
    assert last["loss"] < 0.7 * first["loss"]
    assert set(last["ranks"]) == (
        {"baseline"} if settings["fusion"] == "none" else {"CCGNN", "CCGNN_nograph"}
    )
    assert all(mean_reciprocal(ranks) > 0.25 for ranks in last["ranks"].values())  # chance is 0.08
    if settings.get("condition_tokens"):
        assert weights(tmp_path)["conditioning.weight"].any()


def test_a_resumed_run_ends_exactly_where_an_unbroken_one_does(data, tiny_encoder, tmp_path, capsys):
    whole, broken = (fit_arguments(data, tiny_encoder, tmp_path / name, hard_negatives=1) for name in "ab")
    assert train(*whole) == train(*broken, "--max-steps", 13) == 0
    assert len(epochs(tmp_path / "b")) == 1
    assert train(*broken) == 0
    torch.testing.assert_close(weights(tmp_path / "a"), weights(tmp_path / "b"), rtol=0, atol=0)
    assert epochs(tmp_path / "a") == epochs(tmp_path / "b")
    assert train(*broken, "--set=seed=1") == 2
    assert "other settings" in capsys.readouterr().err


def test_two_processes_share_the_steps(data, tiny_encoder, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    arguments = fit_arguments(data, tiny_encoder, tmp_path, epochs=4, hard_negatives=1)
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "OMP_NUM_THREADS": "1"}
    subprocess.run([*launch, "-m", "concept_training", *arguments], env=environment, check=True, timeout=600)
    progress = json.loads((tmp_path / "scores.json").read_text())
    assert (progress["processes"], progress["step"]) == (2, 4 * 5)
    assert progress["epochs"][-1]["loss"] < progress["epochs"][0]["loss"]


def test_a_student_with_fewer_layers_learns_its_teachers_ranking(data, tiny_encoder, tmp_path):
    assert train(*fit_arguments(data, tiny_encoder, tmp_path / "teacher", fusion="none", epochs=5)) == 0
    student = fit_arguments(data, tiny_encoder, tmp_path / "student", "student", layers=1, pooling="mean")
    assert train(*student, "--teacher", tmp_path / "teacher") == 0
    assert open_model(str(tmp_path / "student")).encoder.config.num_hidden_layers == 1
    first, last = epochs(tmp_path / "student")
    assert last["loss"] < 0.6 * first["loss"]
    assert mean_reciprocal(last["ranks"]["baseline"]) > 0.25


def test_comparison_tabulates_and_plots_each_epoch(data, tiny_encoder, tmp_path, capsys):
    for fusion in ("none", "sum"):
        assert train(*fit_arguments(data, tiny_encoder, tmp_path / fusion, fusion=fusion)) == 0
    capsys.readouterr()
    assert train("compare", tmp_path / "none", tmp_path / "sum", "--plot", tmp_path / "plot.png") == 0
    last_row = capsys.readouterr().out.splitlines()[-1].strip("| ").split(" | ")
    assert last_row[:2] == ["2", f"{mean_reciprocal(epochs(tmp_path / 'none')[1]['ranks']['baseline']):.4f}"]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert train("compare", tmp_path / "none", tmp_path / "none") == 2


def test_hard_negatives_come_from_the_project_and_are_never_the_answer(data, tiny_encoder):
    model, config = open_model(str(tiny_encoder)), Config("", hard_negatives=2, batch=8, by_project=True)
    dataset = Dataset.load(data, "train", model.tokenizer, config.encoder, config.graph)
    rows = dataset.rows("javadoc")
    guidance = mine_negatives(model, dataset, rows)
    negatives = guidance["negatives"].numpy()[rows]
    assert (dataset.projects[negatives] == dataset.projects[rows, None]).all()
    assert (dataset.name_hashes[negatives] != dataset.name_hashes[rows, None]).all()
    batches = plan_epoch(dataset, config, 0)
    assert sorted(np.concatenate(batches)) == list(rows)
    assert make_batch(dataset, batches[0], config, guidance, 0, torch.device("cpu")).unfair.shape == (8, 24)


def test_the_protocol_ranks_among_a_thousand_and_counts_ties_as_losses():
    assert len(protocol_order(2500)) == 2000
    assert protocol_ranks(torch.ones(2000, 4), torch.ones(2000, 4)) == [1000] * 2000
    assert protocol_ranks(torch.eye(3), torch.tensor([[1.0, 0, 0], [0, 1, 2], [0, 0, 1]])) == [1, 1, 2]


@pytest.mark.parametrize("setting", ["fusion=stir", "colour=red", "batch=1", 'mix={"check":1}', "layers=9"])
def test_a_bad_setting_gets_a_message(data, tiny_encoder, tmp_path, capsys, setting):
    assert train(*fit_arguments(data, tiny_encoder, tmp_path), "--set", setting) == 2
    assert "bad setting" in capsys.readouterr().err
