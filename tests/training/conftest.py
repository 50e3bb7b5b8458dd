import importlib.util
import json

import pytest

# Without the `train` extra, only searching is tested.
collect_ignore_glob = [] if importlib.util.find_spec("torch") else ["test_*.py"]


@pytest.fixture(scope="session")
def trees(tmp_path_factory):
    from projects import java_project

    root = tmp_path_factory.mktemp("trees")
    return [java_project(root / flavour, flavour) for flavour in ("green", "frozen", "antique", "spare")]


@pytest.fixture(scope="session")
def data(trees, tmp_path_factory):
    from projects import train

    out = tmp_path_factory.mktemp("data")
    assert train("prepare", *trees, "--out", out) == 0
    return out


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random two-layer ModernBERT in Hugging Face's layout, with the bundled tokenizer."""
    import torch
    from transformers import ModernBertConfig, ModernBertModel, PreTrainedTokenizerFast

    from concept_model.bundle import ARCHITECTURE, BUNDLED, TOKENIZER

    folder = tmp_path_factory.mktemp("tiny")
    settings = json.loads((BUNDLED / ARCHITECTURE).read_text())["encoder"]
    small = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2, "num_hidden_layers": 2}
    torch.manual_seed(0)
    ModernBertModel(ModernBertConfig(**settings | small)).save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_file=str(BUNDLED / TOKENIZER)).save_pretrained(folder)
    return folder
