import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from concept_model.bundle import BUNDLED, ENCODER, MANIFEST, RANKER, TOKENIZER, Bundle, BundleError
from concept_model.embedder import Embedder
from concept_model.encoder import Encoder
from concept_model.java.declarations import parse_file
from concept_model.vectors import cosines, to_int8

TOOLS = """class Tools {
    /** Compresses the files into a zip archive. */
    void zipFiles(List<File> files) { new ZipOutputStream(out).putNextEntry(entry); }
    /** Sends an email to the customer. */
    void sendEmail(String address) { smtp.send(address); }
    int retries;
}"""


@pytest.fixture(scope="module")
def embedder() -> Embedder:
    return Embedder(Bundle.open())


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    return shutil.copytree(BUNDLED, tmp_path / "model")


@pytest.mark.parametrize(
    ("query", "name"), [("create a compressed archive", "zipFiles"), ("send mail", "sendEmail")]
)
def test_a_query_is_closest_to_its_answer(embedder: Embedder, query: str, name: str) -> None:
    encoder, members = embedder.encoder, parse_file(TOOLS).declarations[1:]
    records = embedder.embed(members)
    assert (records.shape, records.dtype) == ((3, encoder.manifest.record_size), np.int8)
    vector = to_int8(encoder.encode_query(query))
    assert members[cosines(records[:, : len(vector)].copy(), vector).argmax()].name == name


def test_vectors_come_back_in_the_order_of_their_texts(embedder: Embedder) -> None:
    texts = [" open the file and read every line", " sort", " close socket", " parse date"]
    together = to_int8(embedder.encoder.encode(texts))
    for index, text in enumerate(texts):
        assert cosines(together, to_int8(embedder.encoder.encode([text]))[0]).argmax() == index


def test_a_long_query_is_cut(embedder: Embedder) -> None:
    assert (
        embedder.encoder.encode_query("word " * 2000) == embedder.encoder.encode_query("word " * 99)
    ).all()


def test_no_declarations_give_no_records(embedder: Embedder) -> None:
    assert len(embedder.embed([])) == 0


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        (None, "No such file"),
        (b"{", MANIFEST),
        (b"\xff", MANIFEST),
        (b'{"format": 99}', "format 99"),
        (b'{"format": 1}', "name"),
    ],
)
def test_a_bad_manifest_is_explained(tmp_path: Path, manifest: bytes | None, problem: str) -> None:
    if manifest:
        (tmp_path / MANIFEST).write_bytes(manifest)
    with pytest.raises(BundleError, match=problem):
        Bundle.open(tmp_path)


@pytest.mark.parametrize("name", [ENCODER, TOKENIZER])
def test_a_damaged_or_missing_file_is_named(folder: Path, name: str) -> None:
    (folder / name).write_bytes(b"cut short")
    with pytest.raises(BundleError, match=f"{name} is damaged"):
        Encoder(Bundle.open(folder))
    (folder / name).unlink()
    with pytest.raises(BundleError, match=f"{name}: No such file"):
        Encoder(Bundle.open(folder))


def test_the_fingerprint_follows_the_vectors_and_not_the_ranker(folder: Path) -> None:
    original = Bundle.open()
    (folder / RANKER).write_text(json.dumps({"other": "weights"}))
    assert Bundle.seal(folder, original.manifest).fingerprint == original.fingerprint
    shorter = msgspec.structs.replace(original.manifest.encoder, max_declaration_tokens=9)
    manifest = msgspec.structs.replace(original.manifest, encoder=shorter)
    assert Bundle.seal(folder, manifest).fingerprint != original.fingerprint
    (folder / ENCODER).write_bytes(b"other weights")
    assert Bundle.seal(folder, original.manifest).fingerprint != original.fingerprint
