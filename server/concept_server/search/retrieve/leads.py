"""What a query reaches through the workspace graph, and not by its words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from concept_server.links import relations
from concept_server.links.calls.edges import Calls
from concept_server.links.entry_points.follow import exact_links, links_from
from concept_server.links.link import Link, strongest
from concept_server.links.rows import kind_of, rows_with
from concept_server.search.query import Query
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import Field
from concept_server.store.traits import Trait

_MAX_DOCUMENTED, _MAX_HEIRS, _MAX_NAMESAKES = 4, 3, 30
_NO_HEIR = int(Trait.TEST | Trait.LOCAL)


@dataclass(frozen=True)
class Leads:
    links: list[Link] = field(default_factory=list)
    are_all: bool = False
    """Whether nothing else may be an answer."""
    note: str = ""
    missing_name: str = ""
    """What a relation was to start from, if nothing is called that."""


def leads_of(query: Query, snapshot: Snapshot, at_least: int) -> Leads:
    known = snapshot.whole
    if query.relation:
        relation, name = query.relation
        if targets := relations.named(known, name):
            links = strongest(relations.related(known, relation, targets))
            if len(targets) == relations.MAX_NAMESAKES:
                return Leads(
                    links, True, f"followed only {len(targets)} declarations called {name}; add its class"
                )
            return Leads(links, True, "" if links else f"found no {relation} of {name}")
        if not query.is_question:
            return Leads([], True, f"no declaration is called {name}", name)
    if query.exact:
        links = exact_links(known, query.exact, at_least)
        return Leads(
            links, True, "" if links else "no code holds exactly this text; try it without the quotes"
        )
    return Leads(links_from(known, query.whole_text))


def heirs_of(
    snapshot: Snapshot, rows: np.ndarray, word_fields: np.ndarray, idf: np.ndarray
) -> dict[int, int]:
    """Undocumented overrides, each with the one of `rows` whose documentation answers the query for it."""
    traits = snapshot.columns["traits"]
    in_doc = (word_fields & (1 << Field.SUMMARY | 1 << Field.DOC) != 0) & (word_fields & 1 << Field.NAME == 0)
    is_open = traits[rows] & (Trait.STATIC | Trait.PRIVATE | Trait.FINAL).value == 0
    heirs: dict[int, int] = {}
    for row in rows[is_open & (in_doc @ idf >= 0.4 * idf.sum())][:_MAX_DOCUMENTED].tolist():
        if kind_of(snapshot, row) == "method":
            heirs |= dict.fromkeys(islice(_undocumented_overrides(snapshot, row), _MAX_HEIRS), row)
    return heirs


def _undocumented_overrides(snapshot: Snapshot, row: int) -> Iterator[int]:
    """Looks upwards from its few namesakes, since its type may have thousands of subtypes."""
    name, calls = snapshot.entry(row).name, Calls.of(snapshot.whole)
    if snapshot.counts([term := terms.name_term(name)])[0] > _MAX_NAMESAKES:
        return
    for each in rows_with(snapshot, term):
        entry, may_inherit = snapshot.entry(each), not snapshot.columns["traits"][each] & _NO_HEIR
        if may_inherit and entry.name == name and not entry.summary and row in calls.overridden(each):
            yield each
