"""Epochs of convolutional networks, beside PyTorch."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from embeddings import HOLDOUT, LEVELS, PROMOTERS
from encoding import FOUR, positional, read_core_promoters
from harness import Array, Result, encoded, print_rows, run_job
from torch import nn
from trees import CORE_PROMOTERS

EPOCHS = 10
BATCH = 100


@dataclass
class Design:
    layers: str
    modules: Callable[[], list[nn.Module]]
    is_papers: bool = False


PAPER = Design(
    '{ type = "conv", filters = 64, width = 3 }, "relu", "max_pool", { type = "dropout", rate = 0.3 }',
    lambda: [
        nn.Conv1d(1, 64, 3),
        nn.ReLU(),
        nn.MaxPool1d(2),
        nn.Dropout(0.3),
        nn.Flatten(),
        nn.Linear(499 * 64, 2),
    ],
    is_papers=True,
)

ONE_HOT = {
    "one layer, global pooling": Design(
        '{ type = "conv", filters = 64, width = 11 }, "relu", "global_max_pool", '
        '{ type = "dense", units = 32 }, "relu"',
        lambda: [
            *(nn.Conv1d(4, 64, 11), nn.ReLU(), nn.MaxPool1d(60), nn.Flatten()),
            *(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 2)),
        ],
    ),
    "two layers and a dense one": Design(
        '{ type = "conv", filters = 32, width = 9 }, "relu", "max_pool", '
        '{ type = "conv", filters = 64, width = 5 }, "relu", "max_pool", '
        '{ type = "dropout", rate = 0.3 }, { type = "dense", units = 32 }, "relu"',
        lambda: [
            *(
                nn.Conv1d(4, 32, 9),
                nn.ReLU(),
                nn.MaxPool1d(2),
                nn.Conv1d(32, 64, 5),
                nn.ReLU(),
                nn.MaxPool1d(2),
            ),
            *(nn.Dropout(0.3), nn.Flatten(), nn.Linear(13 * 64, 32), nn.ReLU(), nn.Linear(32, 2)),
        ],
    ),
}


def run_torch(design: Design, x: Array, y: Array, test_rows: Array) -> Result:
    """`x` goes by record, channel and position. The time is that of training."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    inputs, labels = torch.tensor(np.ascontiguousarray(x), dtype=torch.float32), torch.tensor(y)
    training = torch.tensor(np.setdiff1d(np.arange(len(y)), test_rows))
    network = nn.Sequential(*design.modules())
    solver: Any = (
        torch.optim.Adadelta(network.parameters(), rho=0.95)
        if design.is_papers
        else torch.optim.Adam(network.parameters(), fused=True)
    )
    start = time.perf_counter()
    for _ in range(EPOCHS):
        for rows in training[torch.randperm(len(training))].split(BATCH):
            solver.zero_grad()
            nn.functional.cross_entropy(network(inputs[rows]), labels[rows]).backward()
            solver.step()
    seconds = time.perf_counter() - start
    with torch.no_grad():
        predicted = network.eval()(inputs[test_rows]).argmax(1)
    return Result(seconds, float((predicted == labels[test_rows]).float().mean()))


def pipeline(design: Design, features: str) -> str:
    solver = 'solver = "adadelta"\nmax_norm = 4' if design.is_papers else ""
    return f"""
[[pipeline]]
name = "cnn"
features = "{features}"
[pipeline.classifier]
method = "cnn"
layers = [{design.layers}]
batch_size = {BATCH}
max_iter = {EPOCHS}
alpha = 0
{solver}
"""


def paper(folder: Path) -> None:
    """Both sides read the same 1000 features, embedded from all records."""
    features = f'features = {{ method = "fasttext", levels = {LEVELS} }}\nclassifier = "majority"'
    x, y = encoded(f'{PROMOTERS}[[pipeline]]\nname = "p"\nfit_on = "all"\n{features}', folder)
    with TemporaryDirectory() as scratch:
        header = ",".join([*(f"x{column}" for column in range(x.shape[1])), "label"])
        np.savetxt(f"{scratch}/x.csv", np.c_[x, y], "%.9g", ",", header=header, comments="")
        run = run_job(f'data.file = "x.csv"\n{HOLDOUT}' + pipeline(PAPER, "table"), Path(scratch))
    peer = run_torch(PAPER, x[:, None], y, run.test_rows[0])
    print_rows(f"the paper's network, {EPOCHS} epochs", run.result(), {"PyTorch": peer})


def one_hot(folder: Path) -> None:
    sequences, y = read_core_promoters(folder)
    x = positional(sequences, FOUR).reshape(len(y), -1, 4).transpose(0, 2, 1)
    for name, design in ONE_HOT.items():
        run = run_job(CORE_PROMOTERS + pipeline(design, "one_hot"), folder)
        print_rows(
            f"{name}, {EPOCHS} epochs", run.result(), {"PyTorch": run_torch(design, x, y, run.test_rows[0])}
        )
