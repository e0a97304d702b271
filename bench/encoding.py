"""The peers' features, computed without seqsweep. Rows are in seqsweep's order."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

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
    classes = [
        read_fasta(path)[1] if path.read_text().startswith(">") else path.read_text().upper().split()
        for path in paths
    ]
    labels = np.repeat(np.arange(len(classes)), [len(members) for members in classes])
    return [sequence for members in classes for sequence in members], labels


def read_fasta(path: Path) -> tuple[list[str], list[str]]:
    """Headers and sequences."""
    records = [record.splitlines() for record in ("\n" + path.read_text()).split("\n>")[1:]]
    return [lines[0] for lines in records], ["".join(lines[1:]).upper() for lines in records]


def as_codes(sequences: list[str]) -> Array:
    """Sequences of one length, as rows of 0 to 3. Other letters are taken for A."""
    table = np.zeros(256, np.int32)
    table[list(b"CGT")] = 1, 2, 3
    return table[np.frombuffer("".join(sequences).encode(), np.uint8)].reshape(len(sequences), -1)


def words_at(codes: Array, offsets: Sequence[int], window: int = 0) -> Array:
    """For each window, the word that its bases at these offsets spell."""
    count = codes.shape[1] - (window or len(offsets)) + 1
    return np.asarray(sum(codes[:, at : at + count] * 4**place for place, at in enumerate(reversed(offsets))))


def word_shares(codes: Array, *lengths: int) -> Array:
    """As kmer_frequencies(), but for all rows at once."""
    blocks = []
    for k in lengths:
        cells = words_at(codes, range(k)) + 4**k * np.arange(len(codes))[:, None]
        blocks.append(
            np.bincount(cells.ravel(), minlength=4**k * len(codes)).reshape(len(codes), -1) / cells.shape[1]
        )
    return np.hstack(blocks, dtype=np.float32)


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
