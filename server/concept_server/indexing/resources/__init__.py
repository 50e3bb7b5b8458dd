"""Reads the files beside the code: message bundles, configuration, OpenAPI, mappers and Android's XML."""

import re
from collections.abc import Iterator

from concept_server.files.resources import Role
from concept_server.indexing.resources.android import read_android
from concept_server.indexing.resources.mappers import read_mapper
from concept_server.indexing.resources.pairs import MAX_KEY, of_pair, of_properties, of_yaml
from concept_server.indexing.resources.xml_tree import parse_xml
from concept_server.store import terms
from concept_server.store.resources import Resource

_OPENAPI = re.compile(r"""^["']?(?:openapi|swagger)["']?: *+["']?\d""", re.MULTILINE)
_OPERATION = re.compile(r"paths\.(/.*)\.([a-z]++)\.operationId")


def read_resource(path: str, role: Role, text: str) -> list[Resource]:
    """An error names only a line, since the text there may be a password."""
    if role == "android":
        return list(read_android(parse_xml(text)))
    if role == "mapper":
        return list(read_mapper(parse_xml(text))) if re.search(r"<(?:mapper|sqlMap)\s", text) else []
    is_yaml = not path.endswith(".properties")
    if is_yaml and _OPENAPI.search(text):
        return list(_operations(text))
    if role == "contract":
        return []
    pairs = of_yaml(text) if is_yaml else of_properties(text)
    return [of_pair(role, key[:MAX_KEY], value, line) for key, value, line in pairs]


def terms_of(resource: Resource) -> bytes:
    if resource.kind == "key":
        return b"".join(map(terms.literal_term, [resource.key, *resource.value.split()]))
    if resource.kind == "operation":
        return terms.literal_term(resource.key) + terms.ANY_OPERATION
    if resource.kind == "reference":
        return terms.use_term(resource.key)
    return terms.literal_term(resource.key) + terms.prose_terms(resource.value)


def _operations(text: str) -> Iterator[Resource]:
    for key, name, line in of_yaml(text):
        if found := _OPERATION.fullmatch(key[:MAX_KEY]):
            yield Resource("operation", name[:MAX_KEY], f"{found[2].upper()} {found[1]}", line)
