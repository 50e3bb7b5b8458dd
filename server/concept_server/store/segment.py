"""A segment: the declarations and keywords of some files as they were at one moment. It never changes."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, compress
from uuid import uuid4

import msgspec
import numpy as np

from concept_model.languages import language_of_source
from concept_model.source import Position
from concept_server.files.versions import FileVersion
from concept_server.store.postings import Postings
from concept_server.store.resources import Resources
from concept_server.store.row_words import ranges
from concept_server.store.terms import word_term
from concept_server.store.texts import FileText, unpack

_MAX_UNPACKED = 500

ROW = np.dtype(
    [
        ("key", "<i8"),  # the hash of the declaration's content, which its vector is stored under
        ("place", "<u4"),  # the hash of its path and position, to break ties alike in every index
        ("file", "<i4"),
        ("to_parent", "<i4"),  # how many rows back its parent is, or 0
        ("entry_bytes", "<u4"),
        ("word_count", "<u4"),
        ("lines", "<u2"),
        ("traits", "<u2"),
        ("kind", "u1"),
        ("name_words", "u1"),
    ]
)


class File(msgspec.Struct, frozen=True, array_like=True, gc=False):
    raw_path: bytes
    """Bytes, because a file's name need not be valid Unicode."""
    version: FileVersion
    skipped: str = ""
    """Why the file has no declarations in the index."""
    error_line: int | None = None
    was_unreadable: bool = False
    """Whether that reason may have passed."""
    text_bytes: int = 0

    @property
    def path(self) -> str:
        return self.raw_path.decode(errors="surrogateescape")


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What is read only for the few rows that a query brings up."""

    name: str
    container: str
    signature: str
    summary: str
    start: Position
    name_start: Position
    name_end: Position
    end: Position
    calls: list[str]
    messages: list[str]
    identifiers: str
    """Those of the body, between spaces."""
    doc_length: int


class _Named(msgspec.Struct, array_like=True, gc=False):
    """The start of an `Entry`, which is much quicker to read."""

    name: str


_decode_name = msgspec.msgpack.Decoder(_Named).decode
_decode_entry = msgspec.msgpack.Decoder(Entry).decode
_decode_files = msgspec.msgpack.Decoder(list[File]).decode


@dataclass(frozen=True, eq=False)
class Segment:
    files: list[File]
    rows: np.ndarray
    entries: np.ndarray
    """The encoded `Entry` of each row, one after another."""
    keywords: Postings
    words: np.ndarray
    """Those of each row, one after another. See `row_words`."""
    spellings: bytes
    """Words and names as spelt, between spaces, for correcting typos."""
    texts: np.ndarray
    """The packed text of each file, one after another."""
    resources: Resources
    id: str = field(default_factory=lambda: uuid4().hex)

    @cached_property
    def paths(self) -> list[str]:
        return [file.path for file in self.files]

    @cached_property
    def file_numbers(self) -> dict[str, int]:
        return {path: number for number, path in enumerate(self.paths)}

    @cached_property
    def files_by_name(self) -> dict[str, list[int]]:
        named: dict[str, list[int]] = {}
        for number, path in enumerate(self.paths):
            named.setdefault(path.rpartition("/")[2], []).append(number)
        return named

    @cached_property
    def unreadable_files(self) -> list[File]:
        return [file for file in self.files if file.was_unreadable]

    @cached_property
    def entry_ends(self) -> np.ndarray:
        return self.rows["entry_bytes"].cumsum(dtype=np.int64)

    def words_of(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With how many each row has."""
        counts = self.rows["word_count"][rows].astype(np.int64)
        return self.words[ranges(self._word_ends[rows] - counts, counts)], counts

    @cached_property
    def _word_ends(self) -> np.ndarray:
        return self.rows["word_count"].cumsum(dtype=np.int64)

    @cached_property
    def words_by_length(self) -> dict[int, list[str]]:
        by_length: dict[int, list[str]] = {}
        for word in self.spellings.decode().split():
            by_length.setdefault(len(word), []).append(word)
        return by_length

    def entry(self, row: int) -> Entry:
        ends = self.entry_ends
        return _decode_entry(self.entries.data[ends[row - 1] if row else 0 : ends[row]])

    def entries_of(self, rows: np.ndarray) -> list[Entry]:
        data, ends = self.entries.data, self.entry_ends[rows]
        spans = zip((ends - self.rows["entry_bytes"][rows]).tolist(), ends.tolist(), strict=True)
        return [_decode_entry(data[start:end]) for start, end in spans]

    def names(self, first: int, count: int) -> list[str]:
        data, ends = self.entries.data, self.entry_ends[first : first + count].tolist()
        starts = [int(self.entry_ends[first - 1]) if first else 0, *ends]
        return [_decode_name(data[start:end]).name for start, end in zip(starts, ends, strict=False)]

    def packed_text(self, file: int) -> memoryview:
        end = self._text_ends[file]
        return self.texts.data[end - self.files[file].text_bytes : end]

    def data(self, file: int) -> bytes:
        """Unlike `text`, it keeps nothing, and so suits a pass over many files."""
        return known.data if (known := self._unpacked.get(file)) else unpack(self.packed_text(file))

    def text(self, file: int) -> FileText:
        if (text := self._unpacked.get(file)) is None:
            if len(self._unpacked) >= _MAX_UNPACKED:
                self._unpacked.clear()
            language = language_of_source(self.paths[file])
            text = self._unpacked[file] = FileText(unpack(self.packed_text(file)), language)
        return text

    @cached_property
    def _text_ends(self) -> list[int]:
        return list(accumulate(file.text_bytes for file in self.files))

    @cached_property
    def _unpacked(self) -> dict[int, FileText]:
        return {}

    def write(self, target: io.BufferedIOBase) -> None:
        np.savez(
            target,
            files=np.frombuffer(msgspec.msgpack.encode(self.files), np.uint8),
            rows=self.rows,
            entries=self.entries,
            words=self.words,
            texts=self.texts,
            spellings=np.frombuffer(self.spellings, np.uint8),
            **vars(self.keywords),
            resource_rows=self.resources.rows,
            resource_entries=self.resources.entries,
            **{f"resource_{name}": array for name, array in vars(self.resources.terms).items()},
        )

    @classmethod
    def read(cls, source: io.BufferedIOBase, id: str) -> "Segment":
        """The archive's checksums catch a damaged file."""
        with np.load(source, allow_pickle=False) as arrays:
            files = _decode_files(arrays["files"].data)
            keywords, of_resources = (
                Postings(*(arrays[start + name] for name in ("terms", "starts", "postings")))
                for start in ("", "resource_")
            )
            resources = Resources(arrays["resource_rows"], arrays["resource_entries"], of_resources)
            rows, entries, words, texts = (arrays[name] for name in ("rows", "entries", "words", "texts"))
            spellings = arrays["spellings"].tobytes()
            return cls(files, rows, entries, keywords, words, spellings, texts, resources, id)

    @staticmethod
    def read_files(source: io.BufferedIOBase) -> list[File]:
        with np.load(source, allow_pickle=False) as arrays:
            return _decode_files(arrays["files"].data)


