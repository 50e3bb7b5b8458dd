"""Fits the word table. It starts from the encoder's vector for each word alone, and learns from pairs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding_bag, normalize
from tqdm import tqdm

from concept_model.bundle import TOKENIZER, WORD_TABLE, Bundle
from concept_model.encoder import Encoder
from concept_model.errors import UserError
from concept_model.vectors import to_int8
from concept_model.words import words
from concept_server.workbench import PART_FIELDS, STOP_WORDS, WordTable, ranges, terms, weights_in_code
from concept_training.data.memory import collector_paused
from concept_training.data.triplet import Triplet, check_form, read_triplets

_DIMENSIONS, _MAX_WORDS = 256, 30_000
_MIN_USES = 4
_MIX = {"javadoc": 0.4, "summary": 0.2, "detail": 0.35, "comment": 0.55, "name": 0.3, "labelled": 5.0}
_BATCH, _HIDDEN_SHARE = 512, 0.15
_stem = cache(terms.stem)


@dataclass(frozen=True)
class _Bags:
    """The words of some texts, as rows of the table, one text after another."""

    rows: np.ndarray
    fields: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[Iterable[list[str]]], row_of: Callable[[str], int | None]) -> "_Bags":
        """A text is its parts, each a list of words."""
        bags = []
        for parts in texts:
            bags.append(bag := dict[int, int]())
            for field, part in zip(PART_FIELDS.tolist(), parts, strict=False):
                for row in map(row_of, part):
                    if row is not None:
                        bag[row] = bag.get(row, 0) | field
        fields = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.uint8)
        return cls(np.fromiter(chain(*bags), np.int64), fields, np.array([len(bag) for bag in bags]))

    def take(self, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows, fields, and which of `texts` each belongs to."""
        counts = self.counts[texts]
        places = ranges(self.counts.cumsum()[texts] - counts, counts)
        return self.rows[places], self.fields[places], np.repeat(np.arange(len(texts)), counts)


@collector_paused()
def fit_words(data: Path, bundle: Bundle, seed: int = 0) -> int:
    """Adds the table to the bundle, and returns how many words it has."""
    check_form(data, "concept")
    pairs = [each for each in read_triplets(data, "train") if each.origin in _MIX]
    if len(pairs) < 2:
        raise UserError(f"{data} has too few training pairs")
    vocabulary = _vocabulary(pairs, bundle)
    numbers = {_stem(word): row for row, word in enumerate(vocabulary)}
    row_of = cache(lambda word: numbers.get(_stem(word)))
    queries = _Bags.of(([[w for w in words(p.query) if w not in STOP_WORDS]] for p in pairs), row_of)
    codes = _Bags.of(([part.split() for part in pair.code.split("|")] for pair in pairs), row_of)
    uses = np.bincount(np.concatenate([queries.rows, codes.rows]), minlength=len(vocabulary))
    rarity = np.log1p(len(pairs) / (uses + len(pairs) / 2000))
    model = _Table(_first_directions(vocabulary, bundle), torch.from_numpy(rarity / rarity.max()).float())
    _train(model, pairs, queries, codes, np.random.default_rng(seed))
    weights = (each.detach().exp().numpy() for each in (model.query_weights, model.code_weights))
    with (bundle.folder / WORD_TABLE).open("wb") as file:
        WordTable.of(vocabulary, to_int8(model.directions.detach().numpy()), *weights).write(file)
    Bundle.seal(bundle.folder, bundle.manifest)
    return len(vocabulary)


