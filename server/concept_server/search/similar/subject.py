"""The code that a user points at: a method, or a selection."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate

from concept_model.declarations import Declaration
from concept_model.errors import UserError
from concept_model.kinds import CALLABLE_KINDS
from concept_model.language import Language
from concept_model.source import Position
from concept_model.words import tokens

Place = tuple[int, int]
"""A line and a column in characters, both from 0."""


class NoSubjectError(UserError):
    def __init__(self, line: int) -> None:
        super().__init__(f"line {line} is not in a method or constructor")


@dataclass(frozen=True)
class Subject:
    title: str
    code: Declaration
    start: Place
    end: Place

    def overlaps(self, start: Position, end: Position) -> bool:
        return _place(start) < self.end and self.start < _place(end)


def method_at(text: str, language: Language, line: int) -> Declaration | None:
    """The method or constructor that is named on a 0-based line, or else the innermost that covers it."""
    return _on_line(_methods(text, language), line)


def subject_at(text: str, language: Language, start: Place, end: Place) -> Subject:
    """One word, or a selection that begins before a method's name and takes it in, stands for its method."""
    methods, selected = _methods(text, language), _between(text, start, end)
    named = [method for method in methods if start <= _place(method.name_start) < end]
    in_a_body = any(_place(method.name_start) < start < _place(method.end) for method in methods)
    if len(tokens(selected)) > 1 and (in_a_body or not named):
        wrapped = _methods(language.method_around(_with_paired_braces(selected, language)), language)
        if wrapped and len(tokens(wrapped[0].body)) > 1:  # not only comments
            return Subject("the selection", replace(wrapped[0], name="", container=""), start, end)
    if method := named[0] if named else _on_line(methods, start[0]):
        return Subject(method.name, method, _place(method.start), _place(method.end))
    raise NoSubjectError(start[0] + 1)


def subject_on_lines(text: str, language: Language, first: int, last: int | None) -> Subject:
    """Lines count from 1. One line alone stands for its method."""
    if first < 1:
        raise NoSubjectError(first)
    if last is not None and last < first:
        raise UserError(f"the lines {first}-{last} run backwards")
    return subject_at(text, language, (first - 1, 0), (first - 1, 0) if last is None else (last, 0))


def _methods(text: str, language: Language) -> list[Declaration]:
    return [d for d in language.parse(text).declarations if d.kind in CALLABLE_KINDS]


def _on_line(methods: list[Declaration], line: int) -> Declaration | None:
    covering = [method for method in methods if method.start.line <= line <= method.end.line]
    named_here = [method for method in covering if method.name_start.line == line]
    return named_here[0] if named_here else covering[-1] if covering else None


def _between(text: str, start: Place, end: Place) -> str:
    lines = text.split("\n")
    first, last = (
        sum(len(before) + 1 for before in lines[:line]) + min(column, len("".join(lines[line : line + 1])))
        for line, column in (start, end)
    )
    return text[first:last]


def _with_paired_braces(code: str, language: Language) -> str:
    """A selection may begin or end inside a block, or be an expression."""
    braces = re.findall(rb"[{}]", language.lex(code.encode(errors="replace")).bare)
    depths = list(accumulate((1 if brace == b"{" else -1 for brace in braces), initial=0))
    return "{" * -min(depths) + code + "\n;" + "}" * (depths[-1] - min(depths))


def _place(position: Position) -> Place:
    return position.line, position.utf32
