import re

import msgspec
from projects import kotlin_project, labelled_queries, train

from concept_model.bundle import Bundle
from concept_training import adapt


def printed_scores(capsys):
    rows = re.findall(r"MRR.* (\d\.\d{3}) +(\d\.\d{3})", capsys.readouterr().out)
    return [(float(before), float(after)) for before, after in rows]


def test_adapting_a_weak_model_to_kotlin_improves_it(tiny_encoder, tmp_path, capsys, monkeypatch):
    assert train("export", tiny_encoder, "--pooling", "mean", "--out", tmp_path / "weak") == 0
    gentle = adapt._config
    monkeypatch.setattr(adapt, "_config", lambda *a: msgspec.structs.replace(gentle(*a), learning_rate=3e-3))
    tree = kotlin_project(tmp_path / "kotlin", "green")
    assert train("adapt", tree, "--model", tmp_path / "weak", "--out", tmp_path / "out") == 0
    ((before, after),) = printed_scores(capsys)
    assert after > before
    assert Bundle.open(tmp_path / "out").fingerprint != Bundle.open(tmp_path / "weak").fingerprint


def test_a_model_that_got_worse_is_not_handed_back(trees, tmp_path, capsys, monkeypatch):
    real_fit = adapt.fit

    def ruinous_fit(*arguments, **options):
        model = real_fit(*arguments, **options)
        words = model.encoder.get_input_embeddings().weight
        words.data = 10 * words.data.roll(1000, dims=0)
        return model

    monkeypatch.setattr(adapt, "fit", ruinous_fit)
    queries = labelled_queries(tmp_path / "queries.jsonl", "green")
    assert train("adapt", trees[0], "--queries", queries, "--minutes", 0.02, "--out", tmp_path / "out") == 0
    scores = printed_scores(capsys)
    assert len(scores) == 2
    assert any(after < before for before, after in scores)
    assert Bundle.open(tmp_path / "out").manifest == Bundle.open().manifest
    assert (tmp_path / "out" / "NOTICE").exists()


def test_too_little_data_gets_a_message(tmp_path, capsys):
    (tmp_path / "A.java").write_text("class A { /** Does the one thing. */ void run() {} }")
    assert train("adapt", tmp_path, "--out", tmp_path / "out") == 2
    assert "too little to learn from" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_an_existing_bundle_is_not_overwritten(trees, tmp_path, capsys):
    (tmp_path / "manifest.json").write_text("mine")
    assert train("adapt", trees[0], "--out", tmp_path) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert (tmp_path / "manifest.json").read_text() == "mine"
