"""Opens the folder of a command, and tells the user what cannot be searched there."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from concept_model.errors import UserError
from concept_model.languages import ANY_LANGUAGE, language_of
from concept_server.cli.text import note
from concept_server.service import (
    Report,
    Scope,
    Service,
    is_jdk,
    omissions,
    searchable_files,
    unreadable_files,
)
from concept_server.settings import Settings


def settings_of(arguments: Namespace) -> Settings:
    for archive in arguments.library:
        if not archive.is_file():
            problem = "not a file; give a sources jar or src.zip" if archive.exists() else "no such file"
            raise UserError(f"{archive}: {problem}")
    if arguments.jdk and not is_jdk(arguments.jdk):
        raise UserError(f"{arguments.jdk}: not a JDK's home folder")
    return Settings(
        model=arguments.model,
        exclude=tuple(arguments.exclude),
        use_ignore_files=not arguments.no_ignore,
        workers=arguments.workers,
        libraries=tuple(str(archive.absolute()) for archive in arguments.library),
        jdk=str(arguments.jdk.absolute()) if arguments.jdk else "",
    )


def open_folder(arguments: Namespace, on_report: Callable[[Report], None] = lambda _: None) -> Service:
    path: Path = arguments.path
    if not path.is_dir():
        hint = "; put a query of several words in quotes" * ("query" in arguments and str(path).isalpha())
        raise UserError(f"{path}: not a folder" if path.exists() else f"{path}: no such folder{hint}")
    return _open(path, arguments, on_report)


def open_path(arguments: Namespace, on_report: Callable[[Report], None]) -> Service:
    """A folder, or one file."""
    file: Path = arguments.path
    if not file.is_file():
        return open_folder(arguments, on_report)
    file = _behind_a_link(file)
    if not language_of(file):
        raise UserError(f"{file}: not a {ANY_LANGUAGE} file")
    service = _open(file.parent, arguments, on_report)
    service.scopes.workspace.narrow_to_the_file(file.resolve().name)
    return service


def folder_of(path: Path) -> Path:
    """What the paths of results are relative to."""
    return _behind_a_link(path).parent if path.is_file() else path


def _behind_a_link(file: Path) -> Path:
    return file.resolve() if file.is_symlink() else file


def _open(folder: Path, arguments: Namespace, on_report: Callable[[Report], None]) -> Service:
    service = Service([folder], settings_of(arguments), on_report)
    if not arguments.alone:
        service.know_the_whole_project()
    service.bundle.verify()  # fail before any indexing
    return service


def tell_of_gaps(service: Service, scope: Scope | None, path: Path) -> int:
    """Returns how many files can be searched, and fails if that is none."""
    lacks, unreadable = service.note(scope), unreadable_files(service, scope)
    if not (files := searchable_files(service, scope)):
        left_out = omissions(service, scope)
        reasons = Counter(skipped.reason for skipped in left_out.skipped) + Counter(left_out.other_languages)
        details = ", ".join(f"{reason} ({count})" for reason, count in reasons.items())
        where = "its libraries" if scope == "libraries" else path
        problems = lacks or (details and f"skipped: {details}")
        raise UserError(f"no {ANY_LANGUAGE} files to search in {where}" + (problems and f"; {problems}"))
    if unreadable:
        others = f", and {len(unreadable) - 1} more; see `concept-search status`" if unreadable[1:] else ""
        note(f"skipped {unreadable[0].path} ({unreadable[0].reason}){others}")
    if lacks:
        note(lacks)
    return files
