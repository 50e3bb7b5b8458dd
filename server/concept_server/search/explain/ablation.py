"""Which words and graph relations bring a declaration closer to a query, found by taking each away.

This runs the model many times, so it is too slow for every keystroke.
"""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from concept_model.declarations import Declaration
from concept_model.embedder import Embedder
from concept_model.graph import ConceptGraph, Edge
from concept_model.graph_inputs import PlainGraph
from concept_model.inputs import declaration_graph, declaration_text
from concept_model.source import Position
from concept_model.words import tokens
from concept_server.search.explain.reasons import spelt_in
from concept_server.search.results import Reason, Result
from concept_server.search.retrieve.keywords import STOP_WORDS
from concept_server.store.texts import FileText

_MAX_RELATIONS, _MAX_WORDS = 2, 3
_MAX_WORDS_READ, _MAX_WORDS_TRIED = 48, 5


def spell_out_results(results: list[Result], query: np.ndarray, embedder: Embedder, all_words: bool) -> None:
    """Without `all_words`, the words behind a meaning are named only where nothing else is."""

    @cache
    def declarations(text: FileText) -> dict[Position, Declaration]:
        return {each.name_start: each for each in text.language.parse(text.data.decode()).declarations}

    for result in results:
        words = all_words or not any(reason.text for reason in result.reasons)
        wanted = words or Reason("graph") in result.reasons
        if wanted and (code := declarations(result.text).get(result.name_start)):
            result.reasons = spelt_out(result.reasons, code, query, embedder, words)


def spelt_out(
    reasons: list[Reason], code: Declaration, query: np.ndarray, embedder: Embedder, words: bool
) -> list[Reason]:
    """Names the relations behind the reason `graph` and, with `words`, the words behind `meaning`."""
    finders = {Reason("graph"): relations_behind} | ({Reason("meaning"): words_behind} if words else {})
    found = {reason: find(code, query, embedder) for reason, find in finders.items() if reason in reasons}
    return [each for reason in reasons for each in found.get(reason) or [reason]]


def words_behind(code: Declaration, query: np.ndarray, embedder: Embedder) -> list[Reason]:
    """Of the words that are closest to the query by themselves, those that the whole text would miss."""
    encoder = embedder.encoder
    text = declaration_text(code, encoder.settings.input_form)
    if not (
        words := [word for word in dict.fromkeys(tokens(text)) if word.isalpha() and word not in STOP_WORDS][
            :_MAX_WORDS_READ
        ]
    ):
        return []
    alone = _closeness(encoder.encode([" " + word for word in words]), query)
    tried = [words[index] for index in _greatest(alone - np.median(alone), _MAX_WORDS_TRIED)]
    without = _closeness(
        encoder.encode([text, *(re.sub(rf" ?\b{word}\b", "", text) for word in tried)]), query
    )
    written = " ".join([code.name, code.source, code.doc, code.remark, code.container])
    missed = [word for word, closeness in zip(tried, without[1:], strict=True) if closeness < without[0]]
    spelt = dict.fromkeys(spelt_in(written, word.lower()) or word for word in missed)
    return [Reason("meaning", each) for each in spelt][:_MAX_WORDS]


def relations_behind(method: Declaration, query: np.ndarray, embedder: Embedder) -> list[Reason]:
    """For each of the nodes that help most, its most helpful edge."""
    network, settings, graph = (
        embedder.graph_network,
        embedder.encoder.manifest.graph,
        declaration_graph(method),
    )
    if not (network and settings and graph):
        return []
    text = embedder.encoder.encode([declaration_text(method, embedder.encoder.settings.input_form)])
    graph = _only(graph, list(range(min(len(graph.nodes), settings.max_nodes))))

    def losses(variants: list[ConceptGraph]) -> np.ndarray:
        plain = [PlainGraph.of(each, settings.max_nodes) for each in (graph, *variants)]
        closeness = _closeness(network.encode(plain, text.repeat(len(plain), axis=0)), query)
        return closeness[0] - closeness[1:]

    nodes = range(len(graph.nodes))
    by_node = losses([_only(graph, [other for other in nodes if other != node]) for node in nodes[1:]])
    reasons = []
    for node in (nodes[1 + index] for index in _greatest(by_node, _MAX_RELATIONS)):
        edges = [edge for edge in graph.edges if node in (edge.source, edge.target)]
        if edges := [
            edge for edge in edges if graph.nodes[edge.source].name != graph.nodes[edge.target].name
        ]:
            by_edge = losses([replace(graph, edges=[e for e in graph.edges if e != edge]) for edge in edges])
            reasons.append(relation_reason(graph, edges[by_edge.argmax()]))
    return list(dict.fromkeys(reasons))


def relation_reason(graph: ConceptGraph, edge: Edge) -> Reason:
    return Reason(
        "relation", f"{graph.nodes[edge.source].name} {edge.relation} {graph.nodes[edge.target].name}"
    )


def _closeness(vectors: np.ndarray, query: np.ndarray) -> np.ndarray:
    return vectors @ query.astype(np.float32) / np.linalg.norm(vectors, axis=1)


def _greatest(values: np.ndarray, count: int) -> list[int]:
    """Without those that are slight beside the greatest."""
    return np.argsort(-values)[: min(count, np.count_nonzero(values > values.max(initial=0) / 3))].tolist()


def _only(graph: ConceptGraph, nodes: list[int]) -> ConceptGraph:
    number = {node: index for index, node in enumerate(nodes)}
    edges = [
        Edge(number[s], relation, number[t]) for s, relation, t in graph.edges if s in number and t in number
    ]
    return ConceptGraph([graph.nodes[node] for node in nodes], edges)
