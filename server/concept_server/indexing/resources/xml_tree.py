"""XML as a tree whose elements know their lines."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from concept_model.source import SourceError

_LINE = " line"  # no attribute of a file can have this name


def parse_xml(text: str) -> Element:
    """expat fetches nothing by itself, and refuses entities that multiply."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, given: builder.start(
        tag, given | {_LINE: str(parser.CurrentLineNumber)}
    )
    parser.EndElementHandler, parser.CharacterDataHandler = builder.end, builder.data
    try:
        parser.Parse(text.encode(errors="replace").decode(), True)
    except expat.ExpatError as error:
        raise SourceError(f"malformed: not valid XML at line {error.lineno}") from None
    return builder.close()


def line_of(element: Element) -> int:
    return int(element.attrib[_LINE])
