"""A shell's completion script, made from the parser so that it cannot fall behind."""

from argparse import ArgumentParser

import shtab

_BY_METAVAR = {"PATH": shtab.FILE, "FILE:LINE": shtab.FILE, "JAR": shtab.FILE, "DIR": shtab.DIRECTORY}


def script(parser: ArgumentParser, shell: str) -> str:
    for command in parser.get_default("commands").values():
        for action in command._actions:
            if action.metavar in _BY_METAVAR:
                action.complete = _BY_METAVAR[action.metavar]
    return shtab.complete(parser, shell)
