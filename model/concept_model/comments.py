"""Turns comments into plain text."""

import html
import re

_MARKERS = re.compile(r"\A/\*+(?!/\Z)|\*+/\Z|^[ \t]*(?:\*+(?!/)|//+)", re.MULTILINE)
_INLINE_TAG = re.compile(r"\{@\w++\s*+([^{}]*+)\}")
_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,300}>")
_BLOCK_TAG = re.compile(r"(?:^|\s)@(?:param|return|throws|exception|see|since|author|version|deprecated)\b")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.?!](?:\s|$)")


def comment_text(comment: str) -> str:
    """A comment without its markers, markup and line breaks."""
    text = _MARKERS.sub("", comment)
    if "<" in text:
        text = _HTML_TAG.sub(" ", text)
    if "{" in text:
        text = _INLINE_TAG.sub(r"\1", text)
    return " ".join(html.unescape(text).split())


def description(doc: str) -> str:
    """The text before the block tags, or failing that what `@return` says."""
    before = _BLOCK_TAG.split(doc, maxsplit=1)[0]
    return (before or _BLOCK_TAG.split(doc.partition("@return")[2], maxsplit=1)[0]).strip()


def first_sentence(doc: str) -> str:
    return _SENTENCE_END.split(description(doc), maxsplit=1)[0]
