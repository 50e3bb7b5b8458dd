"""Quantises an ONNX encoder to int8, with one scale for each token and for each output channel.

onnxruntime's own dynamic quantisation shares one scale across a batch. That loses accuracy, and makes a
declaration's vector depend on which others were embedded beside it.
"""

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, numpy_helper
from onnx.helper import make_node, make_opsetid

# x86 processors without VNNI add pairs of products in 16 bits, which 8-bit weights could overflow.
_WEIGHT_LIMIT = 63
_MIN_TABLE_ROWS = 100


def quantise(model: onnx.ModelProto, dither: bool = False) -> None:
    """Rewrites, in place, every matrix product with a weight and every look-up in an embedding table.

    Weights that were int8 before a little training would round back to where they were. With `dither`
    they round up or down at random, in proportion, which keeps small changes on average.
    """
    graph = model.graph
    weights = {t.name: t for t in graph.initializer if len(t.dims) == 2 and t.data_type == TensorProto.FLOAT}
    added = {
        "int8.last_axis": np.array([-1]),
        "int8.step": np.array(1 / 127, np.float32),
        "int8.tiny": np.array(1e-12, np.float32),
        "int8.middle": np.array(128, np.uint8),
    }
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type == "MatMul" and (name := node.input[1]) in weights:
            values, scales = _rounded(numpy_helper.to_array(weights[name]), 0, _WEIGHT_LIMIT, dither)
            added |= {f"{name}.int8": values, f"{name}.scales": scales[0]}
            nodes += _product(node.input[0], name, node.output[0])
        elif (
            node.op_type == "Gather"
            and (name := node.input[0]) in weights
            and weights[name].dims[0] >= _MIN_TABLE_ROWS
        ):
            values, scales = _rounded(numpy_helper.to_array(weights[name]), 1, 127, dither)
            added |= {f"{name}.int8": values, f"{name}.scales": scales}
            nodes += _look_up(name, node.input[1], node.output[0])
        else:
            nodes.append(node)

    used = {name for node in nodes for name in node.input}
    tensors = [*graph.initializer, *(numpy_helper.from_array(value, name) for name, value in added.items())]
    graph.ClearField("node")
    graph.node.extend(nodes)
    graph.ClearField("initializer")
    graph.initializer.extend(tensor for tensor in tensors if tensor.name in used)
    if all(opset.domain != "com.microsoft" for opset in model.opset_import):
        model.opset_import.append(make_opsetid("com.microsoft", 1))


def _rounded(weight: np.ndarray, axis: int, limit: int, dither: bool) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weight).max(axis, keepdims=True), 1e-12) / limit
    noise = np.random.default_rng(0).uniform(-0.499, 0.499, weight.shape) if dither else 0
    return np.rint(weight / scales + noise).astype(np.int8), scales.astype(np.float32)


def _product(x: str, weight: str, out: str) -> list[NodeProto]:
    return [
        make_node("Abs", [x], [f"{out}.abs"]),
        make_node("ReduceMax", [f"{out}.abs", "int8.last_axis"], [f"{out}.max"]),
        make_node("Add", [f"{out}.max", "int8.tiny"], [f"{out}.range"]),
        make_node("Reciprocal", [f"{out}.range"], [f"{out}.inverse"]),
        make_node("Mul", [x, f"{out}.inverse"], [f"{out}.unit"]),
        make_node("QuantizeLinear", [f"{out}.unit", "int8.step", "int8.middle"], [f"{out}.bytes"]),
        make_node(
            "MatMulIntegerToFloat",
            [f"{out}.bytes", f"{weight}.int8", "int8.step", f"{weight}.scales", "int8.middle"],
            [f"{out}.product"],
            domain="com.microsoft",
        ),
        make_node("Mul", [f"{out}.product", f"{out}.range"], [out]),
    ]


def _look_up(table: str, ids: str, out: str) -> list[NodeProto]:
    return [
        make_node("Gather", [f"{table}.int8", ids], [f"{out}.bytes"]),
        make_node("Cast", [f"{out}.bytes"], [f"{out}.rows"], to=TensorProto.FLOAT),
        make_node("Gather", [f"{table}.scales", ids], [f"{out}.scales"]),
        make_node("Mul", [f"{out}.rows", f"{out}.scales"], [out]),
    ]
