"""Finds the methods that do the same job as some code, whatever their names."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from concept_model.declarations import Declaration
from concept_model.embedder import Embedder
from concept_model.graph import ConceptGraph, GraphNode
from concept_model.inputs import declaration_graph
from concept_model.kinds import CALLABLE_KINDS, KINDS
from concept_model.vectors import cosines
from concept_model.words import tokens
from concept_server.search.results import Reason, Result, describe
from concept_server.search.retrieve.keywords import fields_at, inverse_frequency
from concept_server.search.retrieve.shortlist import Closeness, best, union
from concept_server.store import sketch, terms
from concept_server.store.segment import Entry
from concept_server.store.snapshot import Hits, Snapshot
from concept_server.store.traits import UNLIKELY, Trait

# Every signal runs from 0 to 1. A method counts as a copy or as another way to do the job, whichever scores
# more. docs/benchmarks.md says how the weights were chosen.
WEIGHTS = {
    "vector.joint": (0.15, 0.67),
    "vector.nameless": (0.18, 0.0),
    "graph.relations": (0.28, 0.1),
    "graph.identifiers": (0.14, 0.05),
    "syntax.tokens": (0.15, 0.03),
    "name.same": (0.1, 0.05),
}
_BY_SIGNS, _BY_SKETCH, _BY_IDENTIFIERS = 400, 200, 200
_MAX_IDENTIFIERS = 32
_UNWANTED_DISCOUNT, _INTERNAL_DISCOUNT = 0.85, 0.6
_MIN_SCORE, _MIN_GAIN = 0.05, 0.01
_MAX_IDENTIFIERS_NAMED = 3
_IS_CALLABLE = np.isin(KINDS, CALLABLE_KINDS)


@dataclass(frozen=True)
class Lookalikes:
    snapshot: Snapshot
    rows: np.ndarray
    """The candidates, sorted."""
    signals: dict[str, np.ndarray]
    discount: np.ndarray
    identifiers: list[str]
    """The calls and types of the code, rarest first."""
    has_identifier: np.ndarray
    embedded: np.ndarray
    embedded_share: float

    @cached_property
    def shares(self) -> dict[str, np.ndarray]:
        both = np.array([np.outer(weights, self.signals[name]) for name, weights in WEIGHTS.items()])
        as_a_copy, by_its_job = both.sum(axis=0)
        better = np.where(as_a_copy > by_its_job, both[:, 0], both[:, 1])
        return dict(zip(WEIGHTS, better * self.discount, strict=True))

    @cached_property
    def scores(self) -> np.ndarray:
        return np.sum(list(self.shares.values()), axis=0).round(4)

    def best(self, count: int) -> np.ndarray:
        return best(
            self.scores * (self.scores >= _MIN_SCORE), count, self.snapshot.columns["place"][self.rows]
        )


def callables(snapshot: Snapshot) -> np.ndarray:
    return snapshot.live & _IS_CALLABLE[snapshot.columns["kind"]]


def find_lookalikes(
    code: Declaration, own_rows: np.ndarray, snapshot: Snapshot, embedder: Embedder, at_least: int = 0
) -> Lookalikes:
    """`own_rows` are the code itself, which is no answer."""
    graph = declaration_graph(code)
    nameless = replace(code, name="", container="", doc="", remark="", source=_without_own_names(code, graph))
    whole, bare = embedder.embed([code, nameless], [graph, None])
    dimensions = embedder.encoder.manifest.dimensions
    vectors = [Closeness.of(record[:dimensions], snapshot) for record in (whole, bare)]
    embedded = vectors[0].embedded
    by_graph, by_syntax = snapshot.shared_hashes(np.frombuffer(sketch.sketch(graph, code), np.uint8))
    identifiers, hits, idf = _identifiers(graph, snapshot)
    by_identifiers = np.zeros(len(snapshot.live), np.float32)
    for each, weight in zip(hits, idf / idf.sum(), strict=True):
        by_identifiers[each.rows] += weight
    same_name = np.zeros(len(snapshot.live), bool)
    same_name[snapshot.hits([terms.name_term(code.name)])[0].rows] = bool(code.name)

    traits = snapshot.columns["traits"]
    allowed = callables(snapshot)
    allowed[own_rows] = False
    sources = [(snapshot.shared_signs(each.vector) * embedded, _BY_SIGNS) for each in vectors]
    if snapshot.has_libraries:  # or internals would crowd out what the user can call
        sources = [(scores * ~snapshot.internal, count) for scores, count in sources]
    sources += [(by_graph + by_syntax, _BY_SKETCH), (by_identifiers + same_name, _BY_IDENTIFIERS)]
    place = snapshot.columns["place"]
    rows = union([best(scores * allowed, max(count, at_least), place) for scores, count in sources])

    def above_average(found: np.ndarray, closeness: Closeness) -> np.ndarray:
        return ((found - closeness.mean) / max(1 - closeness.mean, 1e-6)).clip(0, 1) * embedded[rows]

    joint = whole[dimensions:]  # empty or zero without a graph network or a graph
    as_it_is = (
        cosines(snapshot.joint_vectors(rows), joint) if joint.any() and len(rows) else vectors[0].at(rows)[0]
    )
    syntax = by_syntax[rows] / sketch.HASHES
    signals = {
        "vector.joint": above_average(as_it_is, vectors[0]),
        "vector.nameless": above_average(vectors[1].at(rows)[0], vectors[1]),
        "graph.relations": by_graph[rows] / sketch.HASHES,
        # Plain arithmetic has no calls or types to share, so its syntax speaks for it.
        "graph.identifiers": by_identifiers[rows].clip(0, 1) if identifiers else syntax,
        "syntax.tokens": syntax,
        "name.same": same_name[rows],
    }
    own_traits = int(np.bitwise_or.reduce(traits[own_rows]))
    unwanted = UNLIKELY & ~own_traits
    discount = np.where(traits[rows] & unwanted, _UNWANTED_DISCOUNT, 1)
    discount[traits[rows] & unwanted & Trait.INTERNAL.value != 0] = _INTERNAL_DISCOUNT
    has_identifier, share = fields_at(hits, rows) != 0, vectors[0].embedded_share
    return Lookalikes(snapshot, rows, signals, discount, identifiers, has_identifier, embedded[rows], share)


def most_alike(found: Lookalikes, limit: int, with_shares: bool = False) -> list[Result]:
    chosen = found.best(limit)
    results = describe(found.snapshot, found.rows[chosen], found.scores[chosen])
    for index, result, entry in zip(chosen, results, found.snapshot.entries(found.rows[chosen]), strict=True):
        shares = {name: float(values[index]) for name, values in found.shares.items() if values[index]}
        result.reasons = _reasons(found, index, entry, shares)
        result.shares = shares if with_shares else None
    return results


def _without_own_names(code: Declaration, graph: ConceptGraph | None) -> str:
    """The code without the names that its author was free to choose."""
    own = {node.name for node in graph.nodes if node.type not in ("call", "import")} if graph else set()
    return " ".join(token for token in tokens(code.signature + " " + code.body) if token not in own)


def _identifiers(graph: ConceptGraph | None, snapshot: Snapshot) -> tuple[list[str], list[Hits], np.ndarray]:
    def term(node: GraphNode) -> bytes:
        return terms.call_term(node.name) if node.type == "call" else terms.word_term(terms.squash(node.name))

    nodes = {node.name: node for node in (graph.nodes if graph else []) if node.type in ("call", "import")}
    wanted = list(map(term, nodes.values()))
    counts = snapshot.counts(wanted)
    rarest = [index for index in counts.argsort(kind="stable").tolist() if counts[index]][:_MAX_IDENTIFIERS]
    hits, names = snapshot.hits([wanted[index] for index in rarest]), list(nodes)
    return [names[index] for index in rarest], hits, inverse_frequency(hits, snapshot)


def _reasons(found: Lookalikes, index: int, entry: Entry, shares: dict[str, float]) -> list[Reason]:
    has_same_structure = bool(found.signals["syntax.tokens"][index] >= 0.5)
    spelt = set(tokens(entry.signature + " " + entry.identifiers))
    shared = [name for name, has in zip(found.identifiers, found.has_identifier[index], strict=True) if has]
    meaning = shares.get("vector.joint", 0) + shares.get("vector.nameless", 0)
    weighed = [
        (meaning, [Reason("meaning")]),
        (shares.get("graph.relations", 0), [Reason("graph")]),
        (shares.get("syntax.tokens", 0), [Reason("structure")] * has_same_structure),
        (shares.get("name.same", 0), [Reason("name", entry.name)]),
        (
            shares.get("graph.identifiers", 0),
            [Reason("identifier", name) for name in shared if name in spelt][:_MAX_IDENTIFIERS_NAMED],
        ),
    ]
    weighed.sort(reverse=True)
    return [reason for gain, own in weighed if gain >= min(_MIN_GAIN, weighed[0][0]) for reason in own]
