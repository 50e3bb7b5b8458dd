"""Turns comments into plain text."""

import html
import re

_OPENER = re.compile(r"/\*+(?!/\Z)|[ \t]*+(?:\*+(?!/)|//+)")
_MARGIN = re.compile(r"\n[ \t]*+(?:\*+(?!/)|//+)")
_INLINE_TAG = re.compile(r"\{@\w++\s*+([^{}]*+)\}")
_HTML_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,300}>")
_BLOCK_TAG = re.compile(r"(?:^|\s)@(?:param|return|throws|exception|see|since|author|version|deprecated)\b")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.?!](?:\s|$)")
_MARKDOWN_LINE_START = re.compile(
    r"^[ \t]*+(?:(?:```|~~~)[\w+-]*+[ \t]*+$|(?:#{1,6}|[-*+>])[ \t])", re.MULTILINE
)
_CODE_SPAN = re.compile(r"(``?)([^`]{1,500}+)\1")
# Not the index in `rows[0]`. The text is group 1, and a target or reference may follow.
_LINK = re.compile(r"(?<![\w\]])!?\[([^\[\]]{1,300}+)\](?:\([^\s()]{0,500}+\)|\[[^\[\]]{1,300}+\])?")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}+|_{1,3}+|~~)(?=\S)([^*~]{1,300}?)(?<=\S)\1(?![\w*])")
_AS_ENTITY = {ord(mark): f"&#{ord(mark)};" for mark in "&<*_~[]{"}


def comment_text(comment: str) -> str:
    """A comment without its markers, markup and line breaks."""
    return _plain(_without_markers(comment))


def markdown_text(comment: str) -> str:
    """The same for a comment that is written in Markdown."""
    text = _MARKDOWN_LINE_START.sub("", _without_markers(comment))
    if "`" in text:  # entities keep code from being taken for markup
        text = _CODE_SPAN.sub(lambda code: code[2].translate(_AS_ENTITY), text)
    if "[" in text:
        text = _LINK.sub(r"\1", text)
    if "*" in text or "_" in text or "~" in text:
        text = _EMPHASIS.sub(r"\2", text)
    return _plain(text)


def remark_text(leading: list[str], doc_openers: tuple[str, ...], trailing: list[str]) -> str:
    """The comments before and after a declaration, less its documentation."""
    remarks = [comment for comment in leading if not comment.startswith(doc_openers)] + trailing
    return " ".join(map(comment_text, remarks))


def _without_markers(comment: str) -> str:
    text = comment[opener.end() :] if (opener := _OPENER.match(comment)) else comment
    return _MARGIN.sub("\n", text[:-1].rstrip("*") if text.endswith("*/") else text)


def _plain(text: str) -> str:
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
