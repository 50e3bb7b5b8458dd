"""The model bundle: a folder with a manifest and the files that it lists. See docs/models.md."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec
import xxhash

from concept_model.errors import UserError

FORMAT = 1
BUNDLED = Path(__file__).parent / "bundled"

MANIFEST = "manifest.json"
ENCODER = "encoder.onnx"
TOKENIZER = "tokenizer.json"
GRAPH_NETWORK = "graph.onnx"
RANKER = "ranker.json"
LIBRARY_RANKER = "library-ranker.json"
WORD_TABLE = "words.npz"
ARCHITECTURE = "architecture.json"
_FILES = (ENCODER, TOKENIZER, GRAPH_NETWORK, RANKER, LIBRARY_RANKER, WORD_TABLE, ARCHITECTURE)

InputForm = Literal["concept", "code"]
Pooling = Literal["cls", "mean"]


class BundleError(UserError):
    def __init__(self, folder: Path, problem: object) -> None:
        super().__init__(folder, str(problem))  # as they are, so that it can come back from a worker

    def __str__(self) -> str:
        return f"cannot use the model in {self.args[0]}: {self.args[1]}"


class EncoderSettings(msgspec.Struct, frozen=True):
    pooling: Pooling
    input_form: InputForm
    max_query_tokens: int
    max_declaration_tokens: int


class GraphSettings(msgspec.Struct, frozen=True):
    max_nodes: int
    tokens_a_node: int


class Manifest(msgspec.Struct, frozen=True):
    format: int
    name: str
    dimensions: int
    encoder: EncoderSettings
    provenance: dict[str, Any]
    checksums: dict[str, str]
    """XXH3-64 of each file in the bundle, by name."""
    graph: GraphSettings | None = None
    joint_vectors: bool = True
    """Whether the index holds what the graph network gives. If not, that serves training and scoring only."""

    @property
    def record_size(self) -> int:
        """A declaration's bytes in the index: its text vector, and perhaps its joint vector."""
        return self.dimensions * (2 if self.graph and self.joint_vectors else 1)


class _Version(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    _checked: set[str] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def open(cls, folder: Path | None = None) -> "Bundle":
        """Reads the manifest of `folder`, or of the bundled model. Other files are checked when read."""
        folder = (folder or BUNDLED).absolute()
        try:
            text = (folder / MANIFEST).read_text(encoding="utf-8-sig")
            if (version := msgspec.json.decode(text, type=_Version).format) != FORMAT:
                raise BundleError(folder, f"it has format {version}; this release reads format {FORMAT}")
            return cls(folder, msgspec.json.decode(text, type=Manifest))
        except OSError as error:
            raise BundleError(folder, f"{MANIFEST}: {error.strerror}") from error
        except (msgspec.DecodeError, UnicodeError) as error:
            raise BundleError(folder, f"{MANIFEST}: {error}") from error

    @classmethod
    def seal(cls, folder: Path, manifest: Manifest) -> "Bundle":
        """Writes `manifest` with the checksums of the files that are in `folder` now."""
        names = [name for name in _FILES if (folder / name).exists()]
        checksums = {name: xxhash.xxh3_64_hexdigest((folder / name).read_bytes()) for name in names}
        manifest = msgspec.structs.replace(manifest, checksums=checksums)
        (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
        return cls(folder.absolute(), manifest)

    @property
    def fingerprint(self) -> str:
        """Equal for bundles that give equal vectors, whatever their rankers."""
        checksums = [self.manifest.checksums.get(name) for name in (ENCODER, TOKENIZER, GRAPH_NETWORK)]
        settings = self.manifest.encoder, self.manifest.graph if self.manifest.joint_vectors else None
        return xxhash.xxh3_64_hexdigest(msgspec.json.encode([checksums, *settings]))

    def has(self, name: str) -> bool:
        return name in self.manifest.checksums

    def verify(self) -> None:
        for name in (ENCODER, TOKENIZER, *filter(self.has, [GRAPH_NETWORK])):
            self.check(name)

    def check(self, name: str) -> None:
        if name not in self._checked:
            self.read(name)
            self._checked.add(name)

    def read(self, name: str) -> bytes:
        try:
            data = (self.folder / name).read_bytes()
        except OSError as error:
            raise BundleError(self.folder, f"{name}: {error.strerror}") from error
        if xxhash.xxh3_64_hexdigest(data) != self.manifest.checksums.get(name):
            raise BundleError(self.folder, f"{name} is damaged: it does not match the manifest's checksum")
        return data


def rankers_of(bundle: Bundle) -> dict[str, bytes]:
    """By file name. Each is fitted on top of the one before, so they travel together."""
    return {name: bundle.read(name) for name in (WORD_TABLE, RANKER, LIBRARY_RANKER) if bundle.has(name)}