def _vocabulary(pairs: Sequence[Triplet], bundle: Bundle) -> list[str]:
    """One spelling for each stem that two projects use or that the encoder knows, the commonest first."""
    by_project: dict[str, Counter[str]] = {}
    for pair in pairs:
        by_project.setdefault(pair.project, Counter()).update({*pair.code.split(), *words(pair.query)})
    uses, projects = sum(by_project.values(), Counter[str]()), Counter(chain(*by_project.values()))
    shared = {word for word, count in uses.items() if count >= _MIN_USES and projects[word] > 1}
    tokenizer = Tokenizer.from_str(bundle.read(TOKENIZER).decode())
    pieces = tokenizer.decode_batch([[token] for token in range(tokenizer.get_vocab_size())])
    known = {piece[1:] for piece in pieces if piece.startswith(" ") and len(piece) > 3}
    spellings: dict[str, str] = {}
    for word in sorted(shared | known, key=lambda word: (-uses[word], len(word), word)):
        if word.isascii() and word.isalpha() and word.islower() and len(word) > 1:
            spellings.setdefault(_stem(word), word)
    return list(spellings.values())[:_MAX_WORDS]


def _first_directions(vocabulary: list[str], bundle: Bundle) -> Tensor:
    """Principal components, half whitened: the strongest say little about meaning."""
    vectors = normalize(torch.from_numpy(Encoder(bundle).encode([" " + word for word in vocabulary])))
    components, strengths, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    return normalize((components * strengths.sqrt())[:, :_DIMENSIONS])


class _Table(nn.Module):
    def __init__(self, directions: Tensor, rarity: Tensor) -> None:
        super().__init__()
        self.directions = nn.Parameter(directions.contiguous())
        self.query_weights, self.code_weights = nn.Parameter(rarity.log()), nn.Parameter(rarity.log())
        self.sharpness = nn.Parameter(torch.tensor(2.7))

    def sums(self, rows: np.ndarray, weights: Tensor, owners: np.ndarray, count: int) -> Tensor:
        distinct, places = map(torch.from_numpy, np.unique(rows, return_inverse=True))
        starts = torch.from_numpy(owners.searchsorted(np.arange(count)))
        directions = normalize(self.directions.index_select(0, distinct))
        return normalize(embedding_bag(places, directions, starts, mode="sum", per_sample_weights=weights))


def _train(
    model: _Table, pairs: Sequence[Triplet], queries: _Bags, codes: _Bags, random: np.random.Generator
) -> None:
    origins = np.array([pair.origin for pair in pairs])
    projects = np.unique([pair.project for pair in pairs], return_inverse=True)[1]
    names = np.unique([p.query if p.origin == "name" else p.name for p in pairs], return_inverse=True)[1]
    drawn = [random.permutation(np.flatnonzero(origins == origin)) for origin in _MIX]
    shown = [np.resize(own, round(len(own) * share)) for own, share in zip(drawn, _MIX.values(), strict=True)]
    order = random.permutation(np.concatenate(shown))
    batches = np.array_split(order[projects[order].argsort(kind="stable")], len(order) // _BATCH + 1)
    groups = [[model.directions], [model.query_weights, model.code_weights], [model.sharpness]]
    optimiser = torch.optim.Adam([{"params": each} for each in groups], eps=1e-6, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [1e-3, 3e-3, 2e-2], len(batches) + 1, pct_start=0.05, cycle_momentum=False
    )
    for index in tqdm(random.permutation(len(batches)), "Fitting", leave=False, disable=None):
        batch, count = batches[index], len(batches[index])
        asked, _, askers = queries.take(batch)
        rows, fields, owners = codes.take(batch)
        # Without some of the query's own words, the table must learn others that mean the same.
        hidden = (askers * _MAX_WORDS + asked)[random.random(len(asked)) < _HIDDEN_SHARE]
        kept = ~np.isin(owners * _MAX_WORDS + rows, hidden)
        rows, fields, owners = rows[kept], fields[kept], owners[kept]
        weights = model.code_weights[rows].exp() * torch.from_numpy(weights_in_code(fields, owners, count))
        asking = model.sums(asked, model.query_weights[asked].exp(), askers, count)
        scores = asking @ model.sums(rows, weights, owners, count).T * model.sharpness.exp()
        namesakes = torch.from_numpy((names[batch, None] == names[batch]) & ~np.eye(count, dtype=bool))
        optimiser.zero_grad()
        cross_entropy(scores.masked_fill(namesakes, -1e4), torch.arange(count)).backward()
        optimiser.step()
        schedule.step()
