"""Terms that count how widely a library uses its own packages, types and members."""

import re

from concept_model.declarations import ParsedFile
from concept_model.words import tokens
from concept_server.store.terms import member_term, package_term, use_term

_IMPORTED_PACKAGE = re.compile(r"^import\s+(?:static\s+)?((?:[a-z_]\w*+\.)++)", re.MULTILINE)
_MEMBER = re.compile(r"\b([A-Z]\w*+)[.#](\w++)")


def used_by(text: str, parsed: ParsedFile) -> bytes:
    """A term for each thing that a file names. Members count in Javadoc too, which recommends them."""
    code = " ".join([part for d in parsed.declarations for part in (d.signature, d.body)])
    packages = ["java.lang.", *_IMPORTED_PACKAGE.findall(text)]
    return b"".join(
        [use_term(name) for name in set(tokens(code)) if name[0].isupper()]
        + [member_term(*names) for names in set(_MEMBER.findall(text))]
        + [package_term(package.split(".")[:-1]) for package in packages]
    )
