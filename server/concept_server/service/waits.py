"""How long a caller would rather wait than get a poorer answer."""

from dataclasses import dataclass, replace
from math import inf


@dataclass(frozen=True)
class Wait:
    looks_at_the_disk: bool = False
    """First of all, in case a file has only just been written."""
    for_a_better_answer: float = 0
    """Seconds, for the files to be read and for the answer's candidates to get their vectors."""
    for_any_answer: float = 0
    """Seconds, as long as nothing is found."""
    vectors: float = 0
    """If no more than this many are missing, all are built first."""
    api_vectors: float = 0
    """Failing that, the same for a library's public API."""
    vectors_beside_cheap_ones: float = 0
    """In place of both, if cheap vectors can stand in for the rest."""

    def with_cheap_vectors(self) -> "Wait":
        return replace(self, vectors=self.vectors_beside_cheap_ones, api_vectors=0)


AS_IT_IS = Wait()
"""For someone who is typing: the answer comes at once, and improves as they go on."""

BRIEFLY = Wait(looks_at_the_disk=True, for_a_better_answer=3, for_any_answer=15)
"""For an agent, which acts on a poor answer and gives up on a tool that finds nothing."""

# Similar code needs the encoder's vectors. A library's are paid for once, and the JDK's API fits.
FOR_ENOUGH_VECTORS = Wait(False, inf, inf, vectors=25_000, api_vectors=100_000, vectors_beside_cheap_ones=300)
FOR_ALL_VECTORS = Wait(False, inf, inf, vectors=inf, vectors_beside_cheap_ones=inf)
