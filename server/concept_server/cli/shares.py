"""`--explain`: what raised and what lowered a result, in a user's words."""

from collections import defaultdict

_OTHER = "other signals"
# By a signal's whole name, or else by its group. Each must read well as a gain and as a loss.
MEANINGS = {
    "keywords": "which of your words it has, and where",
    "vector": "how close it is in meaning",
    "words": "how close its own words are in meaning to yours",
    "blend": "your words and its meaning, taken together",
    "graph": "how the names in its code relate to each other",
    "name": "how much its name is like what you typed",
    "message": "how much of your text is in its strings",
    "file": "how well the rest of its class and file match",
    "calls": "what it calls, and what calls it",
    "links": "a route, message, key, SQL statement or call that leads to it",
    "library": "whether it is in a library, and is public, documented and widely used there",
    "query": "the length and form of your query",
    "prior": "its kind, size and modifiers",
    "prior.unwanted": "whether it is test or generated code",
    "prior.wanted_test": "whether it is test or generated code",
    "prior.not_the_wanted_test": "whether it is test or generated code",
    "prior.crowding": "better results from the same file",
    # Similar code.
    "vector.nameless": "how close it is in meaning, with the names taken out",
    "graph.identifiers": "the methods and types that both use",
    "syntax": "the keywords and operators that both use",
    "name.same": "having the same name",
}


def in_plain_words(shares: dict[str, float]) -> list[str]:
    """Each figure is a share of all that moved the score, up or down."""
    totals: dict[str, float] = defaultdict(float)
    for name, value in shares.items():
        totals[MEANINGS.get(name) or MEANINGS.get(name.partition(".")[0], _OTHER)] += value
    moved = sum(map(abs, totals.values())) or 1
    lines = []
    for heading, sign in (("what raised it:", 1), ("what lowered it:", -1)):
        parts = sorted(((sign * total / moved, meaning) for meaning, total in totals.items()), reverse=True)
        if shown := [f"{part:6.0%}  {meaning}" for part, meaning in parts if part >= 0.01]:
            lines += [heading, *shown]
    return lines
