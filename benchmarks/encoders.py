"""Declarations embedded a second on all cores: the real indexer beside torch encoders on raw code."""

import argparse
import os
import random
import tempfile
import time
from pathlib import Path

from concept_model.java.declarations import parse_file
from concept_model.source import read_source
from concept_server.service import Service

PEERS = {
    "granite-small in sentence-transformers": "ibm-granite/granite-embedding-small-english-r2",
    "CodeBERT's architecture (roberta-base) in torch": "FacebookAI/roberta-base",
}
SAMPLE, MAX_TOKENS = 384, 256


def our_rate(tree: Path) -> float:
    """With everything: starting workers, parsing, concept graphs, both networks, and storing."""
    with tempfile.TemporaryDirectory() as os.environ["CONCEPT_SEARCH_CACHE"]:
        (service := Service([tree])).read()
        start = time.perf_counter()
        return service.index().vectors / (time.perf_counter() - start)


def peer_rate(name: str, texts: list[str]) -> float:
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu", model_kwargs={"dtype": torch.float32})
    model.max_seq_length = MAX_TOKENS
    model.encode(texts[:8])
    start = time.perf_counter()
    model.encode(texts, batch_size=16)
    return len(texts) / (time.perf_counter() - start)


def raw_code(tree: Path) -> list[str]:
    """A seeded sample of the same declarations: Javadoc, then source."""
    declarations = [
        d for file in sorted(tree.rglob("*.java")) for d in parse_file(read_source(file)).declarations
    ]
    return [f"{d.doc}\n{d.source}" for d in random.Random(0).sample(declarations, SAMPLE)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    tree = parser.parse_args().tree
    ours, texts = our_rate(tree), raw_code(tree)
    print(
        f"| Encoder | Declarations/s | We are faster by |\n|---|---|---|\n| Concept Search | {ours:.0f} | |"
    )
    for label, name in PEERS.items():
        rate = peer_rate(name, texts)
        print(f"| {label} | {rate:.1f} | {ours / rate:.0f} × |")
