"""Plans and does the work of giving declarations their vectors."""

import threading
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from concept_model.bundle import Bundle
from concept_model.declarations import Declaration
from concept_model.embedder import Embedder
from concept_model.inputs import declaration_graph
from concept_model.languages import language_of_source
from concept_server.indexing.builder import content_key
from concept_server.store.sketch import sketch
from concept_server.store.texts import unpack
from concept_server.store.traits import UNLIKELY
from concept_server.store.views import SegmentView

_ROWS_A_JOB = 512
_embedders: dict[str, Embedder] = {}
_loading = threading.Lock()

Rows = tuple[SegmentView, np.ndarray]


def embedder_for(bundle: Bundle) -> Embedder:
    """The process's one loaded model."""
    with _loading:
        if bundle.fingerprint not in _embedders:
            _embedders.clear()
            _embedders[bundle.fingerprint] = Embedder(bundle)
        return _embedders[bundle.fingerprint]


def work_for(bundle: Bundle, view: SegmentView, rows: np.ndarray) -> Callable[[], dict[int, bytes]]:
    files = np.unique(view.segment.rows["file"][rows]).tolist()
    texts = [(view.segment.paths[file], bytes(view.segment.packed_text(file))) for file in files]
    return partial(_embed, bundle, texts, set(view.keys(rows)))


def _embed(bundle: Bundle, texts: list[tuple[str, bytes]], keys: set[int]) -> dict[int, bytes]:
    """Parses the files again, which costs little beside the model."""
    wanted = {}
    for path, packed in texts:
        for declaration in language_of_source(path).parse(unpack(packed).decode()).declarations:
            if (key := content_key(declaration)) in keys:
                wanted[key] = declaration
    return dict(zip(wanted, _records_of(list(wanted.values()), bundle), strict=True))


def _records_of(declarations: list[Declaration], bundle: Bundle) -> list[bytes]:
    graphs = list(map(declaration_graph, declarations))
    vectors = embedder_for(bundle).embed(declarations, graphs)
    return [v.tobytes() + sketch(g, d) for d, g, v in zip(declarations, graphs, vectors, strict=True)]


def likely_answers_first(views: list[SegmentView], api_only: bool) -> Iterator[Rows]:
    """Batches of rows without vectors, with tests, generated code and libraries' internals last."""
    for unlikely in (False, True):
        for view in views:
            rows = view.missing_rows(api_only)
            is_unlikely = view.segment.rows["traits"][rows] & UNLIKELY != 0
            yield from batches(view, rows[is_unlikely == unlikely])


def batches(view: SegmentView, rows: np.ndarray) -> Iterator[Rows]:
    files = view.segment.rows["file"][rows]
    start = 0
    while start < len(rows):
        # Ending with a whole file saves parsing it twice.
        last_file = files[min(start + _ROWS_A_JOB, len(rows)) - 1]
        end = min(int(files.searchsorted(last_file, side="right")), start + 8 * _ROWS_A_JOB)
        yield view, rows[start:end]
        start = end
