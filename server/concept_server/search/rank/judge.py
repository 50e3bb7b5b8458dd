"""Whether anything answers a query at all. A score cannot tell: it only compares the candidates."""

import re

import numpy as np

from concept_model.words import split_token
from concept_server.links.entry_points.requests import is_only_a_request
from concept_server.search.rank.ranker import Ranker, table
from concept_server.search.rank.scoring import Scoring
from concept_server.search.retrieve.candidates import Retrieval
from concept_server.search.retrieve.keywords import bare_name
from concept_server.store import terms

NO_GOOD_MATCH, NOTHING_IS_CALLED = "no good match", "nothing is called "
NO_ROUTE = "found no route for this request"
_LEADING, _FIRST_PAGE = 5, 10
_NAME = re.compile(r"[A-Za-z_$][\w$]{0,200}(?:(?:\.|#|::)[A-Za-z_$][\w$]{0,200}){0,20}", re.ASCII)


def evidence(signals: list[str], inputs: np.ndarray, scores: np.ndarray) -> dict[str, np.ndarray | float]:
    """What a judge reads: each signal for the first result, at its greatest among five, and on average."""
    page = inputs[np.argsort(-scores, kind="stable")[:_FIRST_PAGE]]
    summaries = {"first": page[0], "greatest": page[:_LEADING].max(axis=0), "mean": page.mean(axis=0)}
    return {
        f"{summary}.{name}": value
        for summary, values in summaries.items()
        for name, value in zip(signals, values.tolist(), strict=True)
    }


def doubt_about(found: Retrieval, scoring: Scoring, judge: Ranker | None) -> str:
    """Empty if something probably answers. Without a judge, only a name can be doubted."""
    is_named = any(
        scoring.inputs[:, scoring.signals.index(name)].any() for name in ("name.exact", "name.humps")
    )
    if is_named or found.is_linked:
        return ""
    if is_only_a_request(found.text):
        return NO_ROUTE
    if looks_like_a_name(name := bare_name(found.text)):
        return "" if _occurs(name, found) else doubt_without_results(name)
    if judge is None:
        return ""
    read = list(scoring.known)
    known = evidence(read, table(scoring.known, read, len(found.rows)), scoring.scores)
    return NO_GOOD_MATCH * bool(judge.scores_of(table(known, judge.signals, 1))[0] < 0)


def doubt_without_results(text: str) -> str:
    return NOTHING_IS_CALLED + name if looks_like_a_name(name := bare_name(text)) else NO_GOOD_MATCH


def looks_like_a_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and sum(part.isalpha() for part in split_token(text)) > 1


def _occurs(name: str, found: Retrieval) -> bool:
    """In some code that uses it, or as a part of a longer name, perhaps because it is still being typed."""
    parts = re.split(r"\.|#|::", name)[-2:]
    used = found.snapshot.counts([terms.word_term(terms.squash(part)) for part in parts])
    if len(parts) == 1:
        return bool(used[0]) or any(name.lower() in entry.name.lower() for entry in found.entries)
    owner, member = (part.lower() for part in parts)
    is_declared = found.snapshot.counts([terms.name_term(owner)])[0]
    return any(
        entry.container.lower().endswith(owner) and entry.name.lower().startswith(member)
        for entry in found.entries
    ) or bool(used.all() and not is_declared)
