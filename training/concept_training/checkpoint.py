"""Saves and loads models. A checkpoint is one safetensors file that carries its own configuration."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils.hub import cached_file

from concept_model.bundle import ARCHITECTURE, MANIFEST, TOKENIZER, Bundle, BundleError, Pooling
from concept_model.errors import UserError
from concept_training.ccgnn import CCGNN
from concept_training.config import Config
from concept_training.onnx_weights import read_weights

FORMAT = 1
CHECKPOINT = "checkpoint.safetensors"
_OPTIMISER = "optimiser/"


class Architecture(msgspec.Struct):
    format: int
    config: Config
    encoder: dict[str, Any]
    """The Hugging Face configuration."""
    history: list[dict[str, Any]]
    """The pretrained model, then each run that led from it to this one."""

    @classmethod
    def of(cls, model: CCGNN) -> "Architecture":
        encoder = model.encoder.config.to_diff_dict()
        encoder.pop("_name_or_path", None)
        return cls(FORMAT, model.config, encoder, model.history)


def open_model(source: str) -> CCGNN:
    """From a run's folder, a bundle's folder, or a Hugging Face model's name or folder."""
    folder = Path(source)
    if (folder / CHECKPOINT).exists():
        metadata, tensors = read(folder)
        weights = {name: tensor for name, tensor in tensors.items() if not name.startswith(_OPTIMISER)}
        return _build(metadata["architecture"].encode(), metadata["tokenizer"], weights)
    if (folder / MANIFEST).exists():
        bundle = Bundle.open(folder)
        if not bundle.has(ARCHITECTURE):
            raise BundleError(folder, f"it has no {ARCHITECTURE}, so it cannot be trained further")
        model = _build(bundle.read(ARCHITECTURE), bundle.read(TOKENIZER).decode(), read_weights(bundle))
        if bundle.manifest.provenance.get("weights") == "int8":
            model.history.append({"int8 bundle": bundle.manifest.name})
        return model
    return _pretrained(source)


def start_model(config: Config) -> CCGNN:
    """`config.base`, reshaped as `config` asks. It keeps a graph network that fits."""
    base = open_model(config.base)
    torch.manual_seed(config.seed)
    model = CCGNN(config, _with_layers(base.encoder, config.layers), base.tokenizer)
    model.history = list(base.history)
    if model.graph and base.graph and base.config.fusion == config.fusion and _fits(base, model):
        model.load_state_dict(base.state_dict(), strict=False)
    elif model.graph and config.node_features == "encoder":
        model.graph.start_from(model.encoder.get_input_embeddings().get_parameter("weight"))
    return model


def average(model: CCGNN, start: CCGNN) -> None:
    """Going only half the way from `start` keeps most of what it knew about other code and other wording."""
    learnt, known = model.state_dict(), start.state_dict()
    if learnt.keys() != known.keys() or not _fits(start, model):
        raise UserError("only a model and the one that it started from can be averaged")
    model.load_state_dict({key: (old + learnt[key]) / 2 for key, old in known.items()})
    model.history.append({"averaged": "with the model that it started from"})


def save(model: CCGNN, optimiser: torch.optim.Optimizer | None, progress: object, folder: Path) -> None:
    tensors = dict(model.state_dict())
    for number, state in optimiser.state_dict()["state"].items() if optimiser else ():
        tensors |= {f"{_OPTIMISER}{number}/{name}": value for name, value in state.items()}
    metadata = {
        "architecture": msgspec.json.encode(Architecture.of(model)).decode(),
        "tokenizer": model.tokenizer.to_str(),
        "progress": msgspec.json.encode(progress).decode(),
    }
    partial = folder / f"{CHECKPOINT}.partial"
    save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, partial, metadata)
    partial.replace(folder / CHECKPOINT)


def read(folder: Path) -> tuple[dict[str, str], dict[str, Tensor]]:
    try:
        with safe_open(folder / CHECKPOINT, "pt") as file:
            return file.metadata(), load_file(folder / CHECKPOINT)
    except (SafetensorError, OSError) as error:
        raise UserError(f"{folder / CHECKPOINT}: {error}") from error


def restore_optimiser(optimiser: torch.optim.Optimizer, folder: Path) -> str:
    """Returns the JSON of the progress that was saved with it."""
    metadata, tensors = read(folder)
    state: dict[int, dict[str, Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith(_OPTIMISER):
            _, number, key = name.split("/")
            state.setdefault(int(number), {})[key] = tensor
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return metadata["progress"]


def new_encoder(settings: dict[str, Any]) -> PreTrainedModel:
    return _tamed(AutoModel.from_config(AutoConfig.for_model(**settings)).float())


def _build(architecture_json: bytes, tokenizer: str, weights: dict[str, Tensor]) -> CCGNN:
    if (version := msgspec.json.decode(architecture_json)["format"]) != FORMAT:
        raise UserError(f"the model has checkpoint format {version}; this release reads format {FORMAT}")
    architecture = msgspec.json.decode(architecture_json, type=Architecture)
    model = CCGNN(architecture.config, new_encoder(architecture.encoder), Tokenizer.from_str(tokenizer))
    model.load_state_dict(weights)
    model.history = architecture.history
    return model


def _pretrained(name: str) -> CCGNN:
    try:
        encoder = AutoModel.from_pretrained(name, dtype=torch.float32)
        tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    except (OSError, ValueError) as error:
        raise UserError(f"cannot load the model {name!r}: {str(error).splitlines()[0]}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    model = CCGNN(Config(name, pooling=_declared_pooling(name)), _tamed(encoder), tokenizer)
    model.history = [{"pretrained": Path(name).name if Path(name).exists() else name}]
    return model


def _declared_pooling(name: str) -> Pooling:
    """What a sentence-transformers model says of itself."""
    try:
        declared = Path(cached_file(name, "1_Pooling/config.json") or "").read_bytes()
    except OSError:
        return "cls"
    return "mean" if msgspec.json.decode(declared).get("pooling_mode_mean_tokens") else "cls"


def _tamed(encoder: PreTrainedModel) -> PreTrainedModel:
    if hasattr(encoder, "pooler"):
        encoder.register_module("pooler", None)  # unused, and random in some checkpoints
    encoder.config.reference_compile = False  # ModernBERT would compile itself for every new length
    return encoder


def _with_layers(encoder: PreTrainedModel, count: int) -> PreTrainedModel:
    """Keeps `count` evenly spaced layers, the first and last among them."""
    if count in (0, total := encoder.config.num_hidden_layers):
        return encoder
    if not 0 < count < total:
        raise UserError(f"bad setting: layers must be from 1 to the model's {total}")
    kept = torch.linspace(0, total - 1, count).round().int().tolist()
    smaller = new_encoder(encoder.config.to_diff_dict() | {"num_hidden_layers": count})
    weights = encoder.state_dict()

    def original(name: str) -> str:
        return ".".join(str(kept[int(part)]) if part.isdigit() else part for part in name.split("."))

    smaller.load_state_dict({name: weights[original(name)] for name in smaller.state_dict()})
    return smaller


def _fits(base: CCGNN, model: CCGNN) -> bool:
    """Whether the weights that both have are of one shape. Optional parts may come or go."""
    theirs = base.state_dict()
    return all(theirs.get(name, own).shape == own.shape for name, own in model.state_dict().items())
