"""The twelve rows of the SP1 paper, over the 20 splits of its job."""

from pathlib import Path

import numpy as np
from encoding import TWO_BIT, positional, read_table
from harness import ROOT, MakeEstimator, Result, print_rows, run_job, run_peer
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

PEERS: dict[str, MakeEstimator] = {
    "logistic": LogisticRegression,
    "lda": LinearDiscriminantAnalysis,
    "knn": lambda: KNeighborsClassifier(3),
    "tree": DecisionTreeClassifier,
    "nb": MultinomialNB,
    "svm": lambda: SVC(C=10, gamma=0.5),
    "adaboost": ensemble.AdaBoostClassifier,
    "gradient-boosting": ensemble.GradientBoostingClassifier,
    "forest": lambda: ensemble.RandomForestClassifier(max_depth=10),
    "extra-trees": ensemble.ExtraTreesClassifier,
    "mlp": lambda: MLPClassifier((3, 3, 3)),
    "vote-svm-mlp": lambda: ensemble.VotingClassifier(
        [("svm", SVC(C=10, gamma=0.5, probability=True)), ("mlp", MLPClassifier((3, 3, 3)))], voting="soft"
    ),
}


def table(folder: Path) -> None:
    only = [word for name in PEERS for word in ("--only", name)]
    run = run_job((ROOT / "jobs/sp1-voting.toml").read_text(), folder, "--threads", "1", *only)
    sequences, y = read_table(folder / "data/sp1/train.csv")
    x = positional(sequences, TWO_BIT)
    total, means = 0.0, []
    for name, make in PEERS.items():
        np.random.seed(1)
        seconds, accuracies = run_peer(make, x, y, run.test_rows)
        total += seconds
        means.append(np.mean(accuracies))
        # Some starts of so small a network die, on both sides.
        centre, note = (np.median, "median accuracy") if name == "mlp" else (np.mean, "")
        ours = Result(run.task_seconds[name], float(centre(run.accuracies[name])), note)
        print_rows(f"SP1, {name}", ours, {"scikit-learn": Result(seconds, float(centre(accuracies)))})
    print_rows("SP1, all twelve", run.result(), {"scikit-learn": Result(total, float(np.mean(means)))})
