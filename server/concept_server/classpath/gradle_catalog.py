"""Reads a version catalog into the variables that Gradle makes of it, such as `libs.commons.io`."""

import re
import tomllib
from pathlib import Path
from typing import Any

from concept_server.classpath.disk import Disk
from concept_server.classpath.gradle_variables import Variables


def read_catalog(disk: Disk, path: Path, name: str, variables: Variables) -> None:
    try:
        catalog = tomllib.loads(disk.text(path) or "")
    except (ValueError, RecursionError) as error:
        disk.report(path, f"not valid TOML: {error}")
        return
    versions = {alias: _version(entry, {}) for alias, entry in _table(catalog, "versions").items()}
    for alias, version in versions.items():
        variables.define(f"{name}.versions.{alias}", f"'{version}'")
    for alias, entry in _table(catalog, "libraries").items():
        variables.define(f"{name}.{alias}", f"'{_notation(entry, versions)}'")
    for alias, entry in _table(catalog, "plugins").items():
        variables.define(f"{name}.plugins.{alias}", f"'{_notation(entry, versions)}'")
    for alias, members in _table(catalog, "bundles").items():
        listed = [f"{name}.{_dotted(member)}" for member in members] if isinstance(members, list) else []
        variables.define(f"{name}.bundles.{alias}", f"[{', '.join(listed)}]")


def _table(catalog: dict[str, Any], name: str) -> dict[str, object]:
    table = catalog.get(name)
    return {_dotted(alias): entry for alias, entry in table.items()} if isinstance(table, dict) else {}


def _dotted(alias: object) -> str:
    return re.sub("[-_]", ".", _text(alias))


def _notation(entry: object, versions: dict[str, str]) -> str:
    if not isinstance(entry, dict):
        return _text(entry)
    module = _text(entry.get("module") or entry.get("id"))
    module = module or f"{_text(entry.get('group'))}:{_text(entry.get('name'))}"
    return f"{module}:{_version(entry.get('version'), versions)}"


def _version(entry: object, versions: dict[str, str]) -> str:
    if not isinstance(entry, dict):
        return _text(entry)
    if "ref" in entry:
        return versions.get(_dotted(entry["ref"]), "")
    strict = _text(entry.get("strictly"))
    return _text(entry.get("prefer")) or (f"{strict}!!" if strict else _text(entry.get("require")))


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
