"""From a stack trace to the project's frames, root cause first, each at its line."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from concept_model.languages import SUFFIXES
from concept_server.links.link import SURE, Link
from concept_server.links.rows import is_type, kind_of, rows_with, span_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot

_FRAME = re.compile(
    r"(?<![\w.$])((?:[\w$]++(?:(?<=\$lambda)-[\w$]++)?\.)++)"  # Compose has classes such as `$lambda-3$1`
    r"([\w$<>][\w$<> -]{0,200}+)\(([\w$ .-]*+)(?::(\d{1,9}))?\)"
)
_CAUSE = re.compile(r"(?=Caused by:)")
_CLASS = re.compile(r"\w\.(?:[A-Z]\w*+\$)*+([A-Z]\w*+)")
_PACKAGE = re.compile(rb"^[ \t]*+package[ \t]++([\w.`]++)", re.MULTILINE)
# Classes and methods that compilers and frameworks add. The real frame stands next to them.
_SYNTHETIC = re.compile(
    r"\$\$(?!inlined)|\$Proxy|\$Definition|\$Intercepted|access\$|\$r8\$lambda|\$default$"
)
_MAX_FRAMES, _MAX_NAMESAKES = 60, 200


class Frame(NamedTuple):
    package: str
    classes: list[str]
    """As the JVM names them: `Outer$method$1` has three."""
    method: str
    file: str
    line: int
    """From 0, or -1."""
    callee: str
    """The method of the frame above it, or the exception that it threw."""


def frames_in(text: str) -> list[Frame]:
    frames = []
    for cause in _CAUSE.split(text)[::-1] if "(" in text else []:
        classes = _CLASS.findall(cause.partition(" at ")[0]) or [""]  # a logger's may come first
        callee = next((each for each in classes if each.endswith(("Exception", "Error"))), classes[0])
        for found in _FRAME.finditer(cause):
            owner, method, file, line = found.groups()
            package, _, name = owner[:-1].rpartition(".")
            is_frame = file.endswith(SUFFIXES) or cause.endswith("at ", 0, found.start())
            if is_frame and not _SYNTHETIC.search(f"{name}.{method}"):
                frame = Frame(package, name.split("$"), method, file, int(line or 0) - 1, callee)
                frames.append(_as_written(frame))
                callee = _source_names(frames[-1])[0]
    return frames


def _as_written(frame: Frame) -> Frame:
    """Without a file and a line that are not those of the author's code."""
    outer, *inner = frame.classes
    if "inlined" in inner[:-1]:  # Kotlin has copied a lambda out of the inline function that is named next
        return frame._replace(method="invoke", file="", line=-1, callee=inner[inner.index("inlined") + 1])
    if outer.endswith("_Impl"):  # Room writes it for a DAO
        return frame._replace(classes=[*outer.split("_")[:-1], *inner], file="", line=-1, callee="")
    return frame


def frame_links(snapshot: Snapshot, frames: list[Frame]) -> Iterator[Link]:
    found: dict[int, Link] = {}
    for frame in frames:
        if len(found) < _MAX_FRAMES and (file := _file_of(snapshot, frame)) is not None:
            row = _declaration_of(snapshot, file, frame)
            if row is not None and row not in found:
                place = f"the project's frame {len(found) + 1} from the root cause"
                reason = "where it was thrown" if frame is frames[0] else place
                lead = 2 * SURE * (_MAX_FRAMES - len(found))
                found[row] = Link(row, lead, "frame", reason, _offset_in(snapshot, row, frame))
    return iter(found.values())


def _file_of(snapshot: Snapshot, frame: Frame) -> int | None:
    for file in _possible_files(snapshot, frame):
        declared = _PACKAGE.search(snapshot.data_of_file(file))
        package = declared[1].decode().replace("`", "") if declared else ""
        # Loggers shorten packages to their initials.
        pairs = zip(package.split("."), frame.package.split("."), strict=False)
        if not frame.package or (
            package.count(".") == frame.package.count(".")
            and all(a == b or (len(b) == 1 and a[:1] == b) for a, b in pairs)
        ):
            return file
    return None


def _possible_files(snapshot: Snapshot, frame: Frame) -> Iterator[int]:
    if frame.file.endswith(SUFFIXES):
        yield from snapshot.files_named(frame.file)
        return
    outer = frame.classes[0]
    for stem in outer, outer.removesuffix("Kt"):
        yield from (file for end in SUFFIXES for file in snapshot.files_named(stem + end))
    # A Kotlin class need not be named like its file.
    for row in rows_with(snapshot, terms.name_term(outer), at_most=_MAX_NAMESAKES):
        if is_type(snapshot, row) and snapshot.entry(row).name == outer:
            yield int(snapshot.columns["file"][row])


def _source_names(frame: Frame, functions: Collection[str] = ()) -> list[str]:
    """What the declaration may be called in the source, the likeliest first.

    The file's `functions` tell a composable, which has a capital letter, from a class.
    """
    name = re.split(r"[$-]", frame.method.removeprefix("lambda$"))[0]
    named_classes = [each for each in frame.classes if each[:1].isupper()] or frame.classes
    if name in ("<init>", "<clinit>", "new", "static", "_init_"):
        return [named_classes[-1]]
    property = re.sub(r"^(?:get|set|_get_|_set_)(\w)", lambda start: start[1].lower(), name).removesuffix(
        "_delegate"
    )
    # Kotlin names a lambda's class after the function that holds it.
    holders = [each for each in frame.classes[1:] if each[:1].islower() or each in functions]
    return [*holders[:1], name, property] if name.startswith("invoke") else [name, property, *holders[:1]]


def _declaration_of(snapshot: Snapshot, file: int, frame: Frame) -> int | None:
    """By its name first, since the lines may have drifted."""
    entries = {row: snapshot.entry(row) for row in snapshot.rows_of_file(file)}

    def remoteness(row: int) -> tuple[bool, int, bool, int]:
        entry = entries[row]
        classes = {each for each in entry.container.split(".") if each[:1].isupper()}
        distance = max(entry.start.line - frame.line, frame.line - entry.end.line, 0)
        return not classes <= set(frame.classes), distance, is_type(snapshot, row), -row

    functions = {entry.name for row, entry in entries.items() if kind_of(snapshot, row) == "method"}
    for name in _source_names(frame, functions):
        if named := [row for row, entry in entries.items() if entry.name == name]:
            constructors = [row for row in named if kind_of(snapshot, row) == "constructor"]
            return min(constructors if frame.method == "<init>" and constructors else named, key=remoteness)
    around = [row for row, entry in entries.items() if entry.start.line <= frame.line <= entry.end.line]
    if not frame.file:  # only its class is known
        around = [
            row for row, entry in entries.items() if is_type(snapshot, row) and entry.name in frame.classes
        ]
    return around[-1] if around else None


def _offset_in(snapshot: Snapshot, row: int, frame: Frame) -> int | None:
    """The frame's line or, if that has drifted, the nearest one that calls what the frame called."""
    text, entry = snapshot.text(row), snapshot.entry(row)
    calling = re.compile(rb"\b%s\s*+[({]" % re.escape(frame.callee.encode()))
    offsets = [
        at.start()
        for at in calling.finditer(text.data, text.offset(entry.name_end), span_of(snapshot, row)[1])
    ]
    if frame.callee and offsets:
        return min(offsets, key=lambda offset: abs(text.position(offset).line - frame.line))
    return text.code_start(frame.line) if entry.start.line <= frame.line <= entry.end.line else None
