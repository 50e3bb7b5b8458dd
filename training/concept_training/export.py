"""Turns a model into a bundle: ONNX through optimum, int8, and a check against torch."""

import io
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import onnx
import torch
from optimum.exporters.onnx import onnx_export_from_model

from concept_model import bundle
from concept_model.bundle import Bundle, Manifest
from concept_training.ccgnn import CCGNN
from concept_training.checkpoint import Architecture
from concept_training.export_check import check_against_torch
from concept_training.gnn import GraphNetwork
from concept_training.onnx_weights import name_weights
from concept_training.quantise import quantise
from concept_training.vocabulary import prune_vocabulary

_OPSET = 18


def export(
    model: CCGNN,
    out: Path,
    name: str,
    rankers: dict[str, bytes],
    int8: bool = True,
    joint_vectors: bool = True,
) -> Bundle:
    """Writes into the empty folder `out`. `model` is pruned, and loses what a bundle cannot hold."""
    model = model.cpu().eval()
    model.conditioning = None  # the index embeds text without its graph: CCGNN_nograph
    if model.graph:
        model.graph.node_output = None
    model.config = model.config.changed(
        condition_tokens=False, base="", teacher="", imitation=0, agreement=0, match_words=0
    )
    prune_vocabulary(model)
    was_int8 = any("int8 bundle" in step for step in model.history)
    weights = model.state_dict()
    (out / bundle.ARCHITECTURE).write_bytes(msgspec.json.format(msgspec.json.encode(Architecture.of(model))))
    (out / bundle.TOKENIZER).write_bytes(model.tokenizer.to_str().encode())
    with warnings.catch_warnings(action="ignore"):  # tracing warns of every shape check
        networks = {bundle.ENCODER: ("encoder.", _encoder_onnx(model))}
        if model.graph:
            networks[bundle.GRAPH_NETWORK] = "graph.", _graph_onnx(model.graph)
    for file, (prefix, network) in networks.items():
        name_weights(network, {key: value for key, value in weights.items() if key.startswith(prefix)})
        for node in network.graph.node:
            node.doc_string = ""  # stack traces, with this machine's paths
        if int8:
            quantise(network, dither=was_int8)
        onnx.save(network, out / file)
    for file, ranker in rankers.items():
        (out / file).write_bytes(ranker)

    graph = model.config.graph if model.graph else None
    provenance: dict[str, object] = {"history": model.history, "weights": "int8" if int8 else "float32"}
    dimensions = model.encoder.config.hidden_size
    manifest = Manifest(
        bundle.FORMAT, name, dimensions, model.config.encoder, provenance, {}, graph, joint_vectors
    )
    agreement = check_against_torch(model, Bundle.seal(out, manifest))
    provenance["lowest cosine with torch"] = round(agreement, 4)
    return Bundle.seal(out, manifest)


def _encoder_onnx(model: CCGNN) -> onnx.ModelProto:
    with TemporaryDirectory() as folder, model.only_the_pooled_state():
        onnx_export_from_model(model.encoder, folder, _OPSET, task="feature-extraction", do_validation=False)
        return onnx.load(Path(folder) / "model.onnx")


def _graph_onnx(network: GraphNetwork) -> onnx.ModelProto:
    inputs = {
        "node_tokens": (torch.ones(3, 5, dtype=torch.long), {0: "nodes", 1: "tokens"}),
        "node_types": (torch.tensor([0, 1, 0]), {0: "nodes"}),
        "node_graphs": (torch.tensor([0, 0, 1]), {0: "nodes"}),
        "edge_ends": (torch.tensor([[0], [1]]), {1: "edges"}),
        "edge_relations": (torch.tensor([1]), {0: "edges"}),
        "text_vectors": (torch.ones(2, network.output.out_features), {0: "graphs"}),
    }
    file = io.BytesIO()
    torch.onnx.export(
        network,
        tuple(example for example, _ in inputs.values()),
        file,  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=["joint"],
        dynamic_axes={name: axes for name, (_, axes) in inputs.items()} | {"joint": {0: "graphs"}},
        opset_version=_OPSET,
        dynamo=False,
    )
    return onnx.load_from_string(file.getvalue())
