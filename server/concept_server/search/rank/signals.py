"""What the ranker knows about each candidate. A signal's name starts with its group: `keywords.bm25`.

Fitted rankers refer to signals by name. Add signals freely, but never change what an existing name means.
"""

import re

import numpy as np
from rapidfuzz import fuzz, process

from concept_model.kinds import KINDS, owner_of
from concept_model.vectors import cosines
from concept_server.search.rank.library_signals import library_signals
from concept_server.search.rank.word_signals import word_signals
from concept_server.search.retrieve.candidates import Retrieval
from concept_server.search.retrieve.humps import is_type
from concept_server.search.retrieve.keywords import FIELD_BITS, bare_name, fields_at, inverse_frequency
from concept_server.store.terms import Field
from concept_server.store.traits import UNLIKELY, Trait

Signals = dict[str, np.ndarray | float]

_QUESTION = re.compile(r"(?:how|where|what|when|which|who|why)\b", re.IGNORECASE)
_PREDICATE = re.compile(r"(?:is|are|does|do|has|have|can|should|was|did|check|whether)\b", re.IGNORECASE)
_CHANGE = re.compile(
    r"(?:\w+(?:\([^()]*\))?!?: |(?i:fix|don.?t|avoid|prevent|allow|support|use|improve)\w* |Add |Remove )"
)
_SENTENCE_END = re.compile(r"[.!?](?: |$)")
_SMALL_WORD = re.compile(r"\b(?:an?|the|to|from|when|if|into|with)\b")
_ASKS_FOR_A_TYPE = re.compile(
    r"\b(?:class|component|interface|enum|type|model|screen|dialog|panel)\b|^\S+(?: \S+)? (?:that|which|for) "
)
_ASKS_FOR_A_VALUE = re.compile(r"\b(?:constant|default|maximum|minimum|limit|how (?:many|long|much))\b")
_BEFORE_A_MESSAGE = re.compile(r'^.{0,200}(?:Exception|Error): |^"')
_LONG_CONSTRUCTOR = 15
_MANY_DECLARATIONS = 30_000
_HUMPS_OF_A_MEMBER = 0.75
_LAST_LATIN = "\u024f"
_NAME, _CONTAINER, _SUMMARY = (1 << field for field in (Field.NAME, Field.CONTAINER, Field.SUMMARY))
_CODE = _NAME | 1 << Field.SIGNATURE | 1 << Field.BODY
_PLAIN_TRAITS = [trait for trait in Trait if not trait & UNLIKELY]


def signals(found: Retrieval) -> Signals:
    groups: dict[str, Signals] = {
        "query": _query(found),
        "keywords": _keywords(found),
        "vector": _vector(found),
        "graph": _graph(found),
        "words": word_signals(found, found.words) if found.words else {},
        "blend": {"score": found.blend},
        "name": _name(found),
        "message": _message(found),
        "prior": _prior(found),
        "file": _file(found),
        "calls": _calls(found),
        "library": library_signals(found) if found.snapshot.has_libraries else {},
    }
    return {f"{group}.{name}": value for group, values in groups.items() for name, value in values.items()}


def _query(found: Retrieval) -> Signals:
    text, idf = found.text, found.keywords.idf
    unknown = np.array([not len(hits.rows) for hits in found.keywords.word_hits])
    return {
        "length": np.log1p(text.count(" ")),
        "one_token": " " not in text,
        "question": bool(_QUESTION.match(text)),
        "predicate": bool(_PREDICATE.match(text)),
        "change": bool(_CHANGE.match(text)),
        "sentences": np.log1p(len(_SENTENCE_END.findall(text))),
        "small_words": np.log1p(len(_SMALL_WORD.findall(text))),
        "asks_for_a_type": bool(_ASKS_FOR_A_TYPE.search(text)),
        "asks_for_a_value": bool(_ASKS_FOR_A_VALUE.search(text)),
        "capitals": text != text.lower(),
        "punctuation": bool(re.search(r"[:=\[\]()\d/\"]", text)),
        "unknown_words": float(idf @ unknown / idf.sum()),
        "embedded_share": found.embedded_share,
        "declarations": np.log(min(found.snapshot.size, _MANY_DECLARATIONS)) / 4,
    }


