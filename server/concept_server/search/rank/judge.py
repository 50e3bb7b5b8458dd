"""Whether anything answers a query at all. A score cannot tell: it only compares the candidates."""

import re

import numpy as np

from concept_model.words import split_token
from concept_server.search.rank.ranker import Ranker, table
from concept_server.search.rank.scoring import Scoring
from concept_server.search.retrieve.candidates import Retrieval
from concept_server.search.retrieve.keywords import bare_name
from concept_server.store import terms

NO_GOOD_MATCH = "no good match"
_LEADING = 5
_OF_THE_QUERY = (
    "query.length",
    "query.one_token",
    "query.unknown_words",
    "query.embedded_share",
    "query.declarations",
    "query.punctuation",
)
_OF_RESULTS = (
    "vector.present", "vector.cosine", "vector.closeness",
    "words.cosine", "words.in_heading", "words.in_a_block", "words.name_explained",
    "keywords.bm25", "keywords.anywhere", "keywords.rarest", "file.words", "file.share",
    "message.whole_literals", "message.pairs", "name.in_words", "name.mentioned", "prior.unwanted",
)  # fmt: skip
_NAME = re.compile(r"[A-Za-z_$][\w$]{0,200}(?:(?:\.|#|::)[A-Za-z_$][\w$]{0,200}){0,20}", re.ASCII)


def evidence(signals: list[str], inputs: np.ndarray, scores: np.ndarray) -> dict[str, np.ndarray | float]:
    """What a judge reads: the signals of the first result, and the greatest among the first few."""
    leading = inputs[np.argsort(-scores, kind="stable")[:_LEADING]]
    first, greatest = (
        dict(zip(signals, each.tolist(), strict=True)) for each in (leading[0], leading.max(0))
    )
    return {
        **{name: first[name] for name in _OF_THE_QUERY},
        **{f"first.{name}": first[name] for name in _OF_RESULTS if name in first},
        **{f"leading.{name}": greatest[name] for name in _OF_RESULTS if name in first},
        "first.belief": float(1 / np.exp(scores - scores.max()).sum()),
    }


def doubt_about(found: Retrieval, scoring: Scoring, judge: Ranker | None) -> str:
    """Empty if something probably answers. Without a judge, only a name can be doubted."""
    is_named = any(
        scoring.inputs[:, scoring.signals.index(name)].any() for name in ("name.exact", "name.humps")
    )
    if is_named or found.is_linked:
        return ""
    if looks_like_a_name(name := bare_name(found.text)):
        return "" if _occurs(name, found) else doubt_without_results(name)
    if judge is None:
        return ""
    read = [name for name in (*_OF_THE_QUERY, *_OF_RESULTS) if name in scoring.known]
    known = evidence(read, table(scoring.known, read, len(found.rows)), scoring.scores)
    return NO_GOOD_MATCH * bool(judge.scores_of(table(known, judge.signals, 1))[0] < 0)


def doubt_without_results(text: str) -> str:
    return f"nothing is called {name}" if looks_like_a_name(name := bare_name(text)) else NO_GOOD_MATCH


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
