"""Turns KDoc into plain text with Javadoc's block tags."""

import re
from typing import NamedTuple

from concept_model.comments import markdown_text

_TAG = re.compile(
    r"(?:^|\s)@(property|param|constructor|receiver|sample|suppress|return|throws|exception|see|since|author)\b"
)
_SUBJECT = re.compile(r"\s*\[?(\w+)\]?[\s:-]*(.*)")
_IN_JAVADOC = {"property": "param", "receiver": "param", "sample": "see"}


class KDoc(NamedTuple):
    text: str
    constructor: str
    """What a class's `@constructor` says."""
    parameters: dict[str, str]
    """What `@property` and `@param` say, by name."""


def read_kdoc(comment: str) -> KDoc:
    description, *tagged = _TAG.split(markdown_text(comment))
    parts, constructor, parameters = [description], "", {}
    for tag, text in zip(tagged[::2], tagged[1::2], strict=True):
        if tag == "constructor":
            constructor = text.strip()
        elif tag != "suppress":
            parts.append(f"@{_IN_JAVADOC.get(tag, tag)} {text.strip()}")
        if tag in ("property", "param") and (subject := _SUBJECT.match(text)):
            parameters[subject[1]] = subject[2]
    return KDoc(" ".join(parts).strip(), constructor, parameters)
