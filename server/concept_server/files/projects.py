"""The project that a folder is a part of."""

import os
from pathlib import Path

from concept_server.files.build_files import eclipse_outputs, is_module, is_usual_output
from concept_server.files.git import Repository
from concept_server.files.walking import walk
from concept_server.settings import Settings

_MAX_LEVELS_BETWEEN_MODULES = 2


def project_of(folder: Path, settings: Settings) -> Path:
    """Its git repository or its outermost build. The folder itself, if a scan of that would pass it over."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    above = [each for each in folder.parents if not home.is_relative_to(each)]
    repository = Repository.around(folder)
    top = (
        repository.top
        if repository and repository.top in (folder, *above)
        else _outermost_build(folder, above)
    )
    outputs = {output for each in above if each.is_relative_to(top) for output in eclipse_outputs(str(each))}

    def skips(entry: Path) -> bool:
        is_on_the_way = folder.is_relative_to(entry)
        return (
            not is_on_the_way
            or entry.name.startswith(".")
            or str(entry) in outputs
            or is_usual_output(str(entry))
        )

    return (
        top
        if top == folder or folder in walk(top, Settings(use_ignore_files=settings.use_ignore_files), skips)
        else folder
    )


def _outermost_build(folder: Path, above: list[Path]) -> Path:
    top = folder
    for each in above:
        is_near = len(top.parts) - len(each.parts) <= _MAX_LEVELS_BETWEEN_MODULES and is_module(str(top))
        if (is_near or top.is_relative_to(each / "src")) and is_module(str(each)):
            top = each
    return top
