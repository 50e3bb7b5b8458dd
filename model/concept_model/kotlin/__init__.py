"""Kotlin."""

import re

from concept_model.kotlin.concepts import concept_graph
from concept_model.kotlin.declarations import parse_file
from concept_model.kotlin.keywords import KEYWORDS
from concept_model.kotlin.lexer import lex
from concept_model.kotlin.references import REFERENCES
from concept_model.language import Language

KOTLIN = Language(
    name="Kotlin",
    suffixes=(".kt",),
    keywords=KEYWORDS,
    parse=parse_file,
    concept_graph=concept_graph,
    references=REFERENCES,
    lex=lex,
    method_around=lambda statements: f"fun _() {{\n{statements}\n}}",
    accessor=re.compile(
        r"=\s*[\w.]+|\{\s*(?:return\s+[\w.]+|[\w.]+\s*=\s*\w+)[\s;]*(?:return this[\s;]*)?\}"
    ),
    # Not `Spec`, which also ends names such as `KeySpec`. Kotest and Spek are known by their imports.
    test_name=re.compile(r"(?:Tests?|TestCase|[a-z]IT)\.kt$"),
    test_import=re.compile(
        r"\nimport\s+(?:org\.junit|junit\.framework|org\.testng|kotlin\.test|io\.kotest|io\.kotlintest"
        r"|org\.spekframework|org\.jetbrains\.spek)\."
    ),
    first_code=re.compile(
        r"\n(?:import|public|internal|private|open|abstract|sealed|data|enum|class|interface|object|fun|va[lr]"
        r"|const|typealias)\b|\n@(?!file:)"
    ),
)
