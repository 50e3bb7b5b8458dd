"""Java."""

import re

from concept_model.java.concepts import concept_graph
from concept_model.java.declarations import parse_file
from concept_model.java.keywords import KEYWORDS
from concept_model.java.lexer import lex
from concept_model.java.references import REFERENCES
from concept_model.language import Language

JAVA = Language(
    name="Java",
    suffixes=(".java",),
    keywords=KEYWORDS,
    parse=parse_file,
    concept_graph=concept_graph,
    references=REFERENCES,
    lex=lex,
    method_around=lambda statements: f"class $ {{ void $() {{\n{statements}\n}} }}",
    accessor=re.compile(r"\{\s*(?:return\s+[\w.]+|[\w.]+\s*=\s*\w+)\s*;\s*(?:return this;\s*)?\}"),
    test_name=re.compile(r"(?:Tests?|TestCase|[a-z]IT)\.java$"),
    test_import=re.compile(r"\nimport\s+(?:static\s+)?(?:org\.junit|junit\.framework|org\.testng)\."),
    first_code=re.compile(r"\n(?:import|public|final|class|abstract|interface|enum|@)"),
)
