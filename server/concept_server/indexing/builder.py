"""Reads source files into a segment."""

import msgspec
import numpy as np
import xxhash

from concept_model.comments import first_sentence
from concept_model.declarations import Declaration, ParsedFile
from concept_model.kinds import CALLABLE_KINDS, KINDS, owner_of
from concept_model.languages import LANGUAGES, language_of_source
from concept_model.source import SourceError, UnreadableError
from concept_model.words import tokens
from concept_server.indexing import usage
from concept_server.indexing.messages import fixed_parts, message_constants
from concept_server.indexing.resources import read_resource, terms_of
from concept_server.indexing.traits import (
    declaration_traits,
    file_traits,
    hidden_from_users,
    library_file_traits,
)
from concept_server.store import terms
from concept_server.store.keyword_words import keyword_words, token_words
from concept_server.store.postings import POSTING, Postings, run_starts
from concept_server.store.resources import Resource, Resources
from concept_server.store.row_words import packed_words
from concept_server.store.segment import ROW, Entry, File, Segment
from concept_server.store.sources import Origin, Source
from concept_server.store.terms import FIELD_LENGTHS, FIELD_WEIGHTS, Field
from concept_server.store.texts import pack
from concept_server.store.traits import Trait

_K1, _B = 1.5, 0.6
_MAX_SUMMARY = 160
_MAX_CONSTANTS = 16
_SLOTS = len(Field) + 1  # the last slot holds names, calls and phrases, which count in no field


def content_key(declaration: Declaration) -> int:
    """Covers everything that a model may read, so equal keys mean equal vectors."""
    d = declaration
    content = "\0".join([d.language, d.name, owner_of(d.container), d.doc, d.remark, d.source])
    return xxhash.xxh3_64_intdigest(content.encode()) - (1 << 63)


def build_segment(origin: Origin, sources: list[Source]) -> Segment:
    builder = _Builder()
    for source in sources:
        raw_path = source.path.encode(errors="surrogateescape")
        try:
            text = source.text(origin)
            if source.version.role:
                builder.add_resources(
                    File(raw_path, source.version), read_resource(source.path, source.version.role, text)
                )
                continue
            language = language_of_source(source.path)
            parsed = language.parse(text)
        except SourceError as error:
            builder.files.append(
                File(raw_path, source.version, str(error), None, isinstance(error, UnreadableError))
            )
            continue
        builder.texts.append(pack(text))
        file = File(raw_path, source.version, error_line=parsed.error_line, text_bytes=len(builder.texts[-1]))
        if origin.archive:
            builder.add_from_library(file, parsed, text)
        else:
            builder.add(
                file,
                parsed,
                [file_traits(origin.folder, source.path, text, language)] * len(parsed.declarations),
            )
    return builder.finish()


