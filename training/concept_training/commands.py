"""The subcommands of `concept-search-train`. Each imports what it needs, and no more."""

import json
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from concept_model.bundle import LIBRARY_RANKER, MANIFEST, RANKER, Bundle, rankers_of
from concept_model.errors import UserError
from concept_training.config import PRESETS
from concept_training.data.triplet import SUMMARY, check_form, read_triplets
from concept_training.labelled import LabelledQuery, open_projects, read_queries
from concept_training.output import new_folder


def adapt(arguments: Namespace) -> None:
    if not arguments.minutes > 0:
        raise UserError("--minutes must be more than 0")
    queries = [query for file in arguments.queries for query in read_queries(file)]
    with new_folder(arguments.out, arguments.overwrite, MANIFEST) as folder:
        from concept_training.adapt import adapt

        adapt(arguments.path, queries, Bundle.open(arguments.model), folder, 60 * arguments.minutes)
    print(f"Wrote {arguments.out}. Search with --model {arguments.out}")


def prepare(arguments: Namespace) -> None:
    from concept_training.data.prepare import Sources, prepare, read_splits

    files = [source for source in arguments.sources if source.is_file()]
    trees = [source for source in arguments.sources if source not in files]
    queries: dict[str, dict[str, list[LabelledQuery]]] = {}
    for origin, query_files in (("labelled", arguments.queries), ("check", arguments.check_queries)):
        for file in query_files:
            if file.stem not in {tree.resolve().name for tree in trees}:
                raise UserError(f"{file}: no tree is called {file.stem}")
            queries.setdefault(file.stem, {}).setdefault(origin, []).extend(read_queries(file))
    splits = read_splits(arguments.splits) if arguments.splits else {}
    sources = Sources(
        trees, files, arguments.texts, queries, splits, arguments.max_files, arguments.paper_only
    )
    with new_folder(arguments.out, arguments.overwrite, SUMMARY) as folder:
        summary = prepare(sources, arguments.form, folder, arguments.seed)
    for split, counts in summary.kept.items():
        print(f"{split}, {len(summary.projects[split])} projects:", _counts(counts))
    print("dropped:", _counts(summary.dropped))


def fit(arguments: Namespace) -> None:
    changes: dict[str, object] = {}
    for setting in arguments.set:
        name, _, text = setting.partition("=")
        changes[name] = text
        with suppress(ValueError):  # a bare word stays a string
            changes[name] = json.loads(text)
    changes |= {name: value for name in ("base", "teacher") if (value := getattr(arguments, name))}
    config = PRESETS[arguments.preset].changed(**changes)
    if not config.base:
        raise UserError("this preset continues another model: give it with --base")
    from concept_training.fit import fit

    fit(config, arguments.data, arguments.out, arguments.score_on, arguments.max_steps)


def compare(arguments: Namespace) -> None:
    from concept_training import comparison

    ranks = comparison.read_runs(arguments.baseline, arguments.joint)
    print(comparison.table(ranks))
    if arguments.plot:
        comparison.plot(ranks, arguments.plot)


def export(arguments: Namespace) -> None:
    with new_folder(arguments.out, arguments.overwrite, MANIFEST) as folder:
        from concept_training.checkpoint import average, open_model
        from concept_training.export import export

        model = open_model(arguments.source)
        if arguments.average_with:
            average(model, open_model(arguments.average_with))
        changes = {"pooling": arguments.pooling, "input_form": arguments.form}
        if arguments.no_graph:
            model.graph, changes["fusion"] = None, "none"
        model.config = model.config.changed(**{name: value for name, value in changes.items() if value})
        name = arguments.name or arguments.out.resolve().name
        bundle = export(
            model, folder, name, _general_rankers(), not arguments.float32, not arguments.no_joint_vectors
        )
        size = sum(file.stat().st_size for file in folder.iterdir()) / 1e6
    agreement = bundle.manifest.provenance["lowest cosine with torch"]
    print(f"Wrote {arguments.out}: {size:.1f} MB, lowest cosine with torch {agreement}")


def fit_words(arguments: Namespace) -> None:
    from concept_training.word_fit import fit_words

    count = fit_words(arguments.data, Bundle.open(arguments.model))
    print(f"Fitted a table of {count:,} words for {arguments.model}")


def fit_ranker(arguments: Namespace) -> None:
    from concept_training import judge_fit, ranker_examples, ranker_fit

    projects = open_projects(arguments.corpus, arguments.queries, arguments.model)
    weights = ranker_fit.fit(examples := ranker_examples.collect(projects), _unused(arguments.model))
    weights.judge = judge_fit.fit_judge(examples, weights)
    ranker_fit.install(weights, arguments.model, projects)
    print(f"Fitted the ranker of {arguments.model} to {sum(len(p.queries) for p in projects):,} queries")


def fit_library_ranker(arguments: Namespace) -> None:
    from concept_training import library_ranker, ranker_fit

    if not (arguments.model or arguments.out):
        raise UserError("give the BUNDLE that gets the ranker, or --out FILE")
    workspaces = open_projects(arguments.corpus, arguments.workspace_queries, arguments.model)
    with TemporaryDirectory() as archives:
        libraries = [
            library_ranker.open_library(arguments.corpus, f, Path(archives), arguments.model)
            for f in arguments.queries
        ]
        weights = ranker_fit.fit(library_ranker.collect(libraries, workspaces), _unused(arguments.model))
    if arguments.out:
        arguments.out.write_bytes(msgspec.json.encode(weights) + b"\n")
    else:
        ranker_fit.install(weights, arguments.model, libraries, LIBRARY_RANKER)
    count = sum(len(library.queries) for library in libraries)
    print(f"Fitted {arguments.out or arguments.model} to {count:,} queries")


def _unused(model: Path | None) -> list[str]:
    """The signals that are always zero for this model. Their weights would be noise for another."""
    return ["graph."] * (not Bundle.open(model).manifest.joint_vectors)


def score(arguments: Namespace) -> None:
    from concept_training.data.codesearchnet import read_codebase
    from concept_training.evaluate import bundle_ranks, codebase_ranks, mean_reciprocal

    bundle = Bundle.open(arguments.model)
    form = bundle.manifest.encoder.input_form
    if arguments.codebase:
        scored = codebase_ranks(bundle, *read_codebase(arguments.codebase, arguments.data, form))
    else:
        check_form(arguments.data, form)
        if not (
            pairs := [t for t in read_triplets(arguments.data, arguments.split) if t.origin == "javadoc"]
        ):
            raise UserError(f"{arguments.data} has no Javadoc pairs in its {arguments.split} split")
        scored = bundle_ranks(bundle, pairs)
    for name, ranks in scored.items():
        print(f"{name}: MRR {mean_reciprocal(ranks):.4f} over {len(ranks):,} queries")


def _general_rankers() -> dict[str, bytes]:
    """The bundled rankers' signals are standardised, so they suit any encoder. The cosine floor does not."""
    rankers = rankers_of(Bundle.open())
    return rankers | {
        RANKER: json.dumps(json.loads(rankers[RANKER]) | {"min_cosine": -1, "judge": None}).encode()
    }


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items()) or "none"
