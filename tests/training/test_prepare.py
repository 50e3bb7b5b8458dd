import gzip
import json
import shutil

import pytest
from projects import java_project, kotlin_project, labelled_queries, train

from concept_training.data.triplet import SPLITS, read_summary, read_triplets

CODE = "int size(List<Item> items) {\n  int count = items.size();\n  return count;\n}"


def write_lines(file, *records):
    with (gzip.open if file.suffix == ".gz" else open)(file, "wt") as lines:
        lines.writelines(json.dumps(record) + "\n" for record in records)
    return file


def test_no_project_is_in_two_splits(data):
    projects = [{t.project for t in read_triplets(data, split)} for split in SPLITS]
    assert [len(each) for each in projects] == [2, 1, 1]
    assert len(set.union(*projects)) == 4


def test_the_code_side_does_not_hold_the_query(data):
    triplets = [t for t in read_triplets(data, "train") if t.query]
    assert {t.origin for t in triplets} == {"javadoc", "comment", "name"}
    for triplet in triplets:
        telltale = {"javadoc": "customer", "comment": "time"}.get(triplet.origin, triplet.query)
        assert telltale in triplet.query
        assert telltale not in triplet.code
        assert (triplet.name in triplet.graph.names) == (triplet.origin != "name")


def test_copies_of_test_code_are_dropped_from_train_and_counted(trees, tmp_path):
    copy = shutil.copytree(trees[0], tmp_path / "copy")
    (tmp_path / "splits.tsv").write_text("name\tsplit\ngreen\ttest\ncopy\ttrain\n")
    options = "--splits", tmp_path / "splits.tsv", "--paper-only", "--out", tmp_path / "data"
    assert train("prepare", copy, trees[0], *options) == 0
    summary = read_summary(tmp_path / "data")
    assert (summary.kept["train"], summary.kept["test"]) == ({}, {"javadoc": 60})
    assert summary.dropped == {"duplicate code": 60}


def test_labelled_queries_find_their_declarations(trees, tmp_path):
    queries = labelled_queries(tmp_path / "green.jsonl", "green")
    assert train("prepare", trees[0], "--queries", queries, "--out", tmp_path / "data") == 0
    labelled = {t.query: t.name for t in read_triplets(tmp_path / "data", "train") if t.origin == "labelled"}
    assert len(labelled) == 60
    assert labelled["how to remove a green violin"] == "eraseGreenViolin"


def test_the_original_codesearchnet_release(tmp_path):
    record = {
        "repo": "a/shop",
        "func_name": "Cart.size",
        "language": "java",
        "partition": "valid",
        "code": CODE,
    }
    file = write_lines(
        tmp_path / "java_0.jsonl.gz",
        record | {"docstring": "Counts the items in the cart.\n\n@param items what is in it"},
        record | {"docstring": "Size."},
        record | {"docstring": "Counts things in Python.", "language": "python"},
    )
    assert train("prepare", file, "--form", "code", "--out", tmp_path / "data") == 0
    (triplet,) = read_triplets(tmp_path / "data", "dev")
    assert (triplet.query, triplet.code) == ("Counts the items in the cart", " ".join(CODE.split()))
    assert {"size", "items", "count", "List"} <= set(triplet.graph.names)
    assert read_summary(tmp_path / "data").dropped == {"query too short": 1, "not Java": 1}


def test_the_cleaned_release_takes_code_from_its_codebase(tmp_path):
    url = "https://github.com/a/shop/blob/1/Cart.java#L"
    query = {"code": "", "code_tokens": [], "docstring_tokens": ["Counts", "the", "items", "."]}
    files = (
        write_lines(tmp_path / "test.jsonl", query | {"url": url + "1"}, query | {"url": url + "9"}),
        write_lines(tmp_path / "codebase.jsonl", {"url": url + "1", "code": CODE, "func_name": "Cart.size"}),
    )
    assert train("prepare", *files, "--out", tmp_path / "data") == 0
    (triplet,) = read_triplets(tmp_path / "data", "test")
    assert (triplet.project, triplet.name) == ("a/shop", "size")
    assert triplet.code.startswith(" size | cart |")
    assert read_summary(tmp_path / "data").dropped == {"code not in the codebase file": 1}


@pytest.mark.parametrize("line", ['{"code": "int a', '{"code": 3}', "[]"])
def test_a_malformed_line_is_reported_with_its_file_and_number(tmp_path, capsys, line):
    (tmp_path / "train.jsonl").write_text(f"{{}}\n\n{line}\n")
    assert train("prepare", tmp_path / "train.jsonl", "--out", tmp_path / "data") == 2
    assert f"{tmp_path / 'train.jsonl'}:3: " in capsys.readouterr().err
    assert not (tmp_path / "data").exists()


def test_output_replaces_only_earlier_output_and_only_when_asked(trees, tmp_path):
    command = "prepare", trees[0], "--out", tmp_path
    (tmp_path / "thesis.txt").write_text("mine")
    assert train(*command, "--overwrite") == 2
    (tmp_path / "thesis.txt").unlink()
    assert [train(*command), train(*command), train(*command, "--overwrite")] == [0, 2, 0]


def test_kotlin_gives_the_triplets_that_java_gives(tmp_path):
    def triplets(project):
        out = tmp_path / f"{project.__name__}-data"
        assert train("prepare", project(tmp_path / project.__name__, "green"), "--out", out) == 0
        found = (each for split in SPLITS for each in read_triplets(out, split) if each.query)
        return {(each.origin, each.query, each.line, frozenset(each.graph.names)) for each in found}

    in_kotlin = triplets(kotlin_project)
    assert in_kotlin == triplets(java_project) and {"javadoc", "comment", "name"} == {
        each[0] for each in in_kotlin
    }


def test_queries_are_ranked_against_a_whole_codebase(tmp_path, capsys):
    methods = {"size": CODE, "twin": CODE, "nap": "void nap() { Thread.sleep(1000); }", "broken": "?"}
    codebase = write_lines(
        tmp_path / "codebase.jsonl", *({"url": url, "code": c} for url, c in methods.items())
    )
    asked = {"size": "Counts the items", "nap": "Sleeps"}
    queries = [{"url": url, "docstring_tokens": text.split()} for url, text in asked.items()]
    assert train("score", write_lines(tmp_path / "test.jsonl", *queries), "--codebase", codebase) == 0
    assert "CCGNN_nograph: MRR 0.7500 over 2 queries" in capsys.readouterr().out  # a tie counts against it
    assert train("score", write_lines(tmp_path / "valid.jsonl", {"url": "gone"}), "--codebase", codebase) == 2
    assert "no method with the url 'gone'" in capsys.readouterr().err
