"""The fitted encoder `pstnp` as a whole job, beside a NumPy version."""

from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from catalogue import LARGE, SMALL, before_bayes
from encoding import as_codes, read_classes, read_fasta, words_at
from harness import Array
from sklearn.base import BaseEstimator


class Propensities(BaseEstimator):  # type: ignore[misc]
    """Takes each record's cells in a table of 64 words for each position."""

    def fit(self, cells: Array, y: Array) -> Self:
        shares = [
            np.bincount(cells[y == label].ravel(), minlength=64 * cells.shape[1]) / np.sum(y == label)
            for label in (0, 1)
        ]
        self.table_ = (shares[1] - shares[0]).astype(np.float32)
        return self

    def transform(self, cells: Array) -> Array:
        return np.asarray(self.table_[cells])

    def fit_transform(self, cells: Array, y: Array) -> Array:
        values, parts = np.empty(cells.shape, np.float32), np.arange(len(y)) % 5
        for part in range(5):
            values[parts == part] = self.fit(cells[parts != part], y[parts != part]).table_[
                cells[parts == part]
            ]
        self.fit(cells, y)
        return values


def cells_of(sequences: list[str]) -> Array:
    words = words_at(as_codes(sequences), range(3))
    return np.asarray(words + 64 * np.arange(words.shape[1]), np.int16)


def read_ctcf(folder: Path) -> tuple[Array, Array]:
    labels, sequences = read_fasta(folder / "data/ctcf/CTCF.train.fasta")
    return cells_of(sequences), np.array(labels, int)


def read_6ma(folder: Path) -> tuple[Array, Array]:
    sequences, y = read_classes(*(folder / f"data/6ma/train_{part}.txt" for part in ("pos", "neg")))
    return cells_of(sequences), 1 - y


def table(folder: Path) -> None:
    for subject, read in ((SMALL, read_ctcf), (LARGE, read_6ma)):
        cases = {"pstnp": before_bayes("", NumPy=Propensities)}
        replace(subject, features='"pstnp"', read=read).compare(folder, cases)
