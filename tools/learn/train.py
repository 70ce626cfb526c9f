"""Trains the network that reads photographs. docs/photographs.md says how to run it."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from crops import Crops
from network import Weights, features_of, initial_weights, predict, write_weights
from scans import Scan, floats_of, read_scans, relief_of
from torch import Tensor
from torch.nn import functional

# The side and count of a step's crops, in turn. Large ones show stones whole.
BATCHES = ((128, 12), (192, 6), (128, 12), (256, 4))
MUON_RATE, ADAM_RATE = 0.008, 0.002
MOMENTUM, DECAY = 0.93, 0.04
WARM_STEPS, REPORT_STEPS = 60, 500


def loss_at(step: int, crops: Crops, weights: Weights) -> Tensor:
    side, count = BATCHES[step % len(BATCHES)]
    batch = [crops.crop(step, place, side) for place in range(count)]
    colors, true_relief, true_faces, true_jointed, trust = (
        torch.from_numpy(np.array([getattr(crop, field) for crop in batch], np.float32))
        for field in ("colors", "relief", "faces", "jointed", "trust")
    )
    relief, faces, jointed = predict(weights, features_of(colors.permute(0, 3, 1, 2)))
    entropy = functional.binary_cross_entropy_with_logits
    # The logarithm keeps surfaces whose relief cannot be seen from drowning out the rest.
    losses = [
        ((relief - true_relief).square().mean((1, 2)) + 0.5).log(),
        1.5 * entropy(faces, true_faces, reduction="none").mean((1, 2)),
        0.12 * entropy(jointed, true_jointed * 0.98 + 0.01, reduction="none"),
    ]
    return (torch.stack(losses, 1) * trust).sum(1).mean()


def orthogonalized(update: Tensor) -> Tensor:
    """The Newton-Schulz iteration of Muon (Jordan and others, 2024), which learns faster."""
    matrix = update.flatten(1) / (update.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.view(update.shape)


def report(weights: Weights, scans: list[Scan]) -> str:
    """How one view does on the tuning scans."""
    reliefs, right = [], []
    for scan in scans:
        colors = torch.from_numpy(floats_of(scan.albedo)).permute(2, 0, 1)[None]
        relief, _, jointed = predict(weights, features_of(colors))
        right.append(bool(jointed > 0) == scan.jointed)
        if scan.faces is not None:
            reliefs.append((relief_of(relief[0].numpy()) * relief_of(scan.height)).mean())
    return f"relief {np.round(reliefs, 3)}, joints or none {sum(right)} of {len(right)}"


def train(folder: Path, output: Path, checkpoint: Path, steps: int, seed: int) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    crops = Crops(read_scans(folder, "training"), seed)
    tuning = read_scans(folder, "tuning")
    saved = torch.load(checkpoint) if checkpoint.exists() else {}
    weights: Weights = saved.get("weights") or initial_weights()
    parameters = [part.requires_grad_() for layer in weights.values() for part in layer]
    hidden = [kernel for name, (kernel, _) in weights.items() if name not in ("jointed", "pixels")]
    momenta = saved.get("momenta") or [torch.zeros_like(kernel) for kernel in hidden]
    rest = [part for part in parameters if not any(part is kernel for kernel in hidden)]
    adam = torch.optim.Adam(rest, betas=(0.9, 0.98))
    if saved:
        adam.load_state_dict(saved["adam"])

    for step in range(saved.get("step", 0) + 1, steps + 1):
        for part in parameters:
            part.grad = None
        loss_at(step, crops, weights).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1)
        pace = min(step / WARM_STEPS, 1, (1 - step / steps) / 0.75 + 0.01)
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        adam.step()
        with torch.no_grad():
            for kernel, momentum in zip(hidden, momenta, strict=True):
                momentum.lerp_(kernel.grad, 1 - MOMENTUM)
                update = orthogonalized(kernel.grad.lerp(momentum, MOMENTUM))
                kernel.sub_(update + DECAY * kernel, alpha=MUON_RATE * pace)
            if step % REPORT_STEPS == 0 or step == steps:
                state = {"weights": weights, "momenta": momenta, "adam": adam.state_dict()}
                torch.save({**state, "step": step}, checkpoint)
                write_weights(weights, output)
                print(f"{step}, {time.process_time():.0f} s: {report(weights, tuning)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path, help="a folder with index.tsv and one for each scan")
    parser.add_argument("output", type=Path, help="the weights.bin to write")
    parser.add_argument("checkpoint", type=Path, help="kept as it goes, and resumed if it exists")
    parser.add_argument("--steps", type=int, default=12000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    train(options.scans, options.output, options.checkpoint, options.steps, options.seed)


if __name__ == "__main__":
    main()
