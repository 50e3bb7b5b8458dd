"""Orders versions as Maven does, and matches them against Maven's and Gradle's ranges."""

import re
from functools import lru_cache

_ITEM = re.compile(r"[0-9]{1,18}|[a-z]+")
_INTERVAL = re.compile(r"([\[(\]])([^,\[\]()]*+)(?:(,)([^,\[\]()]*+))?([\])\[])")
_EARLY = {"alpha": 0, "a": 0, "beta": 1, "b": 1, "milestone": 2, "m": 2, "rc": 3, "cr": 3, "snapshot": 4}
_RELEASE_WORDS = ("ga", "final", "release")
_LATEST = ("LATEST", "RELEASE", "latest.release", "latest.integration")
# An item starts with its rank: early words, the end of the version, other words, numbers.
_END, _ZERO = (1, 0, ""), (3, 0, "")


@lru_cache(maxsize=4096)
def order(version: str) -> tuple[tuple[int, int, str], ...]:
    items: list[tuple[int, int, str]] = []
    for item in (*_ITEM.findall(version.lower()), "ga"):
        if item.isdecimal():
            items.append((3, int(item), ""))
            continue
        while items and items[-1] == _ZERO:  # 1.0-rc is 1-rc
            items.pop()
        if item not in _RELEASE_WORDS:
            items.append((0, _EARLY[item], "") if item in _EARLY else (2, item != "sp", item))
    return (*items, _END)


def is_range(wanted: str) -> bool:
    return wanted.startswith(("[", "(", "]")) or wanted.endswith("+") or wanted in _LATEST


def fits(version: str, wanted: str) -> bool:
    if wanted in _LATEST:
        return "release" not in wanted.lower() or not version.endswith("SNAPSHOT")
    if wanted.endswith("+"):
        return version.startswith(wanted[:-1])
    return any(_within(version, *interval) for interval in _INTERVAL.findall(wanted.replace(" ", "")))


def _within(version: str, opening: str, low: str, comma: str, high: str, closing: str) -> bool:
    place = order(version)
    if not comma:
        return place == order(low)
    above = not low or place > order(low) or (opening == "[" and place == order(low))
    below = not high or place < order(high) or (closing == "]" and place == order(high))
    return above and below
