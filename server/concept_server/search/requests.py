"""What can be asked. A bad request is refused as it is made, before anything is indexed for it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from concept_server.links.relations import Relation
from concept_server.search.query import Query, QueryError, Scope, parse_query
from concept_server.search.similar.subject import Subject

MAX_RESULTS = 1000

Detail = Literal["quick", "concrete", "full"]
"""`quick` reasons come from the index alone. `concrete` ones also name graph relations, and the words behind
close meaning where nothing else is named. `full` ones name everything, and come with shares."""


@dataclass(frozen=True, kw_only=True)
class _Options:
    scope: Scope | None = None
    """Without one: the workspace, and the libraries that the user gave."""
    limit: int = 10
    detail: Detail = "quick"

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_RESULTS:
            raise QueryError(f"the number of results must be from 1 to {MAX_RESULTS}")


@dataclass(frozen=True)
class TextRequest(_Options):
    query: Query

    @classmethod
    def of(
        cls, text: str, limit: int = 10, scope: Scope | None = None, detail: Detail = "quick"
    ) -> "TextRequest":
        """A scope in the text wins."""
        query = parse_query(text)
        return cls(query, scope=query.scope or scope, limit=limit, detail=detail)

    @classmethod
    def related(
        cls, relation: Relation, name: str, words: str, limit: int, scope: Scope | None
    ) -> "TextRequest":
        query = replace(
            parse_query(words) if words.strip() else Query(), relation=(relation, name), is_question=False
        )
        return cls(query, scope=query.scope or scope, limit=limit)


@dataclass(frozen=True)
class SimilarRequest(_Options):
    subject: Subject
    file: Path
    """It holds the subject, and need not be indexed."""


Request = TextRequest | SimilarRequest