def merge(parts: list[tuple[Segment, np.ndarray]]) -> Segment:
    """One segment from several. Each comes with a mask of the files to keep."""
    files = [file for each, kept in parts for file in compress(each.files, kept.tolist())]
    rows, entries, keywords = _merged(
        [(each.rows, each.entries, each.keywords, kept) for each, kept in parts]
    )
    resources = Resources(
        *_merged([(r.rows, r.entries, r.terms, kept) for s, kept in parts if (r := s.resources)])
    )
    words = np.concatenate(
        [each.words[np.repeat(kept[each.rows["file"]], each.rows["word_count"])] for each, kept in parts]
    )
    spelt = {word for each, kept in parts for word in _spellings(each, None if kept.all() else keywords)}
    texts = b"".join(each.packed_text(file) for each, kept in parts for file in np.flatnonzero(kept).tolist())
    return Segment(
        files, rows, entries, keywords, words, b" ".join(spelt), np.frombuffer(texts, np.uint8), resources
    )


def _merged(
    tables: list[tuple[np.ndarray, np.ndarray, Postings, np.ndarray]],
) -> tuple[np.ndarray, np.ndarray, Postings]:
    """Takes rows, their entries, their postings and the files to keep, and gives the first three."""
    rows, entries, postings = [], [], []
    row_count = file_count = 0
    for own_rows, own_entries, own_postings, kept_files in tables:
        kept = kept_files[own_rows["file"]]
        rows.append(own_rows[kept])
        rows[-1]["file"] = (kept_files.cumsum() - 1 + file_count)[rows[-1]["file"]]
        entries.append(own_entries[np.repeat(kept, own_rows["entry_bytes"])])
        postings.append((own_postings, np.where(kept, kept.cumsum() - 1 + row_count, -1).astype(np.int32)))
        row_count, file_count = row_count + len(rows[-1]), file_count + int(kept_files.sum())
    return np.concatenate(rows), np.concatenate(entries), Postings.merge(postings)


def _spellings(segment: Segment, still_in: Postings | None) -> Iterable[bytes]:
    """The words of a dropped file must go with it: they may come from its string literals."""
    words = segment.spellings.split()
    if still_in is None:
        return words
    starts, ends = still_in.spans(np.frombuffer(b"".join(word_term(word.decode()) for word in words), "<u8"))
    return compress(words, (ends > starts).tolist())
