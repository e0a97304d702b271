"""The peers' features, computed without seqsweep. Rows are in seqsweep's order."""

import csv
from pathlib import Path

import numpy as np
from harness import Array

STATLOG = {"A": [1, 0, 0], "C": [0, 1, 0], "G": [0, 0, 1], "T": [0, 0, 0]}
TWO_BIT = {"A": [0, 0], "T": [0, 1], "C": [1, 0], "G": [1, 1]}
FOUR = {base: [int(base == other) for other in "ACGT"] for base in "ACGTN"}


def read_table(path: Path, delimiter: str = ",") -> tuple[list[str], Array]:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter=delimiter))
    return [row["sequence"] for row in rows], np.unique([row["label"] for row in rows], return_inverse=True)[
        1
    ]


def read_core_promoters(folder: Path) -> tuple[list[str], Array]:
    (training, y_training), (test, y_test) = (
        read_table(folder / f"data/core_promoters/{part}.csv") for part in ("train", "test")
    )
    return training + test, np.concatenate([y_training, y_test])


def read_classes(*paths: Path) -> tuple[list[str], Array]:
    classes = []
    for path in paths:
        text = path.read_text().upper()
        is_fasta = text.startswith(">")
        classes.append(
            ["".join(record.splitlines()[1:]) for record in text.split("\n>")] if is_fasta else text.split()
        )
    labels = np.repeat(np.arange(len(classes)), [len(members) for members in classes])
    return [sequence for members in classes for sequence in members], labels


def positional(sequences: list[str], code: dict[str, list[int]]) -> Array:
    return np.array([[bit for base in sequence for bit in code[base]] for sequence in sequences], dtype=float)


def kmer_frequencies(sequences: list[str], *lengths: int) -> Array:
    rows = []
    for sequence in sequences:
        bases = np.array(["ACGT".find(base) for base in sequence])
        row = []
        for k in lengths:
            windows = np.lib.stride_tricks.sliding_window_view(bases, k)
            words = windows[(windows >= 0).all(axis=1)] @ 4 ** np.arange(k - 1, -1, -1)
            row.append(np.bincount(words, minlength=4**k) / max(len(words), 1))
        rows.append(np.concatenate(row))
    return np.array(rows)
