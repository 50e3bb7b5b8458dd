"""How often everyday questions find an accepted answer in a JDK's `src.zip`, beside simpler rankings."""

import argparse
import json
from pathlib import Path
from statistics import fmean

from concept_server.service import FOR_ENOUGH_VECTORS, Result, Service, TextRequest
from concept_server.settings import Settings
from concept_server.workbench import Workbench
from concept_training.labelled import DEPTH
from quality import SYSTEMS, with_vectors_at

QUESTIONS = sorted((Path(__file__).parent / "jdk").glob("*.jsonl"))


def full_name(result: Result) -> str:
    _module, *package, _file = result.path.split("/")
    return ".".join([*package, result.title])


def as_on_the_command_line(service: Service, query: str) -> list[Result]:
    return service.search(TextRequest.of(query, DEPTH), FOR_ENOUGH_VECTORS).results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="src.zip of JDK 9 or later")
    parser.add_argument("--workspace", type=Path, nargs="*", default=[], help="searched together with it")
    parser.add_argument(
        "--cold", action="store_true", help="build no vectors but those that a search asks for"
    )
    parser.add_argument("--model", default="", help="a bundle's folder")
    arguments = parser.parse_args()
    settings = Settings(model=arguments.model, libraries=(str(arguments.sources.resolve(strict=True)),))
    bench = (Service if arguments.cold else Workbench)(arguments.workspace, settings)
    systems = {name: search for name, search in SYSTEMS.items() if search} | {
        "With the public API's vectors": with_vectors_at(lambda snapshot: ~snapshot.internal),
        "Concept Search": lambda bench, query: bench.results(query, DEPTH),
    }
    if arguments.cold:
        systems = {"As on the command line": as_on_the_command_line}
    print("| Ranking | Questions | First | In the top five | MRR@10 |\n|---|---|---|---|---|")
    for file in QUESTIONS:
        questions = list(map(json.loads, file.read_text().splitlines()))
        for name, search in systems.items():
            hits = [
                [full_name(r) in each["accepted"] for r in search(bench, each["query"])] for each in questions
            ]
            first, five = (fmean(any(own[:depth]) for own in hits) for depth in (1, 5))
            mrr = fmean(1 / (1 + own.index(True)) if any(own) else 0 for own in hits)
            print(f"| {name} | {file.stem} ({len(hits)}) | {first:.0%} | {five:.0%} | {mrr:.3f} |")


if __name__ == "__main__":
    main()
