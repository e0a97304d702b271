"""Each scaler, selector and classifier as a whole job, on a small set and a large one, beside its peers."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sklearnex.decomposition
import sklearnex.neighbors
import sklearnex.svm
from encoding import as_codes, read_classes, read_fasta, word_shares
from harness import Array, MakeEstimator, Result, duration, print_rows, run_job
from sklearn import ensemble, feature_selection, metrics, naive_bayes, preprocessing, svm
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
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
    is_quick: bool = True  # It gets more folds, so that the job is not over at once.
    is_quadratic: bool = False  # It is fitted on a tenth of the large set.


def plain(method: str, is_quick: bool = True, is_quadratic: bool = False, **peers: MakeEstimator) -> Case:
    return Case(f"classifier = {method}", lambda _: peers, is_quick, is_quadratic)


def before_bayes(
    keys: str, is_quick: bool = True, is_quadratic: bool = False, **steps: MakeEstimator
) -> Case:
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
    distance = metrics.euclidean_distances(x.T).mean(1)
    return np.asarray(relevance / relevance.max() + distance / distance.max())


def fast_lda() -> Any:
    """Faster than the default solver. On collinear columns it needs double precision and a ridge."""
    return make_pipeline(
        preprocessing.FunctionTransformer(np.float64),
        LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1e-6),
    )


def members() -> list[tuple[str, Any]]:
    return [
        ("a", LogisticRegression()),
        ("b", naive_bayes.MultinomialNB()),
        ("c", LinearDiscriminantAnalysis()),
    ]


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
        liblinear=partial(
            feature_selection.RFE, svm.LinearSVC(loss="hinge"), n_features_to_select=KEEP, step=10
        ),
    ),
    "logistic": plain('"logistic"', sklearn=LogisticRegression),
    "lda": plain('"lda"', sklearn=fast_lda),
    "naive_bayes": plain('"naive_bayes"', sklearn=naive_bayes.MultinomialNB),
    "knn": plain(
        '"knn"',
        is_quadratic=True,
        sklearn=KNeighborsClassifier,
        intelex=sklearnex.neighbors.KNeighborsClassifier,
    ),
    "linear svm": plain(
        '{ method = "svm", kernel = "linear" }', liblinear=partial(svm.LinearSVC, loss="hinge")
    ),
    "rbf svm": plain('"svm"', is_quick=False, is_quadratic=True, intelex=sklearnex.svm.SVC),
    "decision_tree": plain('"decision_tree"', is_quick=False, sklearn=DecisionTreeClassifier),
    "adaboost": plain('"adaboost"', is_quick=False, sklearn=ensemble.AdaBoostClassifier),
    **{
        method: Case(f'classifier = "{method}"', partial(peers_of, method), is_quick=False)
        for method in ("random_forest", "extra_trees", "gradient_boosting")
    },
    "mlp": plain(
        '{ method = "mlp", max_iter = 20 }', is_quick=False, sklearn=partial(MLPClassifier, max_iter=20)
    ),
    "voting": plain(
        f'{{ method = "voting", voting = "soft", {MEMBERS} }}',
        is_quick=False,
        sklearn=lambda: ensemble.VotingClassifier(members(), voting="soft"),
    ),
    "stacking": plain(
        f'{{ method = "stacking", {MEMBERS} }}',
        is_quick=False,
        sklearn=lambda: ensemble.StackingClassifier(members()),
    ),
}


Encode = Callable[[Path], tuple[Array, Array]]


def script(make: MakeEstimator, read: Encode, folder: Path, test_rows: list[Array]) -> Result:
    """The same job in Python, from the file to three metrics. Starting and importing are not counted."""
    start, fitting, accuracies = time.perf_counter(), 0.0, []
    x, y = read(folder)
    for test in test_rows:
        is_kept = np.ones(len(y), bool)
        is_kept[test] = False
        x_training, x_test = x[is_kept], x[test]
        fit_start = time.perf_counter()
        model = make().fit(x_training, y[is_kept])
        has_margins = hasattr(model, "decision_function")
        scores = model.decision_function(x_test) if has_margins else model.predict_proba(x_test)[:, 1] - 0.5
        fitting += time.perf_counter() - fit_start
        accuracies.append(metrics.accuracy_score(y[test], scores > 0))
        metrics.matthews_corrcoef(y[test], scores > 0)
        metrics.roc_auc_score(y[test], scores)
    return Result(time.perf_counter() - start, float(np.mean(accuracies)), f"{duration(fitting)} in fits")


@dataclass
class Subject:
    name: str
    data: str
    features: str
    records: Callable[[Path], tuple[list[str], Array]]
    encode: Callable[[Array], Array]
    evaluation: Callable[[Case], str]

    def read(self, folder: Path) -> tuple[Array, Array]:
        sequences, y = self.records(folder)
        return self.encode(as_codes(sequences)), y

    def compare(self, folder: Path, cases: dict[str, Case] = CASES) -> None:
        for method, case in cases.items():
            job = f'{self.data}\nevaluation = {{ group = "none", {self.evaluation(case)} }}\n'
            job += f'[[pipeline]]\nname = "p"\nfeatures = {self.features}\n{case.keys}'
            run = run_job(job, folder, "--threads", "1")
            peers = case.peers(self.read(folder)[0])
            results = {name: script(make, self.read, folder, run.test_rows) for name, make in peers.items()}
            print_rows(f"{self.name}, {method}", run.result(), results)


def read_ctcf(folder: Path) -> tuple[list[str], Array]:
    labels, sequences = read_fasta(folder / "data/ctcf/CTCF.train.fasta")
    return sequences, np.array(labels, int)


def read_6ma(folder: Path) -> tuple[list[str], Array]:
    sequences, y = read_classes(*(folder / f"data/6ma/train_{part}.txt" for part in ("pos", "neg")))
    return sequences, 1 - y


def large_evaluation(case: Case) -> str:
    if case.is_quadratic:
        return 'scheme = "holdout", test_fraction = 0.9'
    return "folds = 5" if case.is_quick else 'scheme = "holdout"'


SMALL = Subject(
    "CTCF",
    'data = { file = "data/ctcf/CTCF.train.fasta", label = "header" }',
    '{ method = "kmer", k = [1, 2, 3, 4] }',
    read_ctcf,
    lambda codes: word_shares(codes, 1, 2, 3, 4),
    lambda case: "folds = 10, repeats = 5" if case.is_quick else "folds = 5",
)
LARGE = Subject(
    "6mA",
    'data.classes = { yes = "data/6ma/train_pos.txt", no = "data/6ma/train_neg.txt" }',
    '"one_hot"',
    read_6ma,
    lambda codes: np.eye(4, dtype=np.float32)[codes].reshape(len(codes), -1),
    large_evaluation,
)
