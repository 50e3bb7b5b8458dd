"""The one API. A front imports what is named here, and `settings`, and nothing else of the server."""

from concept_server.classpath.found import by_command
from concept_server.indexing.report import Report
from concept_server.links.around.nodes import Direction, Node, Spot
from concept_server.search.explain.method_graph import MethodGraph
from concept_server.search.query import EmptyQueryError, QueryError, Scope
from concept_server.search.requests import Detail, Request, SimilarRequest, TextRequest
from concept_server.search.results import Match, Reason, ReasonKind, Result
from concept_server.search.similar.subject import NoSubjectError, Place, Subject
from concept_server.service.code import Code, may_be_indexed
from concept_server.service.location import parse_location
from concept_server.service.scopes import is_jdk
from concept_server.service.service import Answer, Service
from concept_server.service.status import (
    LibraryList,
    Omissions,
    library_list,
    omissions,
    searchable_files,
    unreadable_files,
)
from concept_server.service.waits import AS_IT_IS, BRIEFLY, FOR_ALL_VECTORS, FOR_ENOUGH_VECTORS
from concept_server.service.workspace_graph import callers_query, workspace_graph
from concept_server.store.upkeep import clear_cache

__all__ = [
    "AS_IT_IS",
    "BRIEFLY",
    "FOR_ALL_VECTORS",
    "FOR_ENOUGH_VECTORS",
    "Answer",
    "Code",
    "Detail",
    "Direction",
    "EmptyQueryError",
    "LibraryList",
    "Match",
    "MethodGraph",
    "NoSubjectError",
    "Node",
    "Omissions",
    "Place",
    "QueryError",
    "Reason",
    "ReasonKind",
    "Report",
    "Request",
    "Result",
    "Scope",
    "Service",
    "SimilarRequest",
    "Spot",
    "Subject",
    "TextRequest",
    "by_command",
    "callers_query",
    "clear_cache",
    "is_jdk",
    "library_list",
    "may_be_indexed",
    "omissions",
    "parse_location",
    "searchable_files",
    "unreadable_files",
    "workspace_graph",
]
