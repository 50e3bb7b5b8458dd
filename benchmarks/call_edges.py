"""Compares the resolved calls of a project with the compiler's, read from its jars with `javap`.

An edge is a pair of declarations, counted once, and both must be in SOURCES and in the jars. Each overload is
a declaration of its own, so choosing the wrong one is a false edge and a missed one. A call's source is the
declaration at its line, which also places lambdas and initialisers. Accessor and bridge methods stand for
what they call. Calls that only the compiler writes, such as an implicit `super()`, count as missed.
"""

import argparse
import re
import subprocess
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from concept_model.kinds import CALLABLE_KINDS, KINDS, TYPE_KINDS
from concept_server.service import Service
from concept_server.workbench import Calls, Snapshot

Reference = tuple[str, str, str]
"""A class, a method's name and its descriptor."""

_MEMBER = r'(?:"?([\w/$\[;]+)"?\.)?"?([\w$<>]+)"?:(\(\S+)'
_INVOKE = re.compile(rf"(\d+): invoke\w+ .*// (?:\w*Method {_MEMBER}|InvokeDynamic #(\d+))")
_HANDLE = re.compile(rf"^  (\d+): #.*\n.*\n.*\n +#\d+ REF_\w+ {_MEMBER}", re.MULTILINE)


@dataclass
class Method:
    is_synthetic: bool
    lines: list[int]
    calls: list[tuple[int, Reference]]
    """Each with its line."""


@dataclass
class Class:
    file: str
    supertypes: list[str]
    methods: dict[tuple[str, str], Method] = field(default_factory=dict)


def read_classes(jar: Path) -> Iterator[tuple[str, Class]]:
    names = [
        name[:-6] for name in zipfile.ZipFile(jar).namelist() if name.endswith(".class") and "-" not in name
    ]
    # `-v` is `-c -l -s` with the flags of methods and the targets of method references.
    command = ["javap", "-p", "-v", "-cp", str(jar), *names]
    output = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout
    for name, text in zip(names, re.split(r"^Classfile ", output, flags=re.MULTILINE)[1:], strict=True):
        if source := re.search(r'Compiled from "(.*)"\n(.*)', text):
            header = source[2]
            while "<" in header:
                header = re.sub(r"<[^<>]*>", "", header)
            supertypes = [each.replace(".", "/") for each in re.findall(r"[\w$]+\.[\w.$]+", header)[1:]]
            found = Class(f"{name.rpartition('/')[0]}/{source[1]}", supertypes)
            found.methods.update(_methods(name, text))
            yield name, found


def _methods(owner: str, text: str) -> Iterator[tuple[tuple[str, str], Method]]:
    handles = {number: (cls or owner, name, types) for number, cls, name, types in _HANDLE.findall(text)}
    for member in text.partition("\n{\n")[2].partition("\n}\n")[0].split("\n\n"):
        if not (head := re.match(r".*?([\w.$]+|\{\})(?:\(.*)?;\n +descriptor: (\(\S+)\n(.*)", member)):
            continue
        table = sorted((int(at), int(line)) for line, at in re.findall(r"line (\d+): (\d+)", member))
        calls = []
        for at, cls, name, types, dynamic in _INVOKE.findall(member):
            called = handles.get(dynamic) if dynamic else (cls or owner, name, types)
            if called and (before := [line for start, line in table if start <= int(at)]):
                calls.append((before[-1], called))
        name = "<init>" if head[1] == owner.replace("/", ".") else head[1]
        yield (name, head[2]), Method("SYNTHETIC" in head[3], [line for _, line in table], calls)


