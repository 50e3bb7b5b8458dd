"""`concept-search`: arguments in, an exit code out. Commands are imported late, to start quickly."""

import argparse
import errno
import io
import logging
import os
import sys
from pathlib import Path

from concept_model.errors import UserError, load_failure
from concept_server.cli.text import note

FOUND, NOT_FOUND, ERROR, INTERRUPTED = 0, 1, 2, 130

_SEARCH_HELP = """filters, anywhere in the query:
  path:TEXT  -path:TEXT   only, or never, paths with this text (* and ? are wildcards)
  kind:KIND  -kind:KIND   method, constructor, field, constant, type, class, interface, enum, ...
  lang:java  lang:kotlin
  tests:no  tests:only  tests:yes
  scope:libraries         the project's dependencies and its JDK; scope:all adds the workspace
  callers:Class.method  callees:Class.method  implementations:Class.method
  "exactly this text"     as the whole query"""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"concept-search {version('concept-search')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="concept-search", description="Search Java and Kotlin code in plain English."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
        layout = argparse.RawDescriptionHelpFormatter
        return commands.add_parser(
            name, help=summary, description=summary, epilog=epilog, formatter_class=layout
        )

    search = command("search", "find the declarations that answer a query", _SEARCH_HELP)
    search.add_argument(
        "query", metavar="QUERY", help="a sentence, a name, or pasted text; - reads standard input"
    )
    similar = command("similar", "find methods that do the same job as one, whatever their names")
    similar.add_argument("location", metavar="FILE:LINE", help="any line of the method, or lines as 12-20")
    index = command("index", "build the whole index now")
    status = command("status", "show what is indexed, what was skipped and why, and the libraries")
    status.add_argument("--all", action="store_true", help="list every skipped file and every library")
    graph = command("graph", "print the concept graph of a method")
    graph.add_argument("location", metavar="FILE:LINE", help="any line of the method")
    graph.add_argument("--workspace", action="store_true", help="what leads to it and what it reaches")
    graph.add_argument("--depth", type=int, default=1, metavar="N", help="steps that --workspace follows (1)")
    command("clear", "delete every stored index and vector")
    lsp = command("lsp", "run the language server on standard input and output")
    lsp.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # some editors always pass it
    mcp = command("mcp", "serve coding agents over MCP on standard input and output")
    completions = command("completions", "print a script that lets a shell complete these commands")
    completions.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))

    for each in (search, similar, index, status, graph, mcp):
        what = "the folder or the file to search (.)" if each in (search, similar) else "the folder (.)"
        each.add_argument("path", nargs="?", type=Path, default=Path(), metavar="PATH", help=what)
        each.add_argument("--alone", action="store_true", help="read nothing of the project around PATH")
    for each in (search, similar):
        each.add_argument("-n", dest="limit", type=int, default=10, metavar="N", help="results to show (10)")
        each.add_argument("--explain", action="store_true", help="show what raised and lowered each result")
        each.add_argument("--vimgrep", action="store_true", help="print path:line:column: text, for editors")
        each.add_argument("--wait", action="store_true", help="build every vector first, however many")
    for each in (search, similar, index, status):
        each.add_argument(
            "--scope",
            choices=("workspace", "libraries", "all"),
            help="libraries: the dependencies and the JDK",
        )
    for each in (search, similar, status, graph):
        each.add_argument("--json", action="store_true", help="print JSON")
    for each in (search, similar, index, status, graph, lsp, mcp):
        each.add_argument(
            "--library",
            action="append",
            default=[],
            type=Path,
            metavar="JAR",
            help="also search these sources",
        )
        each.add_argument(
            "--jdk", type=Path, metavar="DIR", help="the JDK to search, in place of the project's"
        )
        each.add_argument("--model", default="", metavar="DIR", help="use this model bundle")
        each.add_argument(
            "--exclude", action="append", default=[], metavar="PATTERN", help="skip paths, as in .gitignore"
        )
        each.add_argument("--no-ignore", action="store_true", help="also read what .gitignore excludes")
        each.add_argument("--workers", type=int, default=0, metavar="N", help="processes for indexing")
    parser.set_defaults(commands=commands.choices)
    return parser


def _arguments() -> argparse.Namespace:
    parser = _parser()
    name, *rest = sys.argv[1:] or [""]
    if command := parser.get_default("commands").get(name):
        # Lets options stand between QUERY and PATH, which plain parsing refuses before Python 3.12.
        parse = command.parse_args if "--" in rest else command.parse_intermixed_args
        return argparse.Namespace(command=name, **vars(parse(rest)))
    return parser.parse_args()


def main() -> int:
    # The matrices of a query are small: BLAS threads would only fight the indexing workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="concept-search: %(message)s")
    try:
        try:
            return _run(_arguments())
        finally:
            if sys.stdout and not sys.stdout.closed:
                sys.stdout.flush()
    except UserError as error:
        return _fail(str(error))
    except ImportError as error:
        return _fail(load_failure(error))
    except KeyboardInterrupt:
        return _fail("interrupted; the work done so far is kept", INTERRUPTED)
    except MemoryError:
        return _fail("out of memory; try fewer --workers, or a smaller folder")
    except OSError as error:
        # Python would otherwise try again to write what is left, as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        # Windows reports a closed pipe as an invalid argument, but so it does a bad name and much else.
        is_invalid = os.name == "nt" and error.errno == errno.EINVAL
        is_closed = isinstance(error, BrokenPipeError) or (
            is_invalid and not error.filename and not getattr(error, "winerror", None)
        )
        return FOUND if is_closed else _fail(f"cannot go on: {error.strerror or error}")
    except Exception:
        logging.exception("internal error")
        return ERROR


def _run(arguments: argparse.Namespace) -> int:
    # On Windows, a pipe would get a legacy code page, which editors do not expect and most names do not fit.
    is_chosen = os.environ.get("PYTHONIOENCODING") and not sys.flags.ignore_environment
    encoding = "utf-8" if os.name == "nt" and not is_chosen else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if arguments.command == "completions":  # a shell may run this as it starts, so the server stays unloaded
        from concept_server.cli.completions import script

        print(script(_parser(), arguments.shell))
        return FOUND
    from concept_server.cli import commands

    return FOUND if getattr(commands, arguments.command)(arguments) else NOT_FOUND


def _fail(message: str, code: int = ERROR) -> int:
    note(message)
    return code
