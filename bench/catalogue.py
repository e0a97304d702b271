"""Each scaler, selector and classifier as a whole job, on a small set and a large one, beside its peers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sklearnex.decomposition
import sklearnex.linear_model
import sklearnex.neighbors
import sklearnex.svm
from harness import Array, MakeEstimator, encoded, peer_result, print_rows, run_job
from sklearn import ensemble, feature_selection, naive_bayes, preprocessing, svm
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from trees import peers_of

KEEP = 40


@dataclass
class Case:
    keys: str
    peers: Callable[[Array], dict[str, MakeEstimator]]
    is_quick: bool = True  # On the small set it is repeated, so that the job is not over at once.
    is_quadratic: bool = False  # It gets a fifth of the large set.


def plain(method: str, is_quick: bool = True, is_quadratic: bool = False, **peers: MakeEstimator) -> Case:
    return Case(f"classifier = {method}", lambda _: peers, is_quick, is_quadratic)


def before_bayes(keys: str, is_quick: bool = True, is_quadratic: bool = False, **steps: MakeEstimator) -> Case:
    def chain(step: MakeEstimator) -> MakeEstimator:
        return lambda: make_pipeline(step(), naive_bayes.GaussianNB())

    keys += '\nclassifier = { method = "naive_bayes", distribution = "gaussian" }'
    return Case(keys, lambda _: {name: chain(step) for name, step in steps.items()}, is_quick, is_quadratic)


def ranked(method: str, score: Callable[[Array, Array], Any]) -> Case:
    keys = f'select = {{ method = "{method}", keep = {KEEP} }}'
    return before_bayes(keys, sklearn=partial(feature_selection.SelectKBest, score, k=KEEP))


def binned_information(x: Array, y: Array) -> Array:
    """scikit-learn's own estimate from neighbours is a hundred times slower."""
    few = [np.unique(x[:1000])] if len(np.unique(x[:1000])) <= 10 else None
    edges = few * x.shape[1] if few else np.quantile(x, np.arange(1, 10) / 10, axis=0).T
    cells = (2 * np.searchsorted(cuts, column) + y for cuts, column in zip(edges, x.T.copy(), strict=True))
    joint = np.array([np.bincount(codes, minlength=22) for codes in cells]).reshape(-1, 11, 2) / len(y)
    apart = joint.sum(1, keepdims=True) * joint.sum(2, keepdims=True)
    return np.asarray(np.nansum(joint * np.log(joint / apart), axis=(1, 2)))


def relevance_and_distance(x: Array, y: Array) -> Array:
    relevance = np.nan_to_num(np.abs(feature_selection.r_regression(x, y)))
    distance = euclidean_distances(x.T).mean(1)
    return np.asarray(relevance / relevance.max() + distance / distance.max())


def members() -> list[tuple[str, Any]]:
    return [("a", LogisticRegression()), ("b", naive_bayes.MultinomialNB()), ("c", LinearDiscriminantAnalysis())]


MEMBERS = 'estimators = ["logistic", "naive_bayes", "lda"]'

CASES = {
    "standard": before_bayes('scale = "standard"', sklearn=preprocessing.StandardScaler),
    "minmax": before_bayes('scale = "minmax"', sklearn=preprocessing.MinMaxScaler),
    "anova": ranked("anova", feature_selection.f_classif),
    "f_score": ranked("f_score", feature_selection.f_classif),
    "chi2": ranked("chi2", feature_selection.chi2),
    "mutual_information": ranked("mutual_information", binned_information),
    "mrmd": ranked("mrmd", relevance_and_distance),
    "pca": before_bayes(
        f'select = {{ method = "pca", keep = {KEEP} }}',
        sklearn=partial(PCA, KEEP),
        intelex=partial(sklearnex.decomposition.PCA, KEEP),
    ),
    "svm_rfe": before_bayes(
        f'select = {{ method = "svm_rfe", keep = {KEEP}, step = 10 }}',
        is_quick=False,
        is_quadratic=True,
        liblinear=partial(feature_selection.RFE, svm.LinearSVC(loss="hinge"), n_features_to_select=KEEP, step=10),
    ),
    "logistic": plain('"logistic"', sklearn=LogisticRegression, intelex=sklearnex.linear_model.LogisticRegression),
    "lda": plain('"lda"', sklearn=partial(LinearDiscriminantAnalysis, solver="lsqr")),
    "naive_bayes": plain('"naive_bayes"', sklearn=naive_bayes.MultinomialNB),
    "knn": plain('"knn"', sklearn=KNeighborsClassifier, intelex=sklearnex.neighbors.KNeighborsClassifier),
    "linear svm": plain('{ method = "svm", kernel = "linear" }', liblinear=partial(svm.LinearSVC, loss="hinge")),
    "rbf svm": plain('"svm"', is_quadratic=True, intelex=sklearnex.svm.SVC),
    "decision_tree": plain('"decision_tree"', is_quick=False, sklearn=DecisionTreeClassifier),
    "adaboost": plain('"adaboost"', is_quick=False, sklearn=ensemble.AdaBoostClassifier),
    **{
        method: Case(f'classifier = "{method}"', partial(peers_of, method), is_quick=False)
        for method in ("random_forest", "extra_trees", "gradient_boosting")
    },
    "mlp": plain('{ method = "mlp", max_iter = 20 }', is_quick=False, sklearn=partial(MLPClassifier, max_iter=20)),
    "voting": plain(
        f'{{ method = "voting", voting = "soft", {MEMBERS} }}',
        is_quick=False,
        sklearn=lambda: ensemble.VotingClassifier(members(), voting="soft"),
    ),
    "stacking": plain(
        f'{{ method = "stacking", {MEMBERS} }}', is_quick=False, sklearn=lambda: ensemble.StackingClassifier(members())
    ),
}


def compare(name: str, data: str, features: str, evaluation: Callable[[Case], str], folder: Path, only: list[str]) -> None:
    head = f'{data}\n[[pipeline]]\nname = "p"\nfeatures = {features}\n'
    x, y = encoded(head + 'classifier = "majority"', folder)
    for method, case in CASES.items():
        if only and method not in only:
            continue
        job = f'evaluation = {{ group = "none", {evaluation(case)} }}\n{head}{case.keys}'
        run = run_job(job, folder, "--threads", "1")
        peers = {peer: peer_result(make, x, y, run.test_rows) for peer, make in case.peers(x).items()}
        print_rows(f"{name}, {method}", run.result(), peers)


def small(folder: Path, *only: str) -> None:
    """2000 records, and 340 real features."""
    compare(
        "CTCF",
        'data = { file = "data/ctcf/CTCF.train.fasta", label = "header" }',
        '{ method = "kmer", k = [1, 2, 3, 4] }',
        lambda case: "folds = 10, repeats = 5" if case.is_quick else "folds = 5",
        folder,
        list(only),
    )


def large(folder: Path, *only: str) -> None:
    """107,600 records, and 164 bits."""
    compare(
        "6mA",
        'data.classes = { yes = "data/6ma/train_pos.txt", no = "data/6ma/train_neg.txt" }',
        '"one_hot"',
        lambda case: (
            'scheme = "holdout", test_fraction = 0.8'
            if case.is_quadratic
            else "folds = 5"
            if case.is_quick and "knn" not in case.keys
            else 'scheme = "holdout"'
        ),
        folder,
        list(only),
    )
