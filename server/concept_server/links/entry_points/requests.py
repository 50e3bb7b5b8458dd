"""An HTTP request as people paste it, and how well a route's template fits its path."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

VERBS = ("GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS")
_VERB = "|".join(VERBS)
_HOST = r"(?:https?://[^\s/\"']++|[\w.-]++:\d++|\{\{\w++\}\})"
_PATH = r"/[^\s\"'?#\]]*+"
_AFTER_A_VERB = rf"\b(?P<verb>{_VERB})\b(?: request)?(?: for| to| on)?[ \"'\[]++|(?i:^(?P<first>{_VERB}) )"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:{_AFTER_A_VERB}){_HOST}?(?P<path>{_PATH})",
        rf"^curl\b.*?[ \"']{_HOST}(?P<path>{_PATH})",
        rf"https?://[^\s/\"']++(?P<path>{_PATH})",
        rf"(?:^|\b(?:path|uri|url|URI)\"?[=:] ?\"?)(?P<path>{_PATH})(?:$|[?\"\s])",
    )
]
_ONLY_A_REQUEST = re.compile(rf"(?:{_VERB}) {_HOST}?/\S*+(?: HTTP/[\d.]++)?|curl .*://.*", re.DOTALL)
_CURL_VERB = re.compile(rf"(?:-X|--request)[ =]?[\"']?({_VERB})\b")
_CURL_BODY = re.compile(r" (?:-d|-F|--data[\w-]*|--form|--json)\b")
_VARIABLE = re.compile(r"\$?\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_MAX_SEGMENTS = 30
# What a template's variables become.
_ANY, _NUMBER, _REST, _OPTIONAL = "*", "#", "**", "?"


class Request(NamedTuple):
    verb: str
    """Empty if it is not known."""
    segments: tuple[str, ...]


def request_in(text: str) -> Request | None:
    if "/" not in text or not (found := next(filter(None, (form.search(text) for form in _FORMS)), None)):
        return None
    verb = (found.groupdict().get("verb") or found.groupdict().get("first") or "").upper()
    if text.startswith("curl"):
        named = _CURL_VERB.search(text)
        verb = named[1] if named else "POST" if _CURL_BODY.search(text) else "GET"
    segments = (unquote(each.partition(";")[0]) for each in found["path"].rstrip(".,:)").split("/") if each)
    return Request(verb, tuple(segments)[-_MAX_SEGMENTS:])


def is_only_a_request(text: str) -> bool:
    return bool(_ONLY_A_REQUEST.fullmatch(text.strip()))


def fit(template: str, segments: tuple[str, ...]) -> float | None:
    """Mostly the number of fixed segments. The path may begin with more, such as a context path."""
    parts = _parts(template)
    fixed = sum(part not in (_ANY, _NUMBER, _REST, _OPTIONAL) for part in parts)
    for skipped in range(len(segments) + 1):
        if _matches(parts, segments[skipped:]):
            return (
                fixed
                + 0.1 * parts.count(_NUMBER)
                - 0.3 * skipped
                - 0.6 * parts.count(_REST)
                - 0.05 * parts.count(_OPTIONAL)
            )
    return None


@lru_cache(maxsize=1 << 14)
def _parts(template: str) -> tuple[str, ...]:
    parts = filter(None, _VARIABLE.sub(_wildcard, template).split("/"))
    return tuple(_ANY if part.startswith(":") else part for part in parts)[:_MAX_SEGMENTS]


def _wildcard(variable: re.Match[str]) -> str:
    """A constraint is only glanced at: a pattern from the workspace is never run."""
    name, _, constraint = (each.strip() for each in variable[1].partition(":"))
    if variable[0].startswith("$") or name[:1].isupper():  # a setting or a constant that is not known
        return constraint or _REST
    if name.startswith(("?", "&", "#", ".")):
        return ""
    if name.startswith("/") or name.endswith("?"):
        return "/" + _OPTIONAL
    if name.startswith(("*", "+")) or name.endswith("...") or constraint in (".+", ".*"):
        return _REST
    return _NUMBER if re.fullmatch(r"(?:\\d|\[0-9\]|\[\\d\])(?:[+*]|\{[\d,]+\})", constraint) else _ANY


@lru_cache(maxsize=1 << 12)
def _matches(parts: tuple[str, ...], segments: tuple[str, ...]) -> bool:
    if not parts:
        return not segments
    if parts[0] in (_REST, _OPTIONAL):
        most = len(segments) if parts[0] == _REST else min(1, len(segments))
        return any(_matches(parts[1:], segments[taken:]) for taken in range(most + 1))
    if not segments:
        return False
    is_variable = segments[0].startswith(("{", ":"))  # as API documentation writes it
    if parts[0] == _NUMBER:
        fits = segments[0].isdigit() or is_variable
    else:
        fits = fnmatchcase(segments[0], parts[0].replace(_NUMBER, _ANY).replace("[", "[[]"))
    return fits and _matches(parts[1:], segments[1:])
