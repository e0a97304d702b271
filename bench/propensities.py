"""The fitted encoder `pstnp` as a whole job, beside a NumPy version."""

from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from catalogue import LARGE, SMALL, before_bayes
from encoding import words_at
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


def cells_of(codes: Array) -> Array:
    words = words_at(codes, range(3))
    return np.asarray(words + 64 * np.arange(words.shape[1]), np.int16)


def table(folder: Path) -> None:
    cases = {"pstnp": before_bayes("", NumPy=Propensities)}
    for subject in (SMALL, LARGE):
        replace(subject, features='"pstnp"', encode=cells_of).compare(folder, cases)