def _keywords(found: Retrieval) -> Signals:
    keywords, rows = found.keywords, found.rows
    share = keywords.idf / keywords.idf.sum()
    fields = found.word_fields
    abbreviated = np.zeros_like(fields)
    columns = fields_at([hits for _, hits in keywords.abbreviation_hits], rows).T
    for (word, _), column in zip(keywords.abbreviation_hits, columns, strict=True):
        abbreviated[:, word] |= column
    compounds = fields_at(keywords.compound_hits, rows)
    compound_share = inverse_frequency(keywords.compound_hits, found.snapshot) / keywords.idf.sum()
    name_words = found.snapshot.columns["name_words"][rows].clip(1)
    in_name = ((fields | abbreviated) & _NAME != 0).sum(axis=1)
    bm25 = keywords.bm25[rows]
    known = keywords.idf * [len(hits.rows) > 0 for hits in keywords.word_hits]
    non_latin = known * [word[0] > _LAST_LATIN for word in keywords.words] / max(known.sum(), 1e-9)
    by_field = share @ (fields[:, :, None] & FIELD_BITS != 0)
    return {
        **{f"in_{field.name.lower()}": by_field[:, field] for field in Field},
        "bm25": bm25 / keywords.idf.sum(),
        "bm25_of_best": bm25 / max(bm25.max(), 1e-9),
        "bm25_rank": _log_rank(bm25),
        "anywhere": (fields != 0) @ share,
        "non_latin": (fields != 0) @ non_latin,
        "words_anywhere": (fields != 0).mean(axis=1),
        "in_title": (fields & (_NAME | _CONTAINER) != 0) @ share,
        "in_heading": (fields & (_NAME | _CONTAINER | _SUMMARY) != 0) @ share,
        "beyond_container": (fields & (0xFF ^ _CONTAINER) != 0) @ share,
        "rarest": ((fields != 0) * keywords.idf).max(axis=1) / keywords.idf.max(),
        "first_word_in_name": fields[:, 0] & _NAME != 0,
        "last_word_in_name": fields[:, -1] & _NAME != 0,
        "name_explained": np.minimum(in_name / name_words, 1),
        "name_unexplained": np.log1p((name_words - in_name).clip(0)),
        "abbreviated_in_name": (abbreviated & ~fields & _NAME != 0) @ share,
        "abbreviated_in_code": ((abbreviated & _CODE != 0) & (fields == 0)) @ share,
        "compound_in_name": (compounds & _NAME != 0) @ compound_share,
        "compound_anywhere": (compounds != 0) @ compound_share,
    }


def _vector(found: Retrieval) -> Signals:
    closeness, embedded = found.closeness, found.embedded
    return {
        "present": embedded,
        "cosine": 5 * found.cosine * embedded,
        "closeness": closeness,
        "behind_best": (closeness.max() - closeness) * embedded,
        "rank": _log_rank(closeness) * embedded,
    }


def _graph(found: Retrieval) -> Signals:
    """How much closer its graph brings a method, beside other methods. Having no graph is neutral."""
    joint = found.snapshot.joint_vectors(found.rows)
    present = joint.any(axis=1) & found.embedded
    if not present.any():
        return {"present": 0, "gain": 0}
    gain = cosines(joint, found.vectors.vector) - found.cosine
    return {"present": present, "gain": 20 * (gain - gain[present].mean()) * present}


def _name(found: Retrieval) -> Signals:
    keywords, text = found.keywords, bare_name(found.text)
    whole = fields_at([keywords.whole_name], found.rows)[:, 0] != 0
    qualified = fields_at(keywords.qualified_names, found.rows).any(axis=1)
    names = [entry.name for entry in found.entries]
    similar = np.zeros(len(names))
    if " " not in text:
        titles = (
            names if text.isidentifier() else [f"{owner_of(e.container)}.{e.name}" for e in found.entries]
        )
        similar = process.cdist([text], titles, scorer=fuzz.ratio, processor=str.lower)[0] / 100
    exact = (whole | qualified) & (" " not in text)
    # A type goes before the fields and constructors that are named after it, and an exact name before both.
    by_humps = found.abbreviated * np.where(is_type(found.snapshot, found.rows), 1, _HUMPS_OF_A_MEMBER)
    return {
        "exact": exact,
        "humps": np.where(exact, found.abbreviated.any(), by_humps),
        "in_words": whole & (" " in text),
        "qualified": qualified,
        "mentioned": fields_at(keywords.mentioned_names, found.rows).any(axis=1),
        "same_case": np.array([name == text for name in names]),
        "similar": similar**4,
    }


