"""Which candidates call each other. By name, which is quick and ranks as well as resolved calls do."""

from dataclasses import dataclass

import numpy as np

from concept_server.store import terms
from concept_server.store.segment import Entry
from concept_server.store.snapshot import Snapshot

_MAX_NAMESAKES = 4


@dataclass(frozen=True)
class CallGraph:
    calls: np.ndarray
    """For each candidate, whether it calls each other one."""
    same_name: np.ndarray
    same_file: np.ndarray
    calls_own_name: np.ndarray
    callers: np.ndarray
    """How many declarations of the whole index call each candidate's name."""
    namesakes: np.ndarray

    @classmethod
    def of(cls, snapshot: Snapshot, rows: np.ndarray, entries: list[Entry]) -> "CallGraph":
        number_of = {name: number for number, name in enumerate({entry.name: 0 for entry in entries})}
        names = np.array([number_of[entry.name] for entry in entries])
        calls_name = _mentions([entry.calls for entry in entries], number_of)
        lookups = [*map(terms.call_term, number_of), *map(terms.name_term, number_of)]
        callers, namesakes = snapshot.counts(lookups).reshape(2, -1)[:, names]
        files = snapshot.columns["file"][rows]
        same_file, same_name = files[:, None] == files, names[:, None] == names
        calls = calls_name[:, names] & ~same_name & (same_file | (namesakes <= _MAX_NAMESAKES))
        return cls(calls, same_name, same_file, calls_name[np.arange(len(names)), names], callers, namesakes)


def _mentions(names: list[list[str]], number_of: dict[str, int]) -> np.ndarray:
    """For each candidate and each numbered name, whether the candidate lists it."""
    table = np.zeros((len(names), len(number_of)), bool)
    width = len(number_of)
    table.put(
        [row * width + number_of[n] for row, own in enumerate(names) for n in own if n in number_of], True
    )
    return table
