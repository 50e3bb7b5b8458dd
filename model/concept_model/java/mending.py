"""What mending half-typed code needs to know about Java."""

import re

from concept_model.java.lexer import lex
from concept_model.java.syntax import parse
from concept_model.mending import Grammar, mend

__all__ = ["GRAMMAR", "mend"]

GRAMMAR = Grammar(lex, parse, finished_line=re.compile(rb"@[\w.]+(?:\(.*\))?|.*[;}]"))
