"""Teaches a bundle one team's code, and keeps the result only if it is no worse on held-back data."""

import random
import shutil
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import xxhash

from concept_model.bundle import MANIFEST, Bundle, rankers_of
from concept_model.errors import UserError
from concept_training.checkpoint import average, open_model
from concept_training.config import Config
from concept_training.data.prepare import Sources, gather, write
from concept_training.data.triplet import Triplet, read_triplets
from concept_training.evaluate import bundle_ranks, mean_reciprocal
from concept_training.export import export
from concept_training.fit import fit
from concept_training.labelled import LabelledQuery, Project

MIN_PAIRS = 100
MIN_QUERIES = 20
_HELD_BACK = 5  # one in five
_MAX_HELD_PAIRS = 2000
# What two cores get through in a second; preparing more than a run can use would only delay it.
_PAIRS_A_SECOND = 40
_CREDITS = ("LICENSE", "NOTICE")


def adapt(tree: Path, queries: list[LabelledQuery], start: Bundle, out: Path, seconds: float) -> None:
    """Fills the empty folder `out` with a bundle."""
    if 0 < len(queries) < MIN_QUERIES:
        raise UserError(
            f"{len(queries)} labelled queries are too few to hold some back; give {MIN_QUERIES} or none"
        )
    queries = random.Random(0).sample(queries, len(queries))
    held_queries, taught_queries = (
        queries[: len(queries) // _HELD_BACK],
        queries[len(queries) // _HELD_BACK :],
    )
    original = open_model(str(start.folder))

    with TemporaryDirectory() as scratch:
        data, run, candidate = (Path(scratch) / name for name in ("data", "run", "candidate"))
        held_pairs = _prepare(tree, taught_queries, original.config, seconds, data)

        def scores(bundle: Bundle) -> dict[str, float]:
            ranks = bundle_ranks(bundle, held_pairs)["CCGNN_nograph"]
            found = {f"MRR of {len(ranks):,} comments and names": mean_reciprocal(ranks)}
            if held_queries:
                searched = Project.open(tree, held_queries, bundle.folder).reciprocal_ranks()
                found[f"MRR@10 of {len(searched):,} labelled queries"] = fmean(searched)
            return found

        before = scores(start)
        model = fit(_config(original.config, start), data, run, seconds=seconds).cpu()
        average(model, original)
        candidate.mkdir()
        name = f"{start.manifest.name}+{tree.resolve().name}"
        adapted = export(
            model, candidate, name, rankers_of(start), joint_vectors=start.manifest.joint_vectors
        )
        after = scores(adapted)

        print(f"{'Held back':<40}{'before':>8}{'after':>8}")
        for name in before:
            print(f"{name:<40}{before[name]:>8.3f}{after[name]:>8.3f}")
        if any(after[name] < before[name] for name in before):
            print("Training made a score worse, so the bundle is the starting model, unchanged.")
            adapted = start
        for name in (MANIFEST, *adapted.manifest.checksums):
            shutil.copyfile(adapted.folder / name, out / name)
    for name in _CREDITS:
        if (start.folder / name).exists():
            shutil.copyfile(start.folder / name, out / name)


def _prepare(
    tree: Path, queries: list[LabelledQuery], config: Config, seconds: float, out: Path
) -> list[Triplet]:
    """Writes the training data, and returns pairs from files that it leaves out."""
    dropped: Counter[str] = Counter()
    sources = Sources([tree], queries={tree.resolve().name: {"labelled": queries}})
    triplets = list(gather(sources, config.input_form, dropped))
    random.Random(0).shuffle(triplets)
    labelled = [t for t in triplets if t.origin == "labelled"]
    if queries and not labelled:
        raise UserError("no label points at a declaration: `path` is relative to PATH, `line` is the name's")
    mined = [t for t in triplets if t.query and t.origin != "labelled"]
    paths = sorted({t.path for t in mined}, key=lambda path: xxhash.xxh32_intdigest(path.encode()))
    held_paths = set(paths[1::_HELD_BACK])
    held = list({(t.path, t.line): t for t in mined if t.path in held_paths}.values())[:_MAX_HELD_PAIRS]
    taught = [t for t in mined if t.path not in held_paths][: max(MIN_PAIRS, int(_PAIRS_A_SECOND * seconds))]
    if len(mined) < MIN_PAIRS or len(held) < 10:
        raise UserError(
            f"too little to learn from: {tree} has {len(mined)} Javadoc sentences, comments and long method "
            f"names in {len(paths)} files, and adapting needs {MIN_PAIRS}, spread over several files"
        )
    write({"train": labelled + taught, "dev": [], "test": held}, config.input_form, dropped, out)
    return list(read_triplets(out, "test"))


def _config(original: Config, start: Bundle) -> Config:
    return original.changed(
        base=str(start.folder),
        layers=0,
        epochs=3,
        batch=32,
        learning_rate=2e-4,
        graph_learning_rate=1e-4,
        freeze_words=True,
        mix={"javadoc": 1, "summary": 1, "detail": 1, "comment": 1, "name": 1, "labelled": 4},
        hard_negatives=0,  # on a CPU, more steps gain more than harder ones
        hide_words=0.25,
        contrast=1,
        nograph=1,
    )
