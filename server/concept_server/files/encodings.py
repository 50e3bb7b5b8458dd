"""The encoding that a Maven or Gradle build declares for its sources."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from concept_model.source import read_source
from concept_server.files.build_files import GRADLE_PROPERTIES, GRADLE_SCRIPTS, POM, build_text

_XML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_PARENT = re.compile(r"<relativePath>\s*+(\.[^<]*?)(?:pom\.xml)?\s*<")
_OF_COMPILER = re.compile(
    r"maven-compiler-plugin(?:(?!</?plugin>|<encoding>).)*+<encoding>([^<]*+)", re.DOTALL
)
_SCRIPT_COMMENT = re.compile(r"^[ \t]*+(?://|#).*", re.MULTILINE)
_OF_SCRIPT = re.compile(r"""options\*?\.(?:encoding|setEncoding)[\s=(]++["']?([\w.-]++)""")
_OF_DAEMON = re.compile(r"-Dfile\.encoding=([\w.-]++)")
_MAX_PARENTS = 20


class DeclaredEncodings:
    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self._texts: dict[str, str] = {}

    def of(self, folder: str) -> str:
        """That of the nearest build at or above the folder which declares one, or nothing."""
        for each in _upwards(folder):
            if each not in self._known:
                self._known[each] = self._of_maven(each) or self._of_gradle(each)
            if self._known[each]:
                return self._known[each]
        return ""

    def _of_maven(self, folder: str) -> str:
        poms = ""
        for _ in range(_MAX_PARENTS):
            poms += (pom := _XML_COMMENT.sub("", self._text(folder, POM)))
            if "<parent>" not in pom:
                break
            parent = _PARENT.search(pom)
            folder = os.path.normpath(os.path.join(folder, parent[1] if parent else ".."))
        value = _first(_OF_COMPILER, poms) or "${project.build.sourceEncoding}"
        for _ in range(3):  # a property may name another
            if value.startswith("${"):
                value = _first(re.compile(f"<{re.escape(value[2:-1])}>([^<]*+)"), poms)
        return value

    def _of_gradle(self, folder: str) -> str:
        texts = "\n".join(self._text(folder, name) for name in (*GRADLE_SCRIPTS, GRADLE_PROPERTIES))
        text = _SCRIPT_COMMENT.sub("", texts)
        if not (value := _first(_OF_SCRIPT, text)):
            return _first(_OF_DAEMON, text)
        as_variable = re.compile(
            rf"""\b{re.escape(value.split(".")[-1])}\s*+=\s*+["']?([\w.-]++)["']?$""", re.M
        )
        return _first(as_variable, text) or value

    def _text(self, folder: str, name: str) -> str:
        if (file := os.path.join(folder, name)) not in self._texts:
            self._texts[file] = build_text(file)
        return self._texts[file]


def read_file(file: Path) -> str:
    """For a file that no scan has brought."""
    return read_source(file, DeclaredEncodings().of(os.path.dirname(os.path.abspath(file))))


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[1].strip() if found else ""
