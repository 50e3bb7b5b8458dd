"""The languages that are searched. Nothing else imports a language's folder."""

from pathlib import PurePath

from concept_model.java import JAVA
from concept_model.language import Language

LANGUAGES = {language.name: language for language in (JAVA,)}
_BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)
ANY_LANGUAGE = " or ".join(LANGUAGES)
"""For messages."""


def language_of(path: str | PurePath) -> Language | None:
    return _BY_SUFFIX.get("." + str(path).rpartition(".")[2])


def language_of_source(path: str | PurePath) -> Language:
    """For a path that is known to end in one of `SUFFIXES`."""
    return _BY_SUFFIX["." + str(path).rpartition(".")[2]]
