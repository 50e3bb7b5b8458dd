"""`concept-search-train`: its arguments. Commands are imported late, since torch is slow to load."""

import argparse
import logging
import sys
from pathlib import Path

from concept_model.errors import UserError
from concept_training.config import PRESETS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="concept-search-train", description="Train models for Concept Search."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    def files(command: argparse.ArgumentParser, option: str, help: str, required: bool = False) -> None:
        command.add_argument(
            option,
            type=Path,
            nargs="+",
            action="extend",
            default=[],
            required=required,
            metavar="FILE",
            help=help,
        )

    adapt = command("adapt", "teach the bundled model your code, and write a new bundle")
    adapt.add_argument("path", type=Path, metavar="PATH", help="a source tree")
    adapt.add_argument("--minutes", type=float, default=10, metavar="N", help="time to train for (10)")
    adapt.add_argument("--model", type=Path, metavar="DIR", help="start from this bundle")
    files(adapt, "--queries", "labelled queries about the tree")

    prepare = command("prepare", "turn source trees and CodeSearchNet files into triplets")
    prepare.add_argument(
        "sources", type=Path, nargs="+", metavar="SOURCE", help="a tree, or a .jsonl(.gz) file"
    )
    prepare.add_argument("--form", choices=("concept", "code"), default="concept", help="the encoder's input")
    prepare.add_argument(
        "--splits", type=Path, metavar="TSV", help="columns `name` and `split` (else random)"
    )
    prepare.add_argument("--seed", type=int, default=0, help="for the random split (0)")
    prepare.add_argument(
        "--max-files",
        type=int,
        default=8000,
        metavar="N",
        help="of each tree, or all that have labels (8000)",
    )
    prepare.add_argument("--paper-only", action="store_true", help="only methods with their Javadoc")
    files(prepare, "--queries", "NAME.jsonl: labelled queries to train on, for the tree NAME")
    files(prepare, "--check-queries", "NAME.jsonl: labelled queries to score after each epoch")
    files(prepare, "--texts", "English, one sentence a line, for distillation")

    fit = command("fit", "train a model, or resume the run in --out")
    fit.add_argument("data", type=Path, metavar="DATA", help="what `prepare` wrote")
    fit.add_argument("--preset", choices=PRESETS, required=True)
    fit.add_argument("--base", metavar="MODEL", help="a Hugging Face name, a run or a bundle to start from")
    fit.add_argument("--teacher", metavar="MODEL", help="a model to distil")
    fit.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")
    fit.add_argument("--score-on", choices=("dev", "test"), default="dev", help="the split for MRR (dev)")
    fit.add_argument("--max-steps", type=int, metavar="N", help="pause after this step")

    compare = command("compare", "tabulate and plot a baseline run against a CCGNN run, with paired t-tests")
    compare.add_argument("baseline", type=Path, metavar="BASELINE_RUN")
    compare.add_argument("joint", type=Path, metavar="CCGNN_RUN")
    compare.add_argument("--plot", type=Path, metavar="PNG", help="where to draw MRR by epoch")

    export = command("export", "turn a Hugging Face encoder or a run into a bundle")
    export.add_argument("source", metavar="MODEL", help="a Hugging Face name or folder, or a run")
    export.add_argument("--name", help="shown by `status` (the name of --out)")
    export.add_argument("--pooling", choices=("cls", "mean"), help="(what the model declares, else cls)")
    export.add_argument("--form", choices=("concept", "code"), help="(what it was trained on, else concept)")
    export.add_argument("--average-with", metavar="MODEL", help="go half the way back to where the run began")
    export.add_argument("--no-graph", action="store_true", help="the CCGNN_nograph encoder alone")
    export.add_argument(
        "--no-joint-vectors", action="store_true", help="keep the graph network, but index without it"
    )
    export.add_argument("--float32", action="store_true", help="do not quantise")

    words = command("fit-words", "fit a bundle's word table, in place; then fit its rankers again")
    words.add_argument("data", type=Path, metavar="DATA", help="what `prepare` wrote")
    words.add_argument("model", type=Path, metavar="BUNDLE")

    ranker = command("fit-ranker", "fit a bundle's ranker to labelled queries, in place")
    ranker.add_argument("model", type=Path, metavar="BUNDLE")
    ranker.add_argument("--corpus", type=Path, required=True, metavar="DIR", help="holds the trees")
    files(ranker, "--queries", "NAME.jsonl: labelled queries for the tree NAME", required=True)

    second = command("fit-library-ranker", "fit the ranker that is added for libraries' declarations")
    second.add_argument("model", nargs="?", type=Path, metavar="BUNDLE")
    second.add_argument("--corpus", type=Path, required=True, metavar="DIR", help="holds the trees")
    files(second, "--queries", "NAME.jsonl: labelled queries for the tree NAME as a library", required=True)
    files(second, "--workspace-queries", "the same for trees that serve as workspaces", required=True)
    second.add_argument("--out", type=Path, metavar="FILE", help="write it here, and not into the bundle")

    score = command("score", "score a bundle by the paper's protocol")
    score.add_argument(
        "data", type=Path, metavar="DATA", help="what `prepare` wrote, or CodeSearchNet's queries"
    )
    score.add_argument(
        "--codebase", type=Path, metavar="FILE", help="rank CodeSearchNet's queries against all of this"
    )
    score.add_argument("--model", type=Path, metavar="DIR", help="(the bundled model)")
    score.add_argument("--split", choices=("dev", "test"), default="test")

    for each in (adapt, prepare, fit, export):
        each.add_argument("--out", type=Path, required=True, metavar="DIR")
    for each in (adapt, prepare, export):
        each.add_argument("--overwrite", action="store_true", help="replace what an earlier run wrote there")
    return parser


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="concept-search-train: %(message)s")
    try:
        from concept_training import commands

        getattr(commands, arguments.command.replace("-", "_"))(arguments)
    except ModuleNotFoundError as error:
        return _fail(f"{error.name} is missing; install the extra for training: pip install '.[train]'")
    except (UserError, OSError) as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        _fail("interrupted")
        return 130
    return 0


def _fail(message: str) -> int:
    print(f"concept-search-train: {message}", file=sys.stderr)
    return 2
