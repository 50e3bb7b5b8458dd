"""A source file that a user points at. It need not be indexed."""

from dataclasses import dataclass
from pathlib import Path

from concept_model.language import Language
from concept_model.languages import LANGUAGES, OTHER_LANGUAGES, language_of
from concept_model.source import SourceError, editor_source
from concept_server.files.encodings import read_file
from concept_server.files.resources import role_of
from concept_server.search.explain.method_graph import MethodGraph, graph_at
from concept_server.search.similar.subject import Place, Subject, subject_at, subject_on_lines


@dataclass(frozen=True)
class Code:
    file: Path
    text: str
    language: Language

    @classmethod
    def read(cls, file: Path) -> "Code":
        return cls(file.resolve(), read_file(file), _language(file))

    @classmethod
    def in_editor(cls, file: Path, text: str, language_id: str = "") -> "Code":
        """A document without a file is known only by the editor's name for its language."""
        return cls(file.resolve(), editor_source(text), _language(file, language_id))

    def graph_at(self, line: int) -> MethodGraph | None:
        return graph_at(self.text, self.language, line)

    def subject_at(self, start: Place, end: Place) -> Subject:
        return subject_at(self.text, self.language, start, end)

    def subject_on_lines(self, first: int, last: int | None) -> Subject:
        return subject_on_lines(self.text, self.language, first, last)


def may_be_indexed(file: Path) -> bool:
    return bool(language_of(file) or role_of(file.as_posix()))


def _language(file: Path, language_id: str = "") -> Language:
    named = (each for name, each in LANGUAGES.items() if name.lower() == language_id and not file.suffix)
    if language := language_of(file) or next(named, None):
        return language
    known = " and ".join(f"{each.name} ({', '.join(each.suffixes)})" for each in LANGUAGES.values())
    other = OTHER_LANGUAGES.get(file.suffix, "this kind of file")
    raise SourceError(f"Concept Search does not read {other}; it reads {known}")
