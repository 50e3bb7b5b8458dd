"""What a model reads of a declaration. Training and searching must build it the same way."""

from concept_model.bundle import InputForm
from concept_model.comments import first_sentence
from concept_model.declarations import Declaration
from concept_model.graph import ConceptGraph
from concept_model.kinds import CALLABLE_KINDS, owner_of
from concept_model.languages import LANGUAGES
from concept_model.words import spaced, words

# No encoder here reads further, so nothing longer is worth tokenising.
_MAX_WORDS = 256
_MAX_CODE_CHARACTERS = 8000
_MAX_SUMMARY_WORDS = 24


def declaration_text(declaration: Declaration, form: InputForm) -> str:
    if form == "code":
        return " ".join(declaration.source[:_MAX_CODE_CHARACTERS].split())
    return concept_text(declaration)


def declaration_graph(declaration: Declaration) -> ConceptGraph | None:
    if declaration.kind not in CALLABLE_KINDS:
        return None
    return LANGUAGES[declaration.language].concept_graph(declaration.source)


def concept_text(declaration: Declaration) -> str:
    """The name and class in words, the first Javadoc sentence, then each new word of the code once."""
    name, owner = words(declaration.name), words(owner_of(declaration.container))
    summary = words(first_sentence(declaration.doc or declaration.remark))
    code = dict.fromkeys(words(declaration.source[:_MAX_CODE_CHARACTERS]))
    known = LANGUAGES[declaration.language].keywords.union(name, ["override"])
    rest = [word for word in code if word not in known and len(word) > 1]
    parts = name, owner, summary[:_MAX_SUMMARY_WORDS], rest[:_MAX_WORDS]
    return spaced([word for part in parts for word in (*part, "|")][:-1])
