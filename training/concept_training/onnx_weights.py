"""Keeps torch's names on the weights of an ONNX file, so that a bundle can be trained further."""

from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from concept_model.bundle import ENCODER, GRAPH_NETWORK, Bundle

_TRANSPOSED = ".T"
_NAMES = "torch names"


def name_weights(model: onnx.ModelProto, weights: Mapping[str, Tensor]) -> None:
    """Notes in `model` which initialiser holds each weight. The exporter renames and merges them."""
    by_value = {numpy_helper.to_array(t).tobytes(): t.name for t in model.graph.initializer}
    lines = []
    for name, tensor in weights.items():
        value = tensor.numpy()
        found = by_value.get(value.tobytes()) or by_value[value.T.tobytes()] + _TRANSPOSED
        lines.append(f"{name} {found} {','.join(map(str, value.shape))}")
    model.metadata_props.add(key=_NAMES, value="\n".join(lines))


def read_weights(bundle: Bundle) -> dict[str, Tensor]:
    """The bundle's weights as torch names them, in floats again."""
    weights = {}
    for file in filter(bundle.has, (ENCODER, GRAPH_NETWORK)):
        model = onnx.load_from_string(bundle.read(file))
        values = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
        for line in next(each.value for each in model.metadata_props if each.key == _NAMES).splitlines():
            name, found, shape = line.split(" ")
            stored = found.removesuffix(_TRANSPOSED)
            value = (
                values[stored] if stored in values else values[f"{stored}.int8"] * values[f"{stored}.scales"]
            )
            value = np.array(value if stored == found else value.T, np.float32, order="C")
            weights[name] = torch.from_numpy(value.reshape([int(size) for size in shape.split(",")]))
    return weights
