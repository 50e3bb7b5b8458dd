"""The fitted ranker: a small network that turns a candidate's signals into its score."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np

from concept_model.bundle import LIBRARY_RANKER, RANKER, WORD_TABLE, Bundle, BundleError
from concept_model.errors import UserError
from concept_server.search.rank.signals import Signals
from concept_server.search.retrieve.word_table import WordTable

# Bundles of releases 0.1.0 and 0.2.0 hold no ranker for libraries. This is the one that they were used with.
_FOR_EARLIER_BUNDLES = Path(__file__).with_name("first-library-ranker.json")


class RankerWeights(msgspec.Struct):
    """The contents of `ranker.json`: score = output · relu(hidden · signals + bias) + linear · signals."""

    signals: list[str]
    hidden: list[list[float]]
    bias: list[float]
    output: list[float]
    linear: list[float]
    min_cosine: float = -1.0
    """How close a result must be when no word of the query occurs in the workspace."""
    judge: "RankerWeights | None" = None
    """A network of the same form, whose score is below zero if probably nothing answers."""


@dataclass(frozen=True, eq=False)
class Ranker:
    signals: list[str]
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    linear: np.ndarray
    min_cosine: float
    judge: "Ranker | None" = None

    @classmethod
    def of(cls, weights: RankerWeights) -> "Ranker":
        hidden = np.array(weights.hidden, np.float32).reshape(len(weights.bias), len(weights.signals))
        bias, output, linear = (
            np.array(values, np.float32) for values in (weights.bias, weights.output, weights.linear)
        )
        judge = cls.of(weights.judge) if weights.judge else None
        return cls(
            weights.signals,
            hidden,
            bias,
            output,
            linear,
            weights.min_cosine,
            judge,
        )

    @classmethod
    def load(cls, bundle: Bundle, name: str) -> "Ranker":
        try:
            return cls.of(msgspec.json.decode(bundle.read(name), type=RankerWeights))
        except ValueError as error:
            raise BundleError(bundle.folder, f"{name}: {error}") from error

    @lru_cache(maxsize=8)  # noqa: B019 - a process has a few small rankers
    def plus(self, other: "Ranker") -> "Ranker":
        """One network that scores the sum of two. Its signals begin with this one's."""
        names = list(dict.fromkeys(self.signals + other.signals))
        mine, theirs = (
            (np.array(each.signals)[:, None] == names).astype(np.float32) for each in (self, other)
        )
        return Ranker(
            names,
            np.vstack([self.hidden @ mine, other.hidden @ theirs]),
            np.concatenate([self.bias, other.bias]),
            np.concatenate([self.output, other.output]),
            self.linear @ mine + other.linear @ theirs,
            self.min_cosine,
        )

    def scores_of(self, inputs: np.ndarray) -> np.ndarray:
        return (inputs @ self.hidden.T + self.bias).clip(0) @ self.output + inputs @ self.linear

    def contributions(self, inputs: np.ndarray, baseline: np.ndarray) -> np.ndarray:
        """Integrated gradients, exact for one hidden layer: a row adds up to its lead over its baseline."""
        units, before = inputs @ self.hidden.T + self.bias, baseline @ self.hidden.T + self.bias
        active = (np.maximum(units, 0) + np.maximum(before, 0)) / (np.abs(units) + np.abs(before) + 1e-12)
        return ((active * self.output) @ self.hidden + self.linear) * (inputs - baseline)


class Rankers:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.main = Ranker.load(bundle, RANKER) if bundle.has(RANKER) else UNFITTED

    @cached_property
    def word_table(self) -> WordTable | None:
        return WordTable.load(self._bundle) if self._bundle.has(WORD_TABLE) else None

    @cached_property
    def for_libraries(self) -> Ranker:
        """Its score is added for a library's declarations."""
        if self._bundle.has(LIBRARY_RANKER):
            return Ranker.load(self._bundle, LIBRARY_RANKER)
        return Ranker.of(msgspec.json.decode(_FOR_EARLIER_BUNDLES.read_bytes(), type=RankerWeights))


def table(signals: Signals, names: list[str], count: int) -> np.ndarray:
    """A row for each of `count` candidates."""
    if unknown := [name for name in names if name not in signals]:
        raise UserError(f"the model's ranker needs the signal {unknown[0]}, which this release does not have")
    columns = np.empty((len(names), count), np.float32)
    for index, name in enumerate(names):
        columns[index] = signals[name]
    return columns.T


UNFITTED = Ranker.of(RankerWeights(["blend.score"], hidden=[], bias=[], output=[], linear=[8.0]))
"""Keeps the order of the first stage."""
