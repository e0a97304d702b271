"""One wolf's fitness, fit and validation, on the subsets that a real pack of the splice job visits."""

import itertools
import json
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import sklearnex.neighbors
import sklearnex.svm
from encoding import STATLOG, positional, read_table
from harness import ROOT, Array, MakeEstimator, Result, print_rows
from sklearn.multiclass import OneVsOneClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

EVERY = 8

# On bits, Euclidean and Hamming distance give the same neighbours, and the peers are faster with the first.
PEERS: dict[str, dict[str, MakeEstimator]] = {
    "svm": {
        "liblinear": lambda: OneVsOneClassifier(LinearSVC(loss="hinge")),
        "libsvm": lambda: SVC(kernel="linear"),
        "intelex": lambda: sklearnex.svm.SVC(kernel="linear"),
    },
    "tree": {"scikit-learn": lambda: DecisionTreeClassifier(criterion="entropy")},
    "knn": {
        "scikit-learn": lambda: KNeighborsClassifier(algorithm="brute"),
        "intelex": lambda: sklearnex.neighbors.KNeighborsClassifier(algorithm="brute"),
    },
    "nb": {"scikit-learn": MultinomialNB},
}


def objective(weights: Array, intercept: float, x: Array, signs: Array) -> float:
    return float(weights @ weights / 2 + np.maximum(0, 1 - signs * (x @ weights + intercept)).sum())


def worst_excess(wolves: list[dict[str, Any]], x: Array, y: Array) -> float:
    """By how much an objective exceeds libsvm's at most, over subsets and class pairs."""
    excesses = []
    for wolf in wolves:
        for (lower, upper), function in zip(
            itertools.combinations(range(3), 2), wolf["weights"], strict=True
        ):
            rows = (y == lower) | (y == upper)
            part, signs = x[rows][:, wolf["columns"]], np.where(y[rows] == upper, 1, -1)
            peer = SVC(kernel="linear").fit(part, signs)
            ours = objective(np.array(function[:-1]), function[-1], part, signs)
            excesses.append(ours / objective(peer.coef_[0], peer.intercept_[0], part, signs) - 1)
    return max(excesses)


def time_peer(
    make: MakeEstimator,
    wolves: list[dict[str, Any]],
    training: tuple[Array, Array],
    validation: tuple[Array, Array],
) -> Result:
    seconds, accuracy = 0.0, 0.0
    for wolf in wolves:
        x_training, x_validation = (
            np.ascontiguousarray(x[:, wolf["columns"]]) for x, _ in (training, validation)
        )
        start = time.perf_counter()
        predicted = make().fit(x_training, training[1]).predict(x_validation)
        seconds += time.perf_counter() - start
        accuracy += float(np.mean(predicted == validation[1]))
    return Result(seconds / len(wolves), accuracy / len(wolves))


def fitness(_folder: Path) -> None:
    sequences, y = read_table(ROOT / "jobs/data/splice/statlog.tsv", "\t")
    x = positional(sequences, STATLOG)
    for name, peers in PEERS.items():
        command = [
            str(ROOT / "build/seqsweep_wolf_fitness"),
            str(ROOT / "jobs/splice-gwo.toml"),
            f"gwo-{name}",
        ]
        pack = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        wolves = pack["wolves"][::EVERY]
        training, validation = ((x[pack[part]], y[pack[part]]) for part in ("training", "validation"))
        ours = Result(
            np.mean([wolf["seconds"] for wolf in wolves]), 1 - np.mean([wolf["error"] for wolf in wolves])
        )
        ours.note = f"{len(wolves)} subsets, every {EVERY}th of a pack"
        if name == "svm":
            ours.note += f"; objective at most {worst_excess(wolves, *training):.2%} above libsvm's"
        print_rows(
            f"Wolf, {name}",
            ours,
            {peer: time_peer(make, wolves, training, validation) for peer, make in peers.items()},
        )
