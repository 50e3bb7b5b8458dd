import numkong
import numpy as np


def to_int8(vectors: np.ndarray) -> np.ndarray:
    """Keeps each vector's direction, which is all that a cosine needs."""
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (127 / largest)), np.int8)


def cosines(vectors: np.ndarray, query: np.ndarray) -> np.ndarray:
    """Between int8 rows and one int8 vector."""
    if not len(vectors):
        return np.empty(0, np.float32)
    distances = np.asarray(numkong.cdist(vectors, query[None], metric="angular", out_dtype="float32"))
    return 1 - np.fmin(distances[:, 0], 2)  # a row of zeros, which has no vector yet, gives NaN
