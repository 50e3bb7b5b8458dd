"""All that the rest of Concept Search knows about a programming language."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from concept_model.declarations import ParsedFile
from concept_model.graph import ConceptGraph
from concept_model.lexed import Lexed
from concept_model.references import References


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    """As users read it. The filter `lang:` takes it in any letter case."""
    suffixes: tuple[str, ...]
    keywords: frozenset[str]
    """Words that say nothing about what code does. They are neither indexed nor shown to the model."""
    parse: Callable[[str], ParsedFile]
    """Takes a file's text, with `\\n` for its line ends. Broken code is ordinary input."""
    concept_graph: Callable[[str], ConceptGraph | None]
    """Takes the `source` of a method or constructor."""
    references: References
    lex: Callable[[bytes], Lexed]
    method_around: Callable[[str], str]
    """Makes some statements a file whose first method has them as its body."""
    accessor: re.Pattern[str]
    """Matches the whole `body` of a method that only reads or writes a field."""
    test_name: re.Pattern[str]
    """Is found in the path of a file that is named like a test."""
    test_import: re.Pattern[str]
    """Is found in the text of a file that imports a test framework."""
    first_code: re.Pattern[str]
    """Is found where a file's header comment has ended, at the line end before its imports or code."""
