"""Scores a query's candidates, and can say how much of a score each signal made."""

from collections import defaultdict

import numpy as np

from concept_server.search.rank.raises import raises
from concept_server.search.rank.ranker import Ranker, Rankers, RankerWeights, table
from concept_server.search.rank.signals import signals
from concept_server.search.retrieve.candidates import Retrieval

# Against the ranker's scores, which are log-odds.
BONUS_OF = {
    "name.exact": 10.0,
    "name.humps": 20.0,  # no keyword or vector speaks for such a name, so it starts far behind
    "keywords.non_latin": 15.0,  # to an English encoder, all text in another script is close in meaning
}
_OVERLOAD_PENALTY = 1.5
_CROWDING_PENALTY = 0.5
_FREE_RESULTS_A_FILE = 3
BONUSES = Ranker.of(RankerWeights(list(BONUS_OF), [], [], [], linear=list(BONUS_OF.values())))


class Scoring:
    def __init__(self, found: Retrieval, rankers: Rankers) -> None:
        self._places = found.snapshot.columns["place"][found.rows]
        self._own = rankers.main.plus(BONUSES)
        self._of_library = self._own.plus(rankers.for_libraries) if found.snapshot.has_libraries else None
        self._in_library = found.snapshot.in_library[found.rows]
        self.signals = (self._of_library or self._own).signals
        self.known = signals(found)
        self.inputs = table(self.known, self.signals, len(found.rows))
        # Rounding keeps equal candidates tied, whatever order they were summed in.
        self._unspread = self._scores_of(self.inputs, self._in_library).astype(np.float64).round(3)
        self._penalties = crowding_penalties(found, self._unspread)
        by_ranker = self._unspread - self._penalties
        self.raises = raises(found, by_ranker, self.inputs[:, self.signals.index("name.exact")] > 0)
        """What the workspace graph adds to each score."""
        self.scores = by_ranker + self.raises

    def best(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The best candidates in order, and for each the belief that it is the answer."""
        chosen = np.lexsort((self._places, -self.scores))[:count]
        belief = np.exp(self.scores - self.scores.max())
        return chosen, belief[chosen] / belief.sum()

    def contributions(self, chosen: np.ndarray, baseline: np.ndarray) -> np.ndarray:
        """For each chosen candidate and each signal, what it adds to the score of the baseline's inputs."""
        inputs, own = self.inputs[chosen], len(self._own.signals)
        made = np.zeros_like(inputs)
        made[:, :own] = self._own.contributions(inputs[:, :own], baseline[:, :own])
        if self._of_library:
            in_library = self._in_library[chosen]
            made[in_library] = self._of_library.contributions(inputs[in_library], baseline[in_library])
        return made

    def shares(self, chosen: np.ndarray) -> list[dict[str, float]]:
        """They add up to each one's lead over a candidate of the workspace with average signals."""
        average = np.tile(self.inputs.mean(axis=0), (len(chosen), 1))
        in_library = self._in_library[chosen]
        offsets = self._scores_of(average, in_library) - self._scores_of(average, np.zeros_like(in_library))
        names = [*self.signals, "library.member", "prior.crowding", "links.lead"]
        values = np.column_stack(
            [self.contributions(chosen, average), offsets, -self._penalties[chosen], self.raises[chosen]]
        )
        return [{n: value for n, value in zip(names, own, strict=True) if value} for own in values.tolist()]

    def _scores_of(self, inputs: np.ndarray, in_library: np.ndarray) -> np.ndarray:
        scores = self._own.scores_of(inputs[:, : len(self._own.signals)])
        return (
            np.where(in_library, self._of_library.scores_of(inputs), scores) if self._of_library else scores
        )


def crowding_penalties(found: Retrieval, scores: np.ndarray) -> np.ndarray:
    """Lowers each further overload, and each further result from one file, so that they cannot crowd."""
    columns = found.snapshot.columns
    files = columns["file"][found.rows].tolist()
    by_file: dict[int, int] = defaultdict(int)
    by_name: dict[tuple[int, str], int] = defaultdict(int)
    penalties = [0.0] * len(files)
    for index in np.lexsort((columns["place"][found.rows], -scores)).tolist():
        file, name = files[index], (files[index], found.entries[index].name)
        crowding = max(0, by_file[file] + 1 - _FREE_RESULTS_A_FILE)
        penalties[index] = _OVERLOAD_PENALTY * by_name[name] + _CROWDING_PENALTY * crowding
        by_file[file] += 1
        by_name[name] += 1
    return np.array(penalties)