class _Builder:
    def __init__(self) -> None:
        self.files: list[File] = []
        self.texts: list[bytes] = []
        self._rows: list[tuple[int, ...]] = []
        self._entries: list[bytes] = []
        self._terms: list[bytes] = []
        self._resources: list[tuple[int, Resource, bytes]] = []
        self._names: set[str] = set()
        self._prose: set[str] = set()

    def add_resources(self, file: File, resources: list[Resource]) -> None:
        self._resources += [(len(self.files), resource, terms_of(resource)) for resource in resources]
        self.files.append(file)

    def add_from_library(self, file: File, parsed: ParsedFile, text: str) -> None:
        traits = library_file_traits(file.path, parsed.package, file.version.internal)
        self.add(
            file, parsed, [traits | Trait.INTERNAL * each for each in hidden_from_users(parsed.declarations)]
        )
        if parsed.declarations:
            self._terms[-1] += usage.used_by(text, parsed)

    def add(self, file: File, parsed: ParsedFile, traits: list[int]) -> None:
        package = parsed.package.rpartition(".")[2]
        constants = message_constants(parsed.declarations)
        for index, declaration in enumerate(parsed.declarations):
            parent = parsed.declarations[declaration.parent] if declaration.parent >= 0 else None
            self._entries.append(msgspec.msgpack.encode(self._index(declaration, package, constants)))
            self._rows.append(
                (
                    content_key(declaration),
                    xxhash.xxh32_intdigest(file.raw_path, seed=index),
                    len(self.files),
                    index - declaration.parent if parent else 0,
                    len(self._entries[-1]),
                    0,  # its words are counted with all others, in the end
                    min(declaration.end.line - declaration.start.line + 1, 0xFFFF),
                    traits[index] | declaration_traits(declaration, parent),
                    KINDS.index(declaration.kind),
                    min(len(token_words(declaration.name)), 0xFF),
                )
            )
        self.files.append(file)

    def _index(self, d: Declaration, package: str, constants: dict[str, list[str]]) -> Entry:
        """Adds the declaration's terms, slot by slot."""
        body, strings, keywords = tokens(d.body), d.strings, LANGUAGES[d.language].keywords
        if constants and d.kind in CALLABLE_KINDS:  # people look for where a message is used
            used = sorted(constants.keys() & body)[:_MAX_CONSTANTS]
            strings = strings + [text for name in used for text in constants[name]]
        messages = fixed_parts(strings) if strings else []
        summary = first_sentence(d.doc)[:_MAX_SUMMARY] if d.doc else ""
        header = d.signature.replace(d.name, "", 1)
        if d.kind == "field":  # its value is its body
            header = header.partition("=")[0]
        annotations = " ".join(d.modifiers).replace("@Override", "")
        others = [terms.own_terms(d.name), terms.name_term(owner_of(d.container) or package, d.name)]
        others += map(terms.call_term, d.calls)
        others.append(terms.annotation_terms(d.modifiers))
        others += [terms.literal_term(form) for text in d.strings for form in terms.literal_forms(text)]
        for message in messages:
            others += terms.phrase_terms(keyword_words(message))
        self._terms += (
            terms.text_terms(d.name),
            terms.text_terms(d.container + " " + package),
            self._prose_terms(summary),
            self._prose_terms(d.doc.removeprefix(summary)),
            terms.code_terms(tokens(header + " " + annotations), keywords),
            terms.code_terms(body, keywords),
            self._prose_terms(" ".join([d.remark, *d.comments])),
            self._prose_terms(" ".join(strings)),
            b"".join(others),
        )
        self._names.add(d.name)
        where, identifiers = (d.start, d.name_start, d.name_end, d.end), " ".join(dict.fromkeys(body))
        return Entry(
            d.name, d.container, d.signature, summary, *where, d.calls, messages, identifiers, len(d.doc)
        )

    def _prose_terms(self, text: str) -> bytes:
        if not text:
            return b""
        self._prose.update(found := tokens(text))
        return b"".join(map(terms.token_terms, found))

    def finish(self) -> Segment:
        spellings = {word for token in self._names | self._prose for word in token_words(token)}
        spellings.update(map(terms.squash, self._names))
        rows = np.array(self._rows, ROW)
        keywords, words, rows["word_count"] = _invert(self._terms)
        return Segment(
            self.files,
            rows,
            np.frombuffer(b"".join(self._entries), np.uint8),
            keywords,
            words,
            " ".join(word for word in spellings if 3 < len(word) < 80).encode(),
            np.frombuffer(b"".join(self.texts), np.uint8),
            Resources.of(self._resources),
        )


def _invert(slots: list[bytes]) -> tuple[Postings, np.ndarray, np.ndarray]:
    """From the packed terms of each row's slots to one weighted posting for each term and row.

    Also gives the words of all rows in their first order, and how many each row has.
    """
    lengths = np.fromiter(map(len, slots), np.int64, len(slots)).reshape(-1, _SLOTS) // 8
    slot_weights = np.zeros(lengths.shape, np.float32)
    slot_weights[:, :-1] = FIELD_WEIGHTS / (1 - _B + _B * lengths[:, :-1] / FIELD_LENGTHS)
    all_terms = np.frombuffer(b"".join(slots), "<u8")
    order = all_terms.argsort(kind="stable")
    all_terms = all_terms[order]
    slot = np.repeat(np.arange(lengths.size, dtype=np.int32), lengths.ravel())[order]
    rows, fields = np.divmod(slot, _SLOTS)
    starts = run_starts(all_terms, rows)
    frequency = np.add.reduceat(slot_weights.ravel()[slot], starts)
    postings = np.empty(len(starts), POSTING)
    postings["row"] = rows[starts]
    postings["weight"] = np.ceil(255 * frequency / (frequency + _K1))
    postings["fields"] = np.bitwise_or.reduceat((1 << fields).astype(np.uint8), starts)
    words = np.zeros(len(order), np.uint32)
    words[order[starts]] = packed = packed_words(all_terms[starts], postings["fields"])
    counts = np.bincount(postings["row"][packed != 0], minlength=len(lengths))
    return Postings.of(all_terms[starts], postings), words[words != 0], counts
