"""What a model is, how it is fitted, and the named presets of both."""

from typing import Any, Literal

import msgspec

from concept_model.bundle import EncoderSettings, GraphSettings, InputForm, Pooling
from concept_model.errors import UserError
from concept_training.data.triplet import MAX_NODES, ORIGINS


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """docs/training.md says what each field does."""

    base: str
    layers: int = 0
    pooling: Pooling = "cls"
    input_form: InputForm = "concept"
    max_query_tokens: int = 40
    max_declaration_tokens: int = 80

    fusion: Literal["none", "sum", "concat", "gate"] = "none"
    node_features: Literal["encoder", "random"] = "encoder"
    condition_tokens: bool = False
    graph_width: int = 128
    graph_layers: int = 2
    kept_nodes: int = 16
    node_dimensions: int = 24

    epochs: int = 1
    batch: int = 64
    learning_rate: float = 5e-5
    graph_learning_rate: float = 1e-3
    freeze_words: bool = False
    seed: int = 0
    mix: dict[str, float] = msgspec.field(default_factory=lambda: {"javadoc": 1.0})
    by_project: bool = False
    by_file: bool = False
    hard_negatives: int = 0
    hide_words: float = 0.0

    temperature: float = 0.05
    contrast: float = 1.0
    nograph: float = 0.0
    match_words: float = 0.0
    teacher: str = ""
    imitation: float = 0.0
    agreement: float = 0.0

    @property
    def encoder(self) -> EncoderSettings:
        return EncoderSettings(
            self.pooling, self.input_form, self.max_query_tokens, self.max_declaration_tokens
        )

    @property
    def graph(self) -> GraphSettings:
        return GraphSettings(MAX_NODES, tokens_a_node=5)

    def changed(self, **changes: object) -> "Config":
        try:
            config = msgspec.convert(msgspec.to_builtins(self) | changes, Config)
        except msgspec.ValidationError as error:
            raise UserError(f"bad setting: {error}") from error
        if unknown := config.mix.keys() - set(ORIGINS) | config.mix.keys() & {"check"}:
            raise UserError(f"bad setting: mix cannot train on {', '.join(sorted(unknown))}")
        if min(config.epochs, config.batch - 1, config.graph_layers) < 1:
            raise UserError("bad setting: epochs and graph_layers must be 1 or more, and batch 2 or more")
        if (config.imitation or config.agreement) and not config.teacher:
            raise UserError("this preset learns from a teacher: give one with --teacher")
        return config


_GRANITE = "ibm-granite/granite-embedding-english-r2"
_GRANITE_SMALL = "ibm-granite/granite-embedding-small-english-r2"
_PAPER: dict[str, Any] = {"input_form": "code", "fusion": "sum", "node_features": "random", "epochs": 10}
_SEARCH: dict[str, Any] = {"by_project": True, "hard_negatives": 1, "hide_words": 0.25}
_JOINT = Config(
    "",
    **_SEARCH,
    fusion="sum",
    epochs=5,
    batch=512,
    learning_rate=4e-4,
    mix={"javadoc": 1.0, "summary": 0.6, "detail": 0.7, "comment": 1.0, "name": 0.5, "labelled": 2.0},
    nograph=1.0,
    match_words=1.0,
    imitation=12.0,
    agreement=6.0,
)

PRESETS = {
    "paper": Config(
        "microsoft/codebert-base",
        **_PAPER,
        max_query_tokens=128,
        max_declaration_tokens=256,
        batch=32,
        learning_rate=2e-5,
    ),
    "paper-small": Config(
        "sentence-transformers/all-MiniLM-L6-v2",
        **_PAPER,
        pooling="mean",
        max_declaration_tokens=128,
        batch=256,
    ),
    "teacher": Config(
        _GRANITE,
        **_SEARCH,
        batch=256,
        mix={"javadoc": 1.0, "summary": 0.5, "detail": 0.5, "comment": 0.7, "name": 0.4, "labelled": 3.0},
        temperature=0.025,
    ),
    "student": Config(
        _GRANITE_SMALL,
        layers=4,
        epochs=3,
        batch=1024,
        learning_rate=1e-3,
        mix={origin: 1.0 for origin in ORIGINS if origin != "check"},
        contrast=0.0,
        imitation=1.0,
    ),
    "joint": _JOINT,
    "polish": msgspec.structs.replace(
        _JOINT,
        epochs=2,
        batch=256,
        learning_rate=6e-5,
        graph_learning_rate=2e-4,
        mix={"labelled": 1.0, "comment": 0.03, "javadoc": 0.04},
        imitation=2.0,
        agreement=1.0,
    ),
    "tickets": Config(
        "",
        max_query_tokens=96,
        max_declaration_tokens=128,
        fusion="sum",
        batch=96,
        learning_rate=1e-4,
        graph_learning_rate=2e-4,
        mix={"labelled": 1.0, "javadoc": 0.06, "comment": 0.03},
        by_project=True,
        by_file=True,
        hide_words=0.2,
        nograph=1.0,
    ),
}
