"""Writes tests/fixtures/torch_cnn.txt: PyTorch's losses in short training runs from given weights."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

CLASSES = 3
EPOCHS = 12


def wave(first: int, count: int, frequency: float) -> torch.Tensor:
    at = np.arange(first, first + count, dtype=float)
    return torch.tensor(np.sin(frequency * at + 0.001 * at * at), dtype=torch.float32)


class FlattenByPosition(nn.Module):  # type: ignore[misc, unused-ignore]
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x.transpose(1, 2).flatten(1)


def start(network: nn.Module, scale: float) -> list[torch.Tensor]:
    """Weights as seqsweep lays them out: by unit, position and channel, each layer padded to 16."""
    first = 0
    weights = []
    for layer in network.modules():
        if isinstance(layer, (nn.Conv1d, nn.Linear)):
            values = np.float32(scale) * wave(first, layer.weight.numel(), 1.3)
            first += -(-len(values) // 16) * 16
            values = values.reshape(layer.weight.transpose(1, -1).shape).transpose(1, -1)
            layer.weight.data = values.contiguous()
            nn.init.zeros_(layer.bias)
            weights.append(layer.weight)
    return weights


def run(
    settings: str, shape: tuple[int, int], layers: list[nn.Module], solver: Any, max_norm: float = 0
) -> str:
    rows, scale = 45, 0.05
    positions, channels = shape
    x = wave(0, rows * positions * channels, 0.7).reshape(rows, positions, channels).transpose(1, 2)
    y = torch.arange(rows) % CLASSES
    network = nn.Sequential(*layers)
    weights = start(network, scale)
    optimizer = solver(network.parameters())
    losses = []
    for epoch in range(1, EPOCHS + 1):
        if isinstance(optimizer, torch.optim.Adam):
            # seqsweep, like scikit-learn and Keras, adds epsilon before it corrects the bias.
            optimizer.param_groups[0]["eps"] = 1e-8 / (1 - 0.999**epoch) ** 0.5
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(network(x), y)
        loss.backward()
        optimizer.step()
        for weight in weights if max_norm else []:
            weight.data = torch.renorm(weight.data, 2, 0, max_norm)
        losses.append(round(loss.item(), 6))
    classifier = f'method = "cnn", channels = {channels}, alpha = 0, batch_size = "all", {settings}'
    return (
        f"{{ rows = {rows}, columns = {positions * channels}, scale = {scale}, "
        f"classifier = {{ {classifier} }}, losses = {losses} }}"
    )


def main() -> None:
    runs = [
        run(
            'layers = [{ type = "conv", filters = 64, width = 3 }, "relu", "max_pool"], '
            'solver = "adadelta", max_norm = 2',
            (101, 1),
            [
                nn.Conv1d(1, 64, 3),
                nn.ReLU(),
                nn.MaxPool1d(2),
                FlattenByPosition(),
                nn.Linear(49 * 64, CLASSES),
            ],
            lambda parameters: torch.optim.Adadelta(parameters, rho=0.95),
            max_norm=2,
        ),
        run(
            'layers = [{ type = "conv", filters = 32, width = 3 }, "softsign", "max_pool", '
            '{ type = "dense", units = 32 }, "softsign"], solver = "adagrad"',
            (40, 1),
            [
                *(nn.Conv1d(1, 32, 3), nn.Softsign(), nn.MaxPool1d(2), FlattenByPosition()),
                *(nn.Linear(19 * 32, 32), nn.Softsign(), nn.Linear(32, CLASSES)),
            ],
            lambda parameters: torch.optim.Adagrad(parameters, eps=1e-8),
        ),
        run(
            'layers = [{ type = "conv", filters = 20, width = 8, padding = "same" }, "tanh", "max_pool", '
            '{ type = "conv", filters = 12, width = 5 }, "relu", "global_max_pool"], '
            'solver = "sgd", learning_rate_init = 0.5',
            (30, 4),
            [
                *(nn.Conv1d(4, 20, 8, padding="same"), nn.Tanh(), nn.MaxPool1d(2), nn.Conv1d(20, 12, 5)),
                *(nn.ReLU(), nn.AdaptiveMaxPool1d(1), FlattenByPosition(), nn.Linear(12, CLASSES)),
            ],
            lambda parameters: torch.optim.SGD(parameters, 0.5, momentum=0.9, nesterov=True),
        ),
        run(
            'layers = [{ type = "conv", filters = 16, width = 4 }, "relu", "global_mean_pool"], '
            "learning_rate_init = 0.05",
            (12, 4),
            [
                nn.Conv1d(4, 16, 4),
                nn.ReLU(),
                nn.AdaptiveAvgPool1d(1),
                FlattenByPosition(),
                nn.Linear(16, CLASSES),
            ],
            lambda parameters: torch.optim.Adam(parameters, 0.05),
        ),
    ]
    target = Path(__file__).parent.parent / "fixtures" / "torch_cnn.txt"
    target.write_text(f"[ # From PyTorch {torch.__version__}.\n" + ",\n".join(runs) + "\n]\n")


if __name__ == "__main__":
    main()
