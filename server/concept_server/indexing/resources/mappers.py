"""The statements of a MyBatis mapper."""

from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element

from concept_server.indexing.resources.xml_tree import line_of
from concept_server.store.resources import Resource

_MAX_STATEMENT, _MAX_DEPTH = 20_000, 100
_STATEMENTS = ("select", "insert", "update", "delete")


def read_mapper(root: Element) -> Iterator[Resource]:
    fragments = {each.get("id"): each for each in root.iter("sql")}

    def pieces(element: Element, depth: int) -> Iterator[str]:
        # `<where>`, `<set>` and `<trim prefix="…">` write keywords.
        yield element.tag if element.tag in ("where", "set") else element.get("prefix", "")
        yield element.text or ""
        for child in element if depth < _MAX_DEPTH else []:
            if child.tag != "selectKey":
                yield from pieces(fragments.get(child.get("refid", "").rpartition(".")[2], child), depth + 1)
            yield child.tail or ""
        yield element.get("suffix", "")

    for each in root:
        if each.tag in _STATEMENTS:
            sql = " ".join(" ".join(islice(pieces(each, 0), _MAX_STATEMENT)).split())[:_MAX_STATEMENT]
            yield Resource(
                "statement", f"{root.get('namespace', '')}.{each.get('id', '')}", sql, line_of(each)
            )
