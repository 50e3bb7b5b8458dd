"""Generated Java projects with Javadoc, and a way to run the training command."""

import itertools
import json
import re
from pathlib import Path

from concept_training.cli import main

VERBS = {"load": "Reads", "erase": "Removes", "check": "Validates", "emit": "Prints", "merge": "Combines"}
NOUNS = "invoice ticket parcel recipe harbour violin glacier tractor lantern meadow saddle comet".split()  # noqa: SIM905


def java_project(root: Path, flavour: str) -> Path:
    """A class for each noun, and a documented method in it for each verb."""
    root.mkdir(parents=True)
    for noun in NOUNS:
        methods = [
            f"""
    /** {said} the {flavour} {noun} of a customer. */
    int {verb}{flavour.title()}{noun.title()}(Store store, int count) {{
        // every {flavour} {noun} has to {verb} in time
        int total = store.{verb}(count, "{flavour}");
        return total + {noun}Size;
    }}"""
            for verb, said in VERBS.items()
        ]
        (root / f"{noun.title()}.java").write_text(f"class {noun.title()} {{{''.join(methods)}\n}}\n")
    return root


def kotlin_project(root: Path, flavour: str) -> Path:
    """The same methods, on the same lines."""
    for file in list(java_project(root, flavour).iterdir()):
        text = re.sub(r"int (\w+)\(Store.*\)", r"fun \1(store: Store, count: Int): Int", file.read_text())
        file.with_suffix(".kt").write_text(text.replace("int total", "val total").replace(";", ""))
        file.unlink()
    return root


def labelled_queries(file: Path, flavour: str) -> Path:
    lines = [
        {
            "query": f"how to {said.lower()[:-1]} a {flavour} {noun}",
            "relevant": [{"path": f"{noun.title()}.java", "line": 3 + 6 * index}],
        }
        for noun, (index, said) in itertools.product(NOUNS, enumerate(VERBS.values()))
    ]
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return file


def train(*arguments: object) -> int:
    return main([str(argument) for argument in arguments])


def fit_arguments(
    data: Path, base: Path, out: Path, preset: str = "paper-small", **settings: object
) -> list[str]:
    small = {
        "input_form": "concept",
        "epochs": 2,
        "batch": 12,
        "learning_rate": 2e-3,
        "graph_width": 16,
        "node_dimensions": 8,
    }
    changes = [f"--set={name}={json.dumps(value)}" for name, value in (small | settings).items()]
    return ["fit", str(data), "--preset", preset, "--base", str(base), "--out", str(out), *changes]
