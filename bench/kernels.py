"""Kernel SVMs: a nested grid, a jackknife, and a set too large for a kernel matrix."""

from functools import partial
from pathlib import Path

import numpy as np
import sklearnex.svm
from encoding import FOUR, kmer_frequencies, positional, read_classes, read_core_promoters
from harness import Result, peer_result, print_rows, run_job
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.svm import SVC

GRID = {"C": [0.25, 1, 4, 16, 64], "gamma": [4, 16, 64, 256, 1024]}

NESTED_JOB = f"""
data.classes = {{ promoter = "data/promoters/promoter.txt", other = "data/promoters/non_promoter.txt" }}
evaluation = {{ folds = 5, inner_folds = 5, group = "none", metric = "accuracy" }}
[[pipeline]]
name = "svm"
features = {{ method = "kmer", k = 4 }}
classifier = {{ method = "svm", c.grid = {GRID["C"]}, gamma.grid = {GRID["gamma"]} }}
"""

JACKKNIFE_JOB = """
data.classes = {{ hot = "data/yeast/hotspots.fasta", cold = "data/yeast/coldspots.fasta" }}
evaluation = {{ scheme = "jackknife", group = "none" }}
[[pipeline]]
name = "svm"
features = {{ method = "kmer", k = [1, 2, 3, 4] }}
classifier = {{ method = "svm", kernel = "{kernel}", c = {c} }}
"""

LARGE_JOB = """
data = { file = "data/core_promoters/train.csv", test.file = "data/core_promoters/test.csv" }
evaluation = { scheme = "test_set", group = "none" }
pipeline = { name = "svm", features = "one_hot", classifier = "svm" }
"""


def nested_grid(folder: Path) -> None:
    run = run_job(NESTED_JOB, folder, "--threads", "1")
    sequences, y = read_classes(
        folder / "data/promoters/promoter.txt", folder / "data/promoters/non_promoter.txt"
    )
    x = kmer_frequencies(sequences, 4)
    inner = StratifiedKFold(5, shuffle=True, random_state=1)
    training = np.setdiff1d(np.arange(len(y)), run.test_rows[0])
    peers = {}
    for name, svc, sampled in (("GridSearchCV", SVC, 1), ("with intelex", sklearnex.svm.SVC, 5)):
        search = GridSearchCV(
            svc(), GRID, cv=list(inner.split(x[training], y[training]))[:sampled], refit=False
        )
        cells = search.fit(x[training], y[training]).cv_results_
        one_inner_fold = (cells["mean_fit_time"] + cells["mean_score_time"]).sum()
        refit = peer_result(partial(svc, **search.best_params_), x, y, run.test_rows)
        note = f"search timed on {sampled} of 25 inner folds, whose winner is refitted on all 5 outer ones"
        peers[name] = Result(25 * one_inner_fold + refit.seconds, refit.accuracy, note)
    print_rows("Promoter 4-mers, nested 5 x 5 RBF grid", run.result(), peers)


def jackknife(folder: Path) -> None:
    sequences, y = read_classes(folder / "data/yeast/hotspots.fasta", folder / "data/yeast/coldspots.fasta")
    x = kmer_frequencies(sequences, 1, 2, 3, 4)
    for kernel, c in (("rbf", 1), ("linear", 32)):
        run = run_job(JACKKNIFE_JOB.format(kernel=kernel, c=c), folder, "--threads", "1")
        peers = {
            name: peer_result(partial(svc, kernel=kernel, C=c), x, y, run.test_rows)
            for name, svc in (("scikit-learn", SVC), ("intelex", sklearnex.svm.SVC))
        }
        print_rows(f"Yeast k-mers, jackknife, {kernel} SVM", run.result(), peers)


def large(folder: Path) -> None:
    run = run_job(LARGE_JOB, folder, "--threads", "1")
    sequences, y = read_core_promoters(folder)
    peer = peer_result(sklearnex.svm.SVC, positional(sequences, FOUR), y, run.test_rows)
    print_rows("Core promoters, one-hot, RBF SVM", run.result(), {"intelex": peer})
