"""The languages that are searched. Nothing else imports a language's folder."""

from pathlib import PurePath

from concept_model.java import JAVA
from concept_model.kotlin import KOTLIN
from concept_model.language import Language

LANGUAGES = {language.name: language for language in (JAVA, KOTLIN)}
_BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)
ANY_LANGUAGE = " or ".join(LANGUAGES)
"""For messages."""

OTHER_LANGUAGES = {
    ".scala": "Scala", ".groovy": "Groovy", ".clj": "Clojure", ".aj": "AspectJ", ".xtend": "Xtend",
    ".jsp": "JSP", ".kts": "Kotlin script", ".js": "JavaScript", ".jsx": "JavaScript", ".ts": "TypeScript",
    ".tsx": "TypeScript", ".py": "Python", ".go": "Go", ".rs": "Rust", ".c": "C", ".cpp": "C++", ".cc": "C++",
    ".cs": "C#", ".swift": "Swift", ".dart": "Dart", ".rb": "Ruby", ".php": "PHP",
}  # fmt: skip
"""By suffix. They are not read, and users are told so."""


def language_of(path: str | PurePath) -> Language | None:
    return _BY_SUFFIX.get("." + str(path).rpartition(".")[2])


def language_of_source(path: str | PurePath) -> Language:
    """For a path that is known to end in one of `SUFFIXES`."""
    return _BY_SUFFIX["." + str(path).rpartition(".")[2]]