class Project:
    """Finds the rows of compiled methods by their lines and signatures, without the resolver."""

    def __init__(self, snapshot: Snapshot, classes: dict[str, Class]) -> None:
        self.snapshot, self.classes = snapshot, classes
        self.entries = {row: snapshot.entry(row) for row in snapshot.live.nonzero()[0].tolist()}
        self.kinds = {row: KINDS[snapshot.columns["kind"][row]] for row in self.entries}
        self.rows: dict[str, list[int]] = defaultdict(list)
        compiled = {each.file for each in classes.values()}
        for row in self.entries:
            parts = snapshot.location(row)[1].path.split("/")
            for file in compiled.intersection("/".join(parts[start:]) for start in range(len(parts))):
                self.rows[file].append(row)

    def edges(self) -> set[tuple[int, int]]:
        found = set()
        for owner in self.classes.values():
            for (name, _), method in owner.methods.items():
                if not method.is_synthetic or name.startswith("lambda$"):
                    for line, called in method.calls:
                        found |= {(self._source(owner, name, line), each) for each in self._targets(called)}
        return {(source, target) for source, target in found if source is not None and target is not None}

    def _around(self, owner: Class, line: int) -> list[int]:
        rows = self.rows.get(owner.file, [])
        return [row for row in rows if self.entries[row].start.line < line <= self.entries[row].end.line + 1]

    def _source(self, owner: Class, method: str, line: int) -> int | None:
        around = self._around(owner, line)[::-1]
        named = (row for row in around if self.entries[row].name == method and self.kinds[row] == "method")
        return next(named, around[0] if around else None)

    def _targets(self, called: Reference) -> Iterator[int | None]:
        cls, name, types = called
        owners = [cls]
        while owners:
            owner = self.classes.get(cls := owners.pop(0))
            if owner and (method := owner.methods.get((name, types))):
                is_anonymous = name == "<init>" and cls.rpartition("$")[2].isdigit()
                if not method.is_synthetic and not is_anonymous:
                    yield self._row(cls, name, types, method)
                elif not name.startswith("lambda$"):
                    for _, inner in method.calls[:1]:
                        yield from self._targets(inner)
                return
            if owner:  # superclasses before interfaces
                owners = owner.supertypes[:1] + owners + owner.supertypes[1:]

    def _row(self, cls: str, name: str, types: str, method: Method) -> int | None:
        owner, simple = self.classes[cls], re.split(r"[/$]\d*", cls)[-1]
        wanted = simple if name == "<init>" else name
        named = [row for row in self.rows.get(owner.file, []) if self.entries[row].name == wanted]
        callables = [row for row in named if self.kinds[row] in CALLABLE_KINDS]
        for line in method.lines:
            if found := [row for row in self._around(owner, line) if row in callables]:
                return found[-1]
        if name == "<init>":
            return next((row for row in named if self.kinds[row] in TYPE_KINDS), None)
        own = [row for row in callables if self.entries[row].container.rpartition(".")[2] == simple]
        return max(own, key=lambda row: _likeness(self.entries[row].signature, types), default=None)


def _likeness(signature: str, descriptor: str) -> tuple[bool, int]:
    """Tells apart the overloads of an abstract method, which has no lines."""
    written = re.sub(r"@\w+(\([^)]*\))?|\bfinal\b", "", signature).partition("(")[2].partition(")")[0]
    while re.search("<[^<>]*>", written):
        written = re.sub("<[^<>]*>", "", written)
    first = [
        re.split(r"[\s\[]|\.\.\.", each.strip())[0].split(".")[-1] for each in written.split(",") if each
    ]
    primitives = dict(zip("ZBCSIJFD", "boolean byte char short int long float double".split(), strict=True))  # noqa: SIM905
    codes = re.findall(r"L[^;]+|[A-Z]", descriptor.partition(")")[0])
    second = [primitives.get(each) or re.split("[/$]", each)[-1] for each in codes]
    return len(first) == len(second), sum(a == b for a, b in zip(first, second, strict=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="the folder of the main sources")
    parser.add_argument("jars", type=Path, nargs="+", help="compiled from them, with line numbers")
    parser.add_argument("--show", action="store_true", help="list the false and the missed edges")
    arguments = parser.parse_args()
    service = Service([arguments.sources])
    service.read()
    snapshot = service.scopes.snapshot()
    project = Project(snapshot, dict(each for jar in arguments.jars for each in read_classes(jar)))
    rows = {row for each in project.rows.values() for row in each}
    sites = [site for row in rows for site in Calls.of(snapshot).callees(row) if site.target in rows]
    found, true = {(site.source, site.target) for site in sites}, project.edges()
    for label, edges in (("false", found - true), ("missed", true - found)) if arguments.show else ():
        for source, target in sorted(edges):
            a, b = project.entries[source], project.entries[target]
            print(f"{label} {a.container}.{a.name}:{a.start.line + 1} -> {b.container}: {b.signature}")
    right = len(found & true)
    print(f"{len(true)} edges: precision {right / len(found):.3f}, recall {right / len(true):.3f}")


if __name__ == "__main__":
    main()
