"""Android's texts, and the views and settings that show them."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from concept_server.indexing.resources.pairs import MAX_KEY, MAX_TEXT, of_pair
from concept_server.indexing.resources.xml_tree import line_of
from concept_server.store.resources import Resource

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_TEXT = re.compile(r"@(?:string|plurals|array)/([\w.]{1,300}+)")
_COMPONENTS = ("activity", "service", "receiver", "fragment", "dialog")


def read_android(root: Element) -> Iterator[Resource]:
    return _strings(root) if root.tag == "resources" else _screen(root)


def _strings(root: Element) -> Iterator[Resource]:
    for named in root:
        is_list, name = named.tag in ("plurals", "string-array"), named.get("name", "")
        for each in list(named) if is_list else [named] * (named.tag == "string"):
            text, line = "".join(each.itertext())[:MAX_TEXT], line_of(each)
            if reference := _TEXT.fullmatch(text.strip()):
                yield Resource("reference", reference[1], f"string/{name}", line)
            elif text and not text.startswith("@"):
                text = _ESCAPE.sub(_unescaped, text).encode(errors="replace").decode()
                yield of_pair("bundle", name, text, line)


def _screen(root: Element) -> Iterator[Resource]:
    """A layout, a menu, a page of settings, a navigation graph or the manifest."""
    around: dict[Element, list[Element]] = {}
    for element in root.iter():
        if element is not root:
            around |= {child: [element, *around.get(element, [])[:1]] for child in element}
        values = " ".join(value for name, value in element.items() if not name.startswith("tools:"))
        for key in dict.fromkeys(_TEXT.findall(values)):
            # Code may know only the field within a frame that has the hint, or the row around a label.
            names = map(_name_in_code, [element, *element[:1], *around.get(element, [])])
            yield Resource("reference", key, " ".join(names).strip()[:MAX_KEY], line_of(element))


def _name_in_code(element: Element) -> str:
    if key := element.get("android:key") or element.get("app:key"):
        return key[1:] if key.startswith("@") else f"key/{key}"
    if element.tag in _COMPONENTS and (name := element.get("android:name")):
        return f"class/{name.rpartition('.')[2]}"
    return element.get("android:id", "").lstrip("@+")


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " " if escape[2] in "nt" else escape[2]
