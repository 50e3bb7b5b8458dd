import asyncio
import random
import shutil

import numpy as np
import pytest
import torch
from editor import editing
from projects import fit_arguments, labelled_queries, train
from torch.nn.functional import cosine_similarity
from workspaces import run_json

from concept_model.bundle import BUNDLED, Bundle
from concept_model.embedder import Embedder
from concept_model.errors import UserError
from concept_model.graph_inputs import GraphTable, PlainGraph
from concept_model.words import spaced, words
from concept_training.checkpoint import open_model
from concept_training.export_check import check_against_torch
from concept_training.labelled import Project, read_queries
from concept_training.quantise import _rounded
from concept_training.vocabulary import prune_vocabulary

GRANITE = "ibm-granite/granite-embedding-small-english-r2"


def random_graph(generator, nodes, edges):
    names = [generator.choice(["load", "fileName", "Path", "größe", "_", "a1B2c3D4e5"]) for _ in range(nodes)]
    ends = [generator.randrange(limit) for _ in range(edges) for limit in (nodes, 9, nodes)]
    return PlainGraph(names, [generator.randrange(5) for _ in names], ends)


@pytest.mark.parametrize("fusion", ["sum", "concat", "gate"])
def test_the_onnx_graph_network_equals_torch_on_graphs_of_every_size(data, tiny_encoder, tmp_path, fusion):
    assert train(*fit_arguments(data, tiny_encoder, tmp_path / "run", fusion=fusion, match_words=1)) == 0
    assert train("export", tmp_path / "run", "--float32", "--out", tmp_path / "bundle") == 0
    model, embedder = open_model(str(tmp_path / "run")).eval(), Embedder(Bundle.open(tmp_path / "bundle"))
    generator = random.Random(0)
    graphs = [random_graph(generator, *size) for size in [(1, 0), (5, 0), (2, 1), (30, 90), (96, 600)]]
    for chosen in [[graph] for graph in graphs] + [graphs * 8]:
        texts = np.random.default_rng(0).normal(size=(len(chosen), 32)).astype(np.float32)
        table = GraphTable.of(chosen, embedder.encoder.word_ids, "concept", model.config.graph)
        inputs = {
            name: torch.from_numpy(array) for name, array in table.batch(np.arange(len(chosen))).items()
        }
        expected = model.graph(**inputs, text_vectors=torch.from_numpy(texts)).detach()
        np.testing.assert_allclose(embedder.graph_network.encode(chosen, texts), expected, atol=1e-4)


def test_a_bundle_opens_as_a_torch_model_again_and_the_check_can_fail():
    model = open_model(str(BUNDLED)).eval()
    assert check_against_torch(model, Bundle.open()) > 0.98
    model.graph.output.bias.data += 0.1
    with pytest.raises(UserError, match="differs from torch"):
        check_against_torch(model, Bundle.open())


def test_a_vector_does_not_depend_on_its_batch():
    encoder = Embedder(Bundle.open()).encoder
    texts = [" read file", " close socket", " 404 error"]
    np.testing.assert_allclose(encoder.encode(texts)[0], encoder.encode(texts[:1])[0], atol=1e-5)


def test_pruning_the_vocabulary_changes_no_vector():
    whole, pruned = open_model(GRANITE).eval(), open_model(GRANITE).eval()
    prune_vocabulary(pruned)
    assert pruned.tokenizer.get_vocab_size() < 0.8 * whole.tokenizer.get_vocab_size()
    text = spaced([*words("parseXMLFile2 größe Размер 返回 x86_64 zqxjkv antidisestablishment 20271"), "|"])
    vectors = [m.queries(torch.tensor([m.tokenizer.encode(text).ids])).vectors for m in (whole, pruned)]
    assert cosine_similarity(*vectors) > 0.99999


def test_a_hugging_face_encoder_becomes_a_bundle_whose_ranker_can_be_fitted(trees, tmp_path):
    bundle = tmp_path / "bundle"
    assert train("export", "sentence-transformers/all-MiniLM-L6-v2", "--out", bundle) == 0
    before = Bundle.open(bundle)
    assert (before.manifest.encoder.pooling, before.manifest.graph) == ("mean", None)
    queries = labelled_queries(tmp_path / "green.jsonl", "green")
    assert train("fit-ranker", bundle, "--corpus", trees[0].parent, "--queries", queries) == 0
    after = Bundle.open(bundle)
    assert after.fingerprint == before.fingerprint
    assert after.read("ranker.json") != (BUNDLED / "ranker.json").read_bytes()
    unseen = read_queries(labelled_queries(tmp_path / "frozen.jsonl", "frozen"))
    assert np.mean(Project.open(trees[1], unseen, bundle).reciprocal_ranks()) > 0.7
    place = f"{trees[0] / 'Comet.java'}:3"
    alike = run_json("similar", place, trees[1], "--model", bundle, "--explain")["results"][0]
    assert alike["name"] == "loadFrozenComet" and alike["shares"]["vector.joint"] > 0


def test_the_paper_preset_trains_exports_and_answers_through_the_server(trees, tmp_path):
    """roberta-base has CodeBERT's architecture and tokenizer."""
    data, run, bundle = (tmp_path / name for name in ("data", "run", "bundle"))
    assert train("prepare", *trees, "--form", "code", "--paper-only", "--out", data) == 0
    options = "--base", "FacebookAI/roberta-base", "--set", "batch=4", "--max-steps", 2
    assert train("fit", data, "--preset", "paper", *options, "--out", run) == 0
    assert train("export", run, "--no-graph", "--out", bundle) == 0
    manifest = Bundle.open(bundle).manifest
    assert (manifest.dimensions, manifest.encoder.input_form, manifest.graph) == (768, "code", None)

    async def search():
        async with editing(trees[0], initialization_options={"model": str(bundle)}) as editor:
            return await editor.complete_search("Violin.eraseGreenViolin")

    assert asyncio.run(search()).results[0].name == "eraseGreenViolin"


def test_an_unknown_model_gets_a_message(tmp_path, capsys):
    assert train("export", tmp_path / "nothing", "--out", tmp_path / "bundle") == 2
    assert "cannot load the model" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_dithering_keeps_changes_smaller_than_an_int8_step():
    on_grid = np.random.default_rng(1).integers(-60, 60, (400, 50)).astype(np.float32)
    on_grid[0] = 63
    nudged = on_grid + np.where(on_grid < 63, 0.1, 0)
    assert (_rounded(on_grid, 0, 63, dither=True)[0] == on_grid).all()
    assert (_rounded(nudged, 0, 63, dither=False)[0] == on_grid).all()
    assert (_rounded(nudged, 0, 63, dither=True)[0] - on_grid).mean() == pytest.approx(0.1, abs=0.01)


def test_a_word_table_is_fitted_that_ranks_before_any_vector(data, trees, tmp_path):
    bundle = shutil.copytree(BUNDLED, tmp_path / "bundle")
    (bundle / "words.npz").unlink()
    assert train("fit-words", data, bundle) == 0
    project = Project.open(
        trees[0], read_queries(labelled_queries(tmp_path / "green.jsonl", "green")), bundle
    )
    snapshot = project.bench.snapshot
    assert Bundle.open(bundle).fingerprint == Bundle.open().fingerprint
    found = project.bench.retrieve("validates the violin", snapshot.with_vectors_only_at(~snapshot.live))
    assert "violin" in found.entries[found.words.cosines.argmax()].name.lower()
