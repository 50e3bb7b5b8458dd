"""What the keyword index holds: which terms a declaration has, and in which fields."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import filterfalse, pairwise

import Stemmer
import xxhash

from concept_model.languages import LANGUAGES
from concept_model.words import split_token, tokens, words
from concept_server.store.keyword_words import single_characters, token_words


class Field(IntEnum):
    NAME = 0
    CONTAINER = 1
    SUMMARY = 2
    DOC = 3
    SIGNATURE = 4
    BODY = 5
    COMMENTS = 6
    STRINGS = 7


# For BM25F. Usual lengths are fixed, so that a declaration's weights depend on no other declaration.
FIELD_WEIGHTS = (4.0, 1.0, 2.0, 0.6, 0.7, 0.6, 1.0, 1.0)
FIELD_LENGTHS = (4.0, 4.0, 12.0, 30.0, 8.0, 60.0, 25.0, 20.0)


_NO_PART_OF_A_KEY = re.compile(r"[\W_]+")
_PLACEHOLDER = re.compile(r"[$#]\{([\w.\[\]-]++)")
_MAX_LITERAL = 200


def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and one without a cache costs nothing to make.
    return Stemmer.Stemmer("english", 0).stemWord(word)


@lru_cache(maxsize=1 << 15)
def word_term(word: str) -> bytes:
    return _term(stem(word))


def loose_form(text: str) -> str:
    """The same for `max-size`, `maxSize` and `MAX_SIZE`."""
    return _NO_PART_OF_A_KEY.sub("", text).lower()


def literal_forms(literal: str) -> list[str]:
    """A literal, and the keys that it names as `${key}` or, for a validation message, as `{key}`."""
    if "{" not in literal:
        return [literal]
    return [literal, literal.removeprefix("{").removesuffix("}"), *_PLACEHOLDER.findall(literal)]


def literal_term(text: str) -> bytes:
    return _term('"' + loose_form(text[:_MAX_LITERAL]))


@lru_cache(maxsize=1 << 12)
def annotation_term(name: str) -> bytes:
    return _term("@" + name)


@lru_cache(maxsize=1 << 12)
def annotation_terms(modifiers: frozenset[str]) -> bytes:
    return b"".join(annotation_term(each[1:]) for each in modifiers if each[0] == "@")


def is_indexed(token: str) -> bool:
    """Wherever in a declaration it stands."""
    return bool(split_token(token)) and not any(token in each.keywords for each in LANGUAGES.values())


@lru_cache(maxsize=1 << 15)
def name_term(*names: str) -> bytes:
    """For a whole name in any letter case, alone or after its class."""
    return _term("=" + ".".join(map(squash, names)))


@lru_cache(maxsize=1 << 15)
def own_terms(name: str) -> bytes:
    """For a declaration's whole name and, if that has several words, for their initials."""
    initials = "".join([hump[0] for hump in humps(name)])
    return name_term(name) + (initials_term(initials) if len(initials) > 1 else b"")


def initials_term(initials: str) -> bytes:
    return _term("^" + initials)


def humps(name: str) -> tuple[str, ...]:
    """A name's words without its numbers, which people leave out of an abbreviation."""
    return tuple(filterfalse(str.isdigit, split_token(name)))


@lru_cache(maxsize=1 << 15)
def call_term(name: str) -> bytes:
    return _term("(" + name)


@lru_cache(maxsize=1 << 15)
def use_term(name: str) -> bytes:
    """Stands once for each file of a library that uses the name."""
    return _term(":" + name)


def member_term(owner: str, name: str) -> bytes:
    return use_term(f"{owner}.{name}")


def package_term(names: list[str]) -> bytes:
    """Of its last two names, which a file's path also ends in."""
    return use_term("/".join(names[-2:]) + "/")


def phrase_terms(text_words: list[str]) -> list[bytes]:
    return [_term(f"{first} {second}") for first, second in pairwise(text_words)]


@lru_cache(maxsize=1 << 15)
def squash(name: str) -> str:
    return "".join(words(name))


@lru_cache(maxsize=1 << 17)
def token_terms(token: str) -> bytes:
    """The terms of a token's words and, if it has several, of all of them joined."""
    parts = token_words(token)
    terms = [word_term(part) for part in parts]
    if not token.isascii():
        terms += map(word_term, single_characters(token))
    if len(parts) > 1:
        terms.append(word_term("".join(split_token(token))))
    return b"".join(terms)


def code_terms(code_tokens: list[str], keywords: frozenset[str]) -> bytes:
    return b"".join(map(token_terms, filterfalse(keywords.__contains__, code_tokens)))


def prose_terms(text: str) -> bytes:
    return b"".join(map(token_terms, tokens(text)))


text_terms = lru_cache(maxsize=1 << 10)(prose_terms)
"""For names, which repeat."""


def _term(text: str) -> bytes:
    """Terms are 64-bit hashes, so segments merge without a shared dictionary."""
    return xxhash.xxh3_64_digest(text.encode(errors="replace"))


ANY_OPERATION = _term("/")
"""Every operation of an OpenAPI file has it."""
