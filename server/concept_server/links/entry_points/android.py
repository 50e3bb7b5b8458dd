"""From one of Android's texts to the code: by `R.string.key`, or by the view or setting that it labels."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from concept_model.words import tokens
from concept_server.links.entry_points.literals import MAX_HOLDERS, holders
from concept_server.links.entry_points.resources import resources_with
from concept_server.links.rows import innermost_at, is_type, rows_with
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import Field

NAME_OF_A_TEXT = re.compile(r"(?:(?:\w++\.)*?R\.|@)(?:string|plurals|array)[./]([\w.]++)")
_MAX_NAMES, _MAX_SCREENS, _MAX_FILES_OF_AN_ID = 8, 8, 3
_BY_A_VIEW, _BY_ITS_SCREEN = 0.5, 4.0


class Use(NamedTuple):
    row: int
    offset: int | None
    distance: float = 0
    """How far it stands behind code that names the text itself, in log-odds."""


def uses_of(snapshot: Snapshot, key: str) -> Iterator[Use]:
    names, views = [key], list[tuple[str, list[str]]]()
    for name in names:  # which grows by the plurals, arrays and strings that take their text from it
        yield from _written(snapshot, name, r"\b(?:string|plurals|array)\.{name}\b")
        referring = resources_with(snapshot, terms.use_term(name))
        for path, value in sorted({(path, each.value) for each, _, path in referring}):
            if not value.startswith("string/"):
                views.append((PurePosixPath(path).stem, value.split()))
            elif (alias := value.split()[0].removeprefix("string/")) not in names and len(names) < _MAX_NAMES:
                names.append(alias)
    for screen, nearest_first in views[:_MAX_SCREENS]:
        yield from _on_screen(snapshot, screen, nearest_first)


def _on_screen(snapshot: Snapshot, screen: str, views: list[str]) -> list[Use]:
    """The code that names one of the views. Failing that, the code that loads their screen."""
    loading = _written(snapshot, screen, r"\bR\.(?:layout|menu|navigation|xml)\.{name}\b")
    loading += _written(snapshot, f"{screen}_binding", r"\b{Name}\s*+(?:\.|::)(?:inflate|bind)\b")
    for view in views:
        if found := _naming(snapshot, view, loading):
            return [use._replace(distance=_BY_A_VIEW) for use in found]
    return [use._replace(distance=_BY_ITS_SCREEN) for use in loading]


def _naming(snapshot: Snapshot, view: str, loading: list[Use]) -> list[Use]:
    kind, _, name = view.partition("/")
    if kind == "key":
        return [Use(row, offset) for row, offset in holders(snapshot, name)]
    if kind == "class":
        named = rows_with(snapshot, terms.name_term(name), at_most=MAX_HOLDERS)
        return [Use(row, None) for row in named if is_type(snapshot, row)]
    uses = _written(snapshot, name, r"\bR\.id\.{name}\b|[bB]inding[?!]*+\.(?:\w++\.)?{camelName}\b")
    # Many layouts have a view called `title`.
    file_of = snapshot.columns["file"]
    own_files = {file_of[use.row] for use in loading}
    is_rare = len({file_of[use.row] for use in uses}) <= _MAX_FILES_OF_AN_ID
    return [use for use in uses if file_of[use.row] in own_files] or uses * is_rare


def _written(snapshot: Snapshot, name: str, form: str) -> list[Use]:
    """Where code has the pattern `form`, with the name as it is, or as a view binding spells it."""
    name = name.replace(".", "_")
    if tokens(name) != [name]:
        return []
    camel = re.sub(r"_++(\w)", lambda letter: letter[1].upper(), name)
    spellings = {"name": name, "camelName": camel, "Name": camel[:1].upper() + camel[1:]}
    pattern = re.compile(form.format_map({how: re.escape(text) for how, text in spellings.items()}).encode())
    rows = rows_with(snapshot, terms.token_terms(name)[-8:], fields=1 << Field.BODY, at_most=10 * MAX_HOLDERS)
    return [
        Use(row, at.start())
        for file in dict.fromkeys(snapshot.columns["file"][rows].tolist())
        for at in pattern.finditer(snapshot.data_of_file(file))
        if (row := innermost_at(snapshot, file, at.start())) is not None
    ]
