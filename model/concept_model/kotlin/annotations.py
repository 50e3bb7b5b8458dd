"""Finds annotations in bare code. The grammar reads many as parts of expressions, so it is not shown them."""

import re

from concept_model.lexed import Span, blank

PARENTHESES = rb"\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)"
"""A pattern for round brackets and what is in them, four deep."""

# Not the `@` of a label, nor the brackets of `@Composable() -> Unit`.
ANNOTATION = re.compile(
    rb"@(?<![\w>]@)(?:\w++:)?+(?:(?:\w++\.)*+([\w\x80-\xff]++)(?:<[^<>\n]*+>)?+|\[[^\[\]]*+\])"
    rb"(?:%s(?! *+->))?" % PARENTHESES
)
# Context parameters stand where annotations do, and the grammar does not know them.
_CONTEXT = re.compile(
    rb"context(?<![\w.]context)%s(?= ?\(|\s++(?:@|(?:[a-z]++ )*?(?:fun|va[lr]|class) )| \w++\.\()"
    % PARENTHESES
)
_CODE = re.compile(rb"\S")


def annotation_spans(bare: bytes) -> list[Span]:
    return [match.span() for pattern in (ANNOTATION, _CONTEXT) for match in pattern.finditer(bare)]


def without_annotations(code: bytes) -> bytes:
    blanked = bytearray(code)
    for start, end in annotation_spans(code):
        blank(blanked, start, end)
    return bytes(blanked)


class Annotations:
    """Gives declarations back the annotations before them."""

    def __init__(self, bare: bytes) -> None:
        self._start_of: dict[int, int] = {}  # by the offset of the code that follows
        for start, end in sorted(annotation_spans(bare)):
            if (following := _CODE.search(bare, end)) and not bare.startswith(b"@file:", start):
                self._start_of[following.start()] = self.start_before(start)

    def start_before(self, offset: int) -> int:
        """Where the annotations that lead up to `offset` begin."""
        return self._start_of.get(offset, offset)