def _message(found: Retrieval) -> Signals:
    pairs = fields_at(found.keywords.phrase_hits, found.rows) != 0
    rarity = inverse_frequency(found.keywords.phrase_hits, found.snapshot)
    query = _BEFORE_A_MESSAGE.sub("", found.text)
    lowered = query.lower()
    quoted = np.zeros((3, len(found.rows)))
    in_strings = (found.word_fields & 1 << Field.STRINGS).any(axis=1)
    for index in np.flatnonzero(in_strings).tolist():
        if inside := [piece for piece in found.entries[index].messages if piece.lower() in lowered]:
            opening = max(len(piece) * query.startswith(piece) for piece in inside)
            quoted[:, index] = sum(map(len, inside)), max(map(len, inside)), opening
    weight = pairs @ rarity
    return {
        "pairs": pairs.sum(axis=1) / max(pairs.shape[1], 1),
        "pairs_weight": np.log1p(weight),
        "pairs_of_best": weight / max(weight.max(), 20),
        "triples": np.log1p((pairs[:, 1:] & pairs[:, :-1]).sum(axis=1)),
        "whole_literals": np.minimum(quoted[0] / max(len(query), 1), 1),
        "longest_literal": np.log1p(quoted[1] / 8),
        "opening_literal": np.log1p(quoted[2] / 2),
    }


def _prior(found: Retrieval) -> Signals:
    columns = {name: column[found.rows] for name, column in found.snapshot.columns.items()}
    kind, traits = columns["kind"], columns["traits"]
    is_test = traits & Trait.TEST.value != 0
    has_trait = traits[:, None] & np.array(_PLAIN_TRAITS) != 0
    types = is_type(found.snapshot, found.rows)
    # A short one only repeats its class. A long one does work, and counts as a method.
    is_short_constructor = (kind == KINDS.index("constructor")) & (columns["lines"] < _LONG_CONSTRUCTOR)
    return {
        **{str(trait.name).lower(): has_trait[:, index] for index, trait in enumerate(_PLAIN_TRAITS)},
        "interface": kind == KINDS.index("interface"),
        "enum_constant": kind == KINDS.index("enumConstant"),
        "short_constructor": is_short_constructor,
        "type": types,
        "field": kind >= KINDS.index("field"),
        "unwanted": traits & found.wishes.unwanted_traits != 0,
        "wanted_test": is_test & found.wishes.asks_for_tests,
        "not_the_wanted_test": ~is_test & found.wishes.asks_for_tests,
        "type_lines": np.log(columns["lines"]) * types,
        "member_lines": np.log(columns["lines"]) * ~types,
        "name_words": np.log1p(columns["name_words"]),
        "file_size": np.log(found.snapshot.file_sizes[columns["file"]]),
    }


def _file(found: Retrieval) -> Signals:
    snapshot, rows, keywords = found.snapshot, found.rows, found.keywords
    file_of = snapshot.columns["file"]
    files = file_of[rows]
    covered = np.zeros(len(rows))
    for hits, idf in zip(keywords.word_hits, keywords.idf, strict=True):
        has_word = np.zeros(snapshot.file_count, bool)
        has_word[file_of.take(hits.rows)] = True
        covered += idf * has_word[files]
    blend = found.blend
    strength = np.exp(6 * (blend - blend.max()))
    same_file = found.calls.same_file
    parents = rows - snapshot.columns["to_parent"][rows]  # a top-level type stands for its own parent
    is_member = (parents == rows[:, None]) & (parents != rows)
    return {
        "words": covered / keywords.idf.sum(),
        "share": same_file @ strength / strength.sum(),
        "candidates": np.log(same_file.sum(axis=1)),
        "better_in_file": np.log1p((same_file & (blend > blend[:, None])).sum(axis=1)),
        "best_other": _best_among(same_file, blend),
        "best_member": _best_among(is_member, blend),
        "parent_closeness": found.vectors.at(parents)[1],
        "parent_bm25": keywords.bm25[parents] / keywords.idf.sum(),
    }


def _calls(found: Retrieval) -> Signals:
    graph, blend, lines = found.calls, found.blend, found.snapshot.columns["lines"][found.rows]
    return {
        "best_callee": _best_among(graph.calls, blend),
        "best_caller": _best_among(graph.calls.T, blend),
        "callees_found": np.log1p(graph.calls @ blend),
        "callers_found": np.log1p(blend @ graph.calls),
        "callers": np.log1p(graph.callers),
        "callees": np.log1p([len(entry.calls) for entry in found.entries]),
        "namesakes": np.log1p(graph.namesakes),
        "best_namesake": _best_among(graph.same_name, blend),
        "delegates": graph.calls_own_name,
        "shorter_overload": (graph.same_name & graph.same_file & (lines > lines[:, None])).any(axis=1),
    }


def _best_among(related: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each candidate, the best score of the others that it is related to."""
    table = related * scores
    np.fill_diagonal(table, 0)
    return table.max(axis=1)


def _log_rank(scores: np.ndarray) -> np.ndarray:
    return np.log1p(np.sort(-scores).searchsorted(-scores))
