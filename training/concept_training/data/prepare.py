"""Gathers triplets, splits them by project, removes duplicates and writes them out."""

import csv
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import xxhash
from tqdm import tqdm

from concept_model.bundle import InputForm
from concept_model.errors import UserError
from concept_model.graph_inputs import PlainGraph
from concept_model.words import spaced, words
from concept_server.workbench import in_workers
from concept_training.data import trees
from concept_training.data.codesearchnet import read_codesearchnet
from concept_training.data.memory import collector_paused
from concept_training.data.triplet import FORMAT, SPLITS, SUMMARY, Split, Summary, Triplet
from concept_training.jsonl import write_jsonl
from concept_training.labelled import LabelledQuery

_MAX_USES_OF_A_QUERY = 2


@dataclass(frozen=True)
class Sources:
    trees: list[Path] = field(default_factory=list)
    codesearchnet: list[Path] = field(default_factory=list)
    texts: list[Path] = field(default_factory=list)
    queries: dict[str, dict[str, list[LabelledQuery]]] = field(default_factory=dict)
    """By project, then by origin: `labelled` or `check`."""
    splits: dict[str, Split] = field(default_factory=dict)
    max_files: int = 8000
    """Of one tree, so that no project drowns the others."""
    paper_only: bool = False


@collector_paused()
def prepare(sources: Sources, form: InputForm, out: Path, seed: int = 0) -> Summary:
    dropped: Counter[str] = Counter()
    splits = dict(sources.splits)
    triplets = list(gather(sources, form, dropped))
    for split, triplet in read_codesearchnet(sources.codesearchnet, form, dropped):
        if split and splits.setdefault(triplet.project, split) != split:
            dropped["project already in another split"] += 1
        else:
            triplets.append(triplet)
    splits = _split_the_rest({triplet.project for triplet in triplets}, splits, seed)
    by_split = {split: [t for t in triplets if splits[t.project] == split] for split in SPLITS}
    by_split["train"] += _texts(sources.texts, form)
    return write(by_split, form, dropped, out)


def gather(sources: Sources, form: InputForm, dropped: Counter[str]) -> Iterator[Triplet]:
    jobs: list[trees.TreeJob] = []
    names = Counter(tree.resolve().name for tree in sources.trees)
    for tree in sources.trees:
        name = tree.resolve().name
        if not tree.is_dir():
            raise UserError(f"{tree}: no such folder")
        project = name if names[name] == 1 else str(tree)
        labels = trees.labels_of(sources.queries.get(name, {}))
        for batch in trees.file_batches(tree, labels, sources.max_files):
            jobs.append(trees.TreeJob(project, tree, *batch, form, sources.paper_only))
    done = (
        in_workers(trees.read_tree, jobs, len(jobs))
        if len(jobs) > 2
        else zip(jobs, map(trees.read_tree, jobs), strict=True)
    )
    found = {id(job): result for job, result in tqdm(done, "Reading", len(jobs), leave=False, disable=None)}
    for job in jobs:  # in a fixed order, whichever finished first
        dropped += found[id(job)].dropped
        yield from found[id(job)].triplets


def write(by_split: dict[Split, list[Triplet]], form: InputForm, dropped: Counter[str], out: Path) -> Summary:
    kept = _without_duplicates(by_split, dropped)
    if not any(triplet.query for triplets in kept.values() for triplet in triplets):
        raise UserError("found nothing to learn from: no Javadoc, comments or labelled queries")
    out.mkdir(parents=True, exist_ok=True)
    digest = xxhash.xxh3_64()
    for split in SPLITS:
        write_jsonl(out / f"{split}.jsonl", kept[split])
        digest.update((out / f"{split}.jsonl").read_bytes())
    projects = {str(split): sorted({t.project for t in kept[split]}) for split in SPLITS}
    counts = {str(split): dict(Counter(t.origin for t in kept[split])) for split in SPLITS}
    summary = Summary(FORMAT, digest.hexdigest(), form, projects, counts, dict(dropped.most_common()))
    (out / SUMMARY).write_bytes(msgspec.json.format(msgspec.json.encode(summary)))
    return summary


def read_splits(table: Path) -> dict[str, Split]:
    """From a tab-separated file with the columns `name` and `split`."""
    splits = {}
    with table.open(encoding="utf-8-sig", newline="") as lines:
        for number, row in enumerate(csv.DictReader(lines, delimiter="\t"), 2):
            if row.get("split") == "ranker":  # the encoder must never read these, as it never reads dev
                row["split"] = "dev"
            if (split := row.get("split")) not in SPLITS or not row.get("name"):
                raise UserError(
                    f"{table}:{number}: expected a `name`, and a `split` of train, ranker, dev or test"
                )
            splits[row["name"]] = SPLITS[SPLITS.index(split)]
    return splits


def _split_the_rest(projects: set[str], splits: dict[str, Split], seed: int) -> dict[str, Split]:
    """With no splits given, a tenth of the projects go to test and a tenth to dev. The rest is train."""
    rest = sorted(projects - splits.keys())
    random.Random(seed).shuffle(rest)
    held = 0 if splits or len(rest) < 2 else max(1, len(rest) // 10)
    order: list[Split] = []
    order += ["test"] * held
    order += ["dev"] * (held if len(rest) > 2 else 0)
    order += ["train"] * len(rest)
    return splits | dict(zip(rest, order, strict=False))


def _without_duplicates(
    by_split: dict[Split, list[Triplet]], dropped: Counter[str]
) -> dict[Split, list[Triplet]]:
    """Test comes first, so that no copy of a test pair is left to train on."""
    code_seen: set[tuple[str, str]] = set()
    query_splits: dict[str, Split] = {}
    query_uses: Counter[str] = Counter()
    kept: dict[Split, list[Triplet]] = {split: [] for split in SPLITS}
    for split in SPLITS[::-1]:
        for triplet in by_split[split]:
            query, problem = triplet.query.lower(), None
            code = triplet.code, triplet.origin
            if triplet.origin in ("labelled", "check"):
                pass
            elif code in code_seen and (query or split == "train"):
                problem = "duplicate code"
            elif query and query_splits.setdefault(query, split) != split:
                problem = "query also in a held-out split"
            elif query and query_uses[query] >= (_MAX_USES_OF_A_QUERY if split == "train" else 1):
                problem = "duplicate query"
            if problem:
                dropped[problem] += 1
            else:
                code_seen.add(code)
                query_uses[query] += 1
                kept[split].append(triplet)
    return kept


def _texts(files: Iterable[Path], form: InputForm) -> Iterator[Triplet]:
    for file in files:
        for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
            text = line if form == "code" else spaced(words(line))
            if text.strip():
                yield Triplet(
                    file.stem, "text", file.name, number, "", False, "", text, PlainGraph([], [], [])
                )
