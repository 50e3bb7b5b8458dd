"""The training loop. accelerate runs it on a CPU, a GPU, or several processes or machines."""

import sys
import time
from pathlib import Path

import msgspec
import torch
import xxhash
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor
from tqdm import tqdm

from concept_model.errors import UserError
from concept_training import checkpoint, evaluate
from concept_training.batches import make_batch, plan_epoch
from concept_training.ccgnn import CCGNN
from concept_training.config import Config
from concept_training.data.dataset import Dataset
from concept_training.data.triplet import Split, read_summary
from concept_training.guidance import mine_negatives, stored, teacher_vectors
from concept_training.objective import Objective

SCORES = "scores.json"
_SECONDS_BETWEEN_CHECKPOINTS = 120
_WARM_UP = 0.05


class Epoch(msgspec.Struct):
    loss: float
    ranks: dict[str, list[int]]
    """On the paper's protocol, for each query, by model."""
    checks: dict[str, float]
    """MRR@10 of the labelled check queries, by split."""


class Progress(msgspec.Struct):
    data: str
    processes: int
    split: str
    step: int = 0
    loss_sum: float = 0.0
    epochs: list[Epoch] = []


def fit(
    config: Config,
    data_folder: Path,
    out: Path,
    score_on: Split = "dev",
    max_steps: int | None = None,
    seconds: float | None = None,
) -> CCGNN:
    """Resumes what `out` holds. `max_steps` pauses the run; `seconds` fits its schedule into that time."""
    accelerator = Accelerator(
        mixed_precision="bf16" if torch.cuda.is_available() and torch.cuda.is_bf16_supported() else None,
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every batch shape
    processes, device = accelerator.num_processes, accelerator.device
    progress = Progress(read_summary(data_folder).id, processes, score_on)
    model, optimiser, progress = _start_or_resume(config, out, progress, device)
    splits: set[Split] = {"train", "dev", score_on}
    with accelerator.local_main_process_first():
        out.mkdir(parents=True, exist_ok=True)
        data = {
            s: Dataset.load(data_folder, s, model.tokenizer, config.encoder, config.graph) for s in splits
        }
        steps_an_epoch = len(plan_epoch(data["train"], config, 0)) // processes
        if not steps_an_epoch:
            raise UserError(
                f"{data_folder} has too few training triplets of the origins {', '.join(config.mix)}"
            )
        guidance = _guidance(model, data["train"], data_folder, out)
    objective, optimiser = accelerator.prepare(Objective(model).train(), optimiser)
    peak_rates = config.learning_rate, config.graph_learning_rate
    total = config.epochs * steps_an_epoch
    started = saved = time.monotonic()

    def save() -> None:
        if accelerator.is_main_process:
            checkpoint.save(model, optimiser if progress.step < total else None, progress, out)
            (out / SCORES).write_bytes(msgspec.json.encode(progress))

    bar = tqdm(
        desc="Training", initial=progress.step, total=total, disable=not accelerator.is_main_process or None
    )
    for epoch in range(len(progress.epochs), config.epochs):
        batches = plan_epoch(data["train"], config, epoch)[accelerator.process_index :: processes]
        for rows in batches[progress.step - epoch * steps_an_epoch : steps_an_epoch]:
            done = max(
                (progress.step + 0.5) / total, (time.monotonic() - started) / seconds if seconds else 0
            )
            if done >= 1 or (max_steps is not None and progress.step >= max_steps):
                save()
                return model
            for group, peak in zip(optimiser.param_groups, peak_rates, strict=True):
                group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            torch.manual_seed(config.seed + progress.step * processes + accelerator.process_index)
            loss = objective(make_batch(data["train"], rows, config, guidance, progress.step, device))
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            progress.step += 1
            progress.loss_sum += loss.item()
            bar.update()
            if time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                save()
                saved = time.monotonic()
        if accelerator.is_main_process:
            progress.epochs.append(_score(model, data, score_on, progress.loss_sum / steps_an_epoch))
            bar.write(_describe(progress), sys.stderr)
        progress.loss_sum = 0.0
        save()
    bar.close()
    # If the wrapper outlives the process group, freeing it can deadlock with a thread of that group.
    del objective
    accelerator.free_memory()
    accelerator.end_training()
    return model


def _start_or_resume(
    config: Config, out: Path, fresh: Progress, device: torch.device
) -> tuple[CCGNN, torch.optim.Optimizer, Progress]:
    resuming = (out / checkpoint.CHECKPOINT).exists()
    model = (checkpoint.open_model(str(out)) if resuming else checkpoint.start_model(config)).to(device)
    model.encoder.get_input_embeddings().requires_grad_(not config.freeze_words)
    others = [parameter for name, parameter in model.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": list(model.encoder.parameters())}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    if not resuming:
        settings = msgspec.to_builtins(config) | {
            "base": Path(config.base).name,
            "teacher": Path(config.teacher).name,
        }
        model.history.append({"fit": settings, "data": fresh.data})
        return model, optimiser, fresh
    progress = msgspec.json.decode(checkpoint.restore_optimiser(optimiser, out), type=Progress)
    same_run = (progress.data, progress.processes, progress.split) == (
        fresh.data,
        fresh.processes,
        fresh.split,
    )
    if model.config != config or not same_run:
        raise UserError(f"{out} holds a run with other settings, data or processes; choose another folder")
    return model, optimiser, progress


def _guidance(model: CCGNN, data: Dataset, data_folder: Path, out: Path) -> dict[str, Tensor]:
    config = model.config
    guidance: dict[str, Tensor] = {}
    if config.hard_negatives:
        asking = data.rows(*config.mix.keys() - {"declaration", "text"})
        key = _key(read_summary(data_folder).id, config)
        guidance |= stored(out / f"negatives.{key}.safetensors", lambda: mine_negatives(model, data, asking))
    if config.teacher:
        file = Path(config.teacher) / checkpoint.CHECKPOINT
        version = file.stat().st_mtime_ns if file.exists() else config.teacher
        key = _key(read_summary(data_folder).id, version, config.encoder, model.encoder.config.hidden_size)
        file = data_folder / f"teacher.{key}.safetensors"
        guidance |= stored(file, lambda: teacher_vectors(config.teacher, model, data))
    return guidance


def _key(*ingredients: object) -> str:
    return xxhash.xxh3_64_hexdigest(msgspec.json.encode(ingredients))


def _score(model: CCGNN, data: dict[Split, Dataset], score_on: Split, loss: float) -> Epoch:
    checks = {str(split): evaluate.check_score(model, data[split]) for split in ("train", "dev")}
    known = {split: score for split, score in checks.items() if score is not None}
    return Epoch(loss, evaluate.javadoc_ranks(model, data[score_on]), known)


def _describe(progress: Progress) -> str:
    last = progress.epochs[-1]
    parts = [f"epoch {len(progress.epochs)}: loss {last.loss:.3f}"]
    parts += [
        f"{progress.split} MRR {name} {evaluate.mean_reciprocal(r):.4f}" for name, r in last.ranks.items()
    ]
    parts += [f"{split} check queries {score:.4f}" for split, score in last.checks.items()]
    return ", ".join(parts)
