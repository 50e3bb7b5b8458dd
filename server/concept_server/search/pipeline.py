"""The stages of a search, in order: follow links, retrieve, rank, explain."""

from dataclasses import dataclass, replace

import numpy as np

from concept_model.declarations import Declaration
from concept_model.embedder import Embedder
from concept_model.words import words
from concept_server.links.entry_points.routes.handlers import route_of
from concept_server.links.link import NEXT, Link
from concept_server.search.explain.ablation import spell_out_results, spelt_out
from concept_server.search.explain.matches import best_line
from concept_server.search.explain.reasons import reasons_of_best, reasons_of_runners_up
from concept_server.search.rank.judge import (
    NO_GOOD_MATCH,
    NOTHING_IS_CALLED,
    doubt_about,
    doubt_without_results,
)
from concept_server.search.rank.ranker import Rankers
from concept_server.search.rank.scoring import Scoring
from concept_server.search.requests import Request, SimilarRequest, TextRequest
from concept_server.search.results import Match, Reason, Result, describe
from concept_server.search.retrieve.candidates import Retrieval, read_query, retrieve
from concept_server.search.retrieve.filters import apply_filters
from concept_server.search.retrieve.leads import Leads, leads_of
from concept_server.search.similar.lookalikes import find_lookalikes, most_alike
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import UNLIKELY

_WORTH_THE_ENCODER = 24
_RESULTS_SPELT_OUT = {"quick": 0, "concrete": 3, "full": 20}


@dataclass(frozen=True)
class Model:
    embedder: Embedder
    rankers: Rankers

    def has_cheap_vectors_for(self, request: Request) -> bool:
        """If so, only the best candidates need the encoder's."""
        return isinstance(request, TextRequest) and self.rankers.word_table is not None


@dataclass(frozen=True)
class Findings:
    snapshot: Snapshot
    results: list[Result]
    rows_to_embed: np.ndarray
    """The candidates that lack their vectors. With those, the answer would be about as good as it gets."""
    has_every_vector: bool
    note: str = ""
    doubt: str = ""
    """Why the results are probably not what was asked for."""


def search(request: Request, snapshot: Snapshot, model: Model) -> Findings:
    if isinstance(request, SimilarRequest):
        return _similar(request, snapshot, model)
    leads = leads_of(request.query, snapshot, request.limit)
    if leads.are_all and not (leads.links and words(request.query.text) and not request.query.is_question):
        return _listed(request, leads, snapshot)
    encoder, min_cosine = model.embedder.encoder, model.rankers.main.min_cosine
    found = retrieve(
        request.query, snapshot, encoder, model.rankers.word_table, min_cosine, request.limit, leads
    )
    is_embedded = found.embedded_share == 1
    if not len(found.rows):
        return Findings(snapshot, [], found.rows, is_embedded, found.note, doubt_without_results(found.text))
    scoring = Scoring(found, model.rankers)
    telling = np.sort(scoring.best(_worth_the_encoder(found))[0])
    waiting = found.rows[telling[~found.embedded[telling]]]
    doubt = "" if leads.are_all else doubt_about(found, scoring, model.rankers.main.judge)
    if doubt == NO_GOOD_MATCH and found.links:  # a weak link is then the best that there is
        links = {index: link._replace(lead=link.lead + NEXT) for index, link in found.links.items()}
        scoring = Scoring(found := replace(found, links=links), model.rankers)
    results = _explained(found, scoring, request, model)
    note = found.note
    if leads.are_all and request.query.relation:
        note = _joined(leads.note, note, _showing(results, int(found.wishes.allowed.sum())))
    return Findings(snapshot, results, waiting, is_embedded, note, doubt)


def _worth_the_encoder(found: Retrieval) -> int:
    """How many of the best candidates need their vectors. A name or pasted text gains nothing from them."""
    if not found.words:  # the order then says too little about which ones matter
        return len(found.rows)
    return 0 if found.is_linked or " " not in found.text else _WORTH_THE_ENCODER


def spell_out(
    reasons: list[Reason], method: Declaration, request: TextRequest, snapshot: Snapshot, model: Model
) -> list[Reason]:
    if not words(request.query.text):
        return reasons
    vector = read_query(request.query, snapshot, model.embedder.encoder).vector
    return spelt_out(reasons, method, vector, model.embedder, words=True)


def _explained(found: Retrieval, scoring: Scoring, request: TextRequest, model: Model) -> list[Result]:
    chosen, beliefs = scoring.best(request.limit)
    results = describe(found.snapshot, found.rows[chosen], beliefs)
    related = {index: found.words.related(index) if found.words else [] for index in chosen.tolist()}
    reasons = reasons_of_best(found, scoring, chosen, related)
    if request.detail == "full":
        for result, shares in zip(results, scoring.shares(chosen), strict=True):
            result.shares = shares
    if len(found.runners_up):
        results += describe(found.snapshot, found.runners_up, np.zeros(len(found.runners_up)))
        reasons += reasons_of_runners_up(found)
    for result, own in zip(results, reasons, strict=True):
        result.reasons = own
    for index, result in zip(chosen.tolist(), results, strict=False):
        _place(result, found.snapshot, found.rows[index], found.links.get(index))
        if not (result.match or index in found.links):
            result.match = best_line(result, found.keywords, found.word_fields[index], related[index])
    first = results[: _RESULTS_SPELT_OUT[request.detail]]
    spell_out_results(first, found.vectors.vector, model.embedder, all_words=request.detail == "full")
    return results


def _listed(request: TextRequest, leads: Leads, snapshot: Snapshot) -> Findings:
    """With no words to rank by: main code first, and then as the links came."""
    query, allowed = apply_filters(request.query, snapshot)
    traits = snapshot.columns["traits"]
    links = sorted(
        (link for link in leads.links if allowed[link.row]), key=lambda link: traits[link.row] & UNLIKELY
    )
    rows = np.array([link.row for link in links[: request.limit]], np.int64)
    results = describe(snapshot, rows, np.full(len(rows), 1 / max(len(links), 1)))
    for result, link in zip(results, links, strict=False):
        result.reasons = [Reason(link.kind, link.text)]
        _place(result, snapshot, link.row, link)
    note = _joined(leads.note, query.note, _showing(results, len(links)))
    doubt = NOTHING_IS_CALLED + leads.missing_name if leads.missing_name else NO_GOOD_MATCH
    return Findings(snapshot, results, rows[:0], True, note, "" if results else doubt)


def _showing(results: list[Result], total: int) -> str:
    return f"showing {len(results)} of {total:,}" if total > len(results) else ""


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))


def _place(result: Result, snapshot: Snapshot, row: int, link: Link | None) -> None:
    if link and link.offset is not None:
        result.match = Match.at(result.text, link.offset)
    if result.kind == "method":
        result.route = link.text if link and link.kind == "route" else route_of(snapshot.whole, int(row))


def _similar(request: SimilarRequest, snapshot: Snapshot, model: Model) -> Findings:
    in_file = snapshot.rows_in(request.file)
    own = np.array([request.subject.overlaps(e.start, e.end) for e in snapshot.entries(in_file)], bool)
    found = find_lookalikes(request.subject.code, in_file[own], snapshot, model.embedder, request.limit)
    results = most_alike(found, request.limit, with_shares=request.detail == "full")
    doubt = "" if results else NO_GOOD_MATCH
    return Findings(snapshot, results, found.rows[~found.embedded], found.embedded_share == 1, doubt=doubt)
