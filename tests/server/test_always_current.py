"""After any sequence of changes, an index that was kept up to date answers like a fresh one."""

import random
import shutil
from pathlib import Path

import pytest
from workspaces import Searcher, contents, indexed, refreshed, write

from concept_server.store import cache, stored_index

VERBS = ["read", "close", "parse", "send"]
NOUNS = ["File", "Socket", "Date"]
QUERIES = ["read the file", "closeSocket", "cannot parse the date", "sokcet kind:method", "send path:p1"]
QUERIES += [
    "callers:File.readDate",
    "implementations:Socket",
    "GET /read/Date",
    "Sorry, 3 could not send",
    '"the Date"',
]


def some_class(rng: random.Random) -> str:
    def method() -> str:
        verb, noun = rng.choice(VERBS), rng.choice(NOUNS)
        body = f'{rng.choice(["", "other."])}read{noun}("cannot {verb} the {noun}"); show("{verb}.failed");'
        return f'@GetMapping("/{verb}/{noun}") void {verb}{noun}() {{ {body} }}\n'

    members = "".join("\n" * rng.randrange(3) + method() for _ in range(rng.randrange(4)))
    return (
        "class {} extends {} {{ {} other;\n".format(*rng.sample(NOUNS, 3))
        + members
        + rng.choice(["}", "}", "}", "void half("])
    )


def change(root: Path, rng: random.Random) -> None:
    files = sorted(root.rglob("*.java"))
    package, other = (root / f"p{number}" for number in rng.sample(range(5), 2))
    target = package / f"C{rng.randrange(8)}.java"
    match rng.choice(
        ["write"] * 6 + ["move", "copy", "delete", "move package", "delete package", "ignore", "text", "text"]
    ):
        case "move" if files and package.exists():
            rng.choice(files).replace(target)
        case "copy" if files:
            write(package, {target.name: rng.choice(files).read_text()})
        case "delete" if files:
            rng.choice(files).unlink()
        case "move package" if package.exists() and not other.exists():
            package.rename(other)
        case "delete package" if package.exists():
            shutil.rmtree(package)
        case "text":
            key, verb = rng.choices(VERBS, k=2)
            write(package, {"messages.properties": f"{key}.failed=Sorry, {{0}} could not {verb}"})
        case "ignore":
            write(root, {".gitignore": rng.choice(["", package.name, target.name])})
        case _:
            write(package, {target.name: some_class(rng)})


def assert_like_fresh(service: Searcher, root: Path) -> None:
    """The vectors stay shared: an int8 model's output varies a little with the rest of its batch."""
    copy = shutil.copytree(root, root.with_name("copy"))
    fresh = indexed(copy)
    assert contents(service) == contents(fresh)
    for query in QUERIES:
        kept, expected = service.ask(query, 50), fresh.ask(query, 50)
        assert kept.complete
        assert [(r.path, r.name_start, r.end, r.match, r.route) for r in kept.results] == [
            (r.path, r.name_start, r.end, r.match, r.route) for r in expected.results
        ]
        assert [r.score for r in kept.results] == pytest.approx([r.score for r in expected.results], abs=2e-3)
    shutil.rmtree(copy)
    shutil.rmtree(cache.workspace_folder(copy), ignore_errors=True)


@pytest.mark.parametrize("seed", range(4))
def test_changes_on_disk(tmp_path: Path, seed: int, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(stored_index, "_MIN_ROWS_FOR_VECTOR_FILE", 3)
    monkeypatch.setattr(stored_index, "_MAX_SMALL_SEGMENTS", 3)
    rng = random.Random(seed)
    root = write(tmp_path.resolve() / "project", {f"p{n % 3}/C{n}.java": some_class(rng) for n in range(8)})
    windows = [indexed(root), indexed(root)]
    for step in range(1, 41):
        for _ in range(rng.randint(1, 3)):
            change(root, rng)
        if rng.random() < 0.2:
            windows[0] = Searcher([root])  # a restart
        service = refreshed(rng.choice(windows))
        if step % 5 == 0:
            assert_like_fresh(service, root)


def test_unsaved_edits_are_found_where_they_would_be_if_saved(tmp_path: Path) -> None:
    rng = random.Random(0)
    files = {f"C{n}.java": some_class(rng) for n in range(4)}
    root = write(tmp_path.resolve() / "project", files)
    service = indexed(root)
    edits: dict[str, str] = {}
    for step in range(15):
        path = f"C{rng.randrange(6)}.java"
        if path in edits and rng.random() < 0.5:
            del edits[path]
            service.discard(root / path)
        else:
            edits[path] = some_class(rng)
            service.edit(root / path, edits[path])
        assert contents(service) == contents(indexed(write(tmp_path / f"saved{step}", files | edits)))
