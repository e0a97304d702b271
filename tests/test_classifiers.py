"""Scores against scikit-learn's on the same folds, for two, three and imbalanced classes."""

import numpy as np
import pytest
from conftest import blobs, others
from sklearn import ensemble, naive_bayes
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

SIZES = {"two": (150, 150), "three": (100, 100, 100), "imbalanced": (260, 40)}

logistic = LogisticRegression(tol=1e-10, max_iter=10_000)
members = [("a", naive_bayes.GaussianNB()), ("b", LDA()), ("c", KNeighborsClassifier())]
MEMBERS = 'estimators = [{ method = "naive_bayes", distribution = "gaussian" }, "lda", "knn"]'

# The method, its parameters, the reference, and the largest difference allowed in any score.
# Small leaves would bring ties between splits, which scikit-learn breaks at random.
EXACT = [
    ("svm", "tol = 1e-5", SVC(tol=1e-6), 1e-3),
    ("svm", 'kernel = "linear", tol = 1e-5', SVC(kernel="linear", tol=1e-6), 2e-2),
    (
        "svm",
        'kernel = "poly", degree = 2, coef0 = 1, tol = 1e-5',
        SVC(kernel="poly", degree=2, coef0=1, tol=1e-6),
        2e-3,
    ),
    (
        "svm",
        'kernel = "sigmoid", gamma = 0.005, tol = 1e-5',
        SVC(kernel="sigmoid", gamma=0.005, tol=1e-6),
        2e-3,
    ),
    (
        "svm",
        'c = 8, gamma = "auto", class_weight = "balanced", tol = 1e-5',
        SVC(C=8, gamma="auto", class_weight="balanced", tol=1e-6),
        1e-3,
    ),
    ("logistic", "", logistic, 2e-3),
    (
        "logistic",
        "class_weight = { 1 = 3 }",
        LogisticRegression(class_weight={1: 3}, tol=1e-10, max_iter=10_000),
        2e-3,
    ),
    (
        "logistic",
        'penalty = "l1", c = 0.1',
        LogisticRegression(penalty="l1", C=0.1, solver="saga", tol=1e-8, max_iter=10_000),
        3e-3,
    ),
    ("lda", "", LDA(), 1e-5),
    ("lda", "shrinkage = 0.3", LDA(solver="lsqr", shrinkage=0.3), 1e-5),
    ("lda", 'shrinkage = "auto"', LDA(solver="lsqr", shrinkage="auto"), 1e-5),
    ("knn", "", KNeighborsClassifier(), 1e-12),
    (
        "knn",
        'metric = "manhattan", weights = "distance", n_neighbors = 20',
        KNeighborsClassifier(20, p=1, weights="distance"),
        1e-5,
    ),
    ("naive_bayes", 'distribution = "gaussian"', naive_bayes.GaussianNB(), 1e-9),
    ("naive_bayes", 'distribution = "bernoulli", binarize = 1', naive_bayes.BernoulliNB(binarize=1), 1e-5),
    ("decision_tree", "max_depth = 1", DecisionTreeClassifier(max_depth=1), 1e-6),
    (
        "decision_tree",
        'criterion = "entropy", max_depth = 1',
        DecisionTreeClassifier(criterion="entropy", max_depth=1),
        1e-6,
    ),
    (
        "adaboost",
        'algorithm = "samme.r", n_estimators = 8, min_samples_leaf = 30',
        ensemble.AdaBoostClassifier(
            DecisionTreeClassifier(max_depth=1, min_samples_leaf=30), n_estimators=8, algorithm="SAMME.R"
        ),
        1e-4,
    ),
    (
        "gradient_boosting",
        "n_estimators = 20, max_depth = 1",
        ensemble.GradientBoostingClassifier(n_estimators=20, max_depth=1),
        1e-4,
    ),
    (
        "gradient_boosting",
        'n_estimators = 10, min_samples_leaf = 30, init = "lda"',
        ensemble.GradientBoostingClassifier(n_estimators=10, min_samples_leaf=30, init=LDA()),
        1e-3,
    ),
    (
        "voting",
        f'{MEMBERS}, voting = "soft", weights = [1, 2, 3]',
        ensemble.VotingClassifier(members, voting="soft", weights=[1, 2, 3]),
        1e-5,
    ),
    ("majority", "", DummyClassifier(), 1e-12),
]

SAME_CLASSES = [
    ("adaboost", "n_estimators = 20", ensemble.AdaBoostClassifier(n_estimators=20, algorithm="SAMME")),
    ("voting", MEMBERS, ensemble.VotingClassifier(members)),
]

# These draw random numbers, so only their quality can match.
RANDOM = [
    (
        "random_forest",
        "n_estimators = 200, min_samples_leaf = 3",
        ensemble.RandomForestClassifier(200, min_samples_leaf=3, random_state=0),
    ),
    ("extra_trees", "n_estimators = 200", ensemble.ExtraTreesClassifier(200, random_state=0)),
    (
        "gradient_boosting",
        "subsample = 0.5, n_estimators = 30",
        ensemble.GradientBoostingClassifier(subsample=0.5, n_estimators=30, random_state=0),
    ),
    ("mlp", "", MLPClassifier(random_state=0)),
    ("svm", "probability = true", CalibratedClassifierCV(SVC(), ensemble=False)),
    ("stacking", MEMBERS, ensemble.StackingClassifier(members)),
]


def fit_both(work, x, y, method, parameters, reference, extra=""):
    """For each fold: the fitted reference, the test rows, and seqsweep's labels and scores."""
    work.write_numbers(x, y)
    classifier = f'{{ method = "{method}"{", " if parameters else ""}{parameters} }}'
    work.run(
        'data.file = "numbers.csv"\nevaluation.folds = 3\n'
        f'[[pipeline]]\nname = "p"\nfeatures = "table"\nclassifier = {classifier}\n{extra}'
    )
    folds = work.folds()
    assert len(folds) == 3
    for rows, predicted, scores in folds.values():
        training = others(rows, len(y))
        yield reference.fit(x[training], y[training]), rows, predicted.astype(int), scores


def scores_of(model, x):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(x)
    margins = model.decision_function(x)
    return np.c_[-margins, margins] if margins.ndim == 1 else margins


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize(("method", "parameters", "reference", "tolerance"), EXACT)
def test_scores_match(work, sizes, method, parameters, reference, tolerance):
    x, y = blobs(SIZES[sizes])
    for model, rows, _, scores in fit_both(work, x, y, method, parameters, reference):
        np.testing.assert_allclose(scores, scores_of(model, x[rows]), atol=tolerance, rtol=0)


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize(("method", "parameters", "reference"), SAME_CLASSES)
def test_classes_match(work, sizes, method, parameters, reference):
    x, y = blobs(SIZES[sizes])
    for model, rows, predicted, _ in fit_both(work, x, y, method, parameters, reference):
        np.testing.assert_array_equal(predicted, model.predict(x[rows]))


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize(("method", "parameters", "reference"), RANDOM)
def test_probabilities_are_as_good(work, sizes, method, parameters, reference):
    x, y = blobs(SIZES[sizes])
    excess = [
        log_loss(y[rows], scores.clip(0.01)) - log_loss(y[rows], model.predict_proba(x[rows]).clip(0.01))
        for model, rows, _, scores in fit_both(work, x, y, method, parameters, reference)
    ]
    assert np.mean(excess) < 0.03


@pytest.mark.parametrize(("scale", "scaler"), [("standard", StandardScaler()), ("minmax", MinMaxScaler())])
def test_scalers_are_fitted_on_training_rows(work, scale, scaler):
    x, y = blobs(SIZES["three"])
    for model, rows, _, scores in fit_both(
        work, x, y, "logistic", "", make_pipeline(scaler, logistic), f'scale = "{scale}"'
    ):
        np.testing.assert_allclose(scores, model.predict_proba(x[rows]), atol=2e-3)


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("rounded", [False, True])
def test_deeper_trees_match_on_noisy_labels(work, sizes, criterion, rounded):
    """Noise keeps leaves impure, where two splits seldom tie. Rounded features take another path."""
    x, y = blobs([10 * size for size in SIZES[sizes]])
    y[::3] = np.random.default_rng(1).permutation(y[::3])
    x = np.round(x) if rounded else 16 * x  # scikit-learn takes values within 1e-7 for equal.
    parameters = f'criterion = "{criterion}", max_depth = 3, min_samples_leaf = 150'
    reference = DecisionTreeClassifier(criterion=criterion, max_depth=3, min_samples_leaf=150)
    for model, rows, _, scores in fit_both(work, x, y, "decision_tree", parameters, reference):
        np.testing.assert_allclose(scores, model.predict_proba(x[rows]), atol=1e-6)


def test_multinomial_bayes_and_hamming_neighbours_on_counts(work):
    x, y = blobs(SIZES["three"])
    x = np.round(abs(x))
    for model, rows, _, scores in fit_both(
        work, x, y, "naive_bayes", "alpha = 0.5", naive_bayes.MultinomialNB(alpha=0.5)
    ):
        np.testing.assert_allclose(scores, model.predict_proba(x[rows]), atol=1e-5)
    everyone = KNeighborsClassifier(200, metric="hamming", weights="distance")
    for model, rows, _, scores in fit_both(
        work, x, y, "knn", 'metric = "hamming", weights = "distance", n_neighbors = 200', everyone
    ):
        np.testing.assert_allclose(scores, model.predict_proba(x[rows]), atol=0.01)


@pytest.mark.filterwarnings("ignore:Variables are collinear")
@pytest.mark.parametrize(
    ("method", "parameters", "reference", "tolerance"),
    [
        ("lda", "", LDA(), 1e-3),
        ("lda", 'shrinkage = "auto"', LDA(solver="lsqr", shrinkage="auto"), 1e-3),
        ("svm", 'kernel = "linear", c = 0.001, tol = 1e-5', SVC(kernel="linear", C=0.001, tol=1e-6), 1e-3),
    ],
)
def test_more_columns_than_rows(work, method, parameters, reference, tolerance):
    x, y = blobs((30, 30, 30), columns=250)
    x = (x + 6 * np.random.default_rng(1).normal(size=x.shape)).astype(np.float32).astype(float)
    for model, rows, _, scores in fit_both(work, x, y, method, parameters, reference):
        np.testing.assert_allclose(scores, scores_of(model, x[rows]), atol=tolerance)


@pytest.mark.parametrize(
    ("scale", "shift", "c"), [(1e-3, 0, 1), (1e-2, 0, 1e4), (100, 0, 1e-4), (1, 1000, 1), (1, 0, 1e-4)]
)
def test_linear_svm_on_badly_scaled_features(work, scale, shift, c):
    x, y = blobs(SIZES["two"])
    x = (x * scale + shift).astype(np.float32).astype(float)
    centred = make_pipeline(StandardScaler(with_std=False), SVC(kernel="linear", C=c, tol=1e-6))
    for model, rows, _, scores in fit_both(
        work, x, y, "svm", f'kernel = "linear", c = {c}, tol = 1e-5', centred
    ):
        difference = scores[:, 1] - model.decision_function(x[rows])
        # With every row at its bound, any intercept in a range is optimal.
        assert np.ptp(difference) < 0.04


@pytest.mark.parametrize(("scale", "shift", "c"), [(1e-3, 0, 1e6), (1e4, 0, 1), (1, 1000, 1)])
def test_logistic_on_badly_scaled_features(work, scale, shift, c):
    x, y = blobs(SIZES["three"])
    stored = (x * scale + shift).astype(np.float32).astype(float)
    for _, rows, _, scores in fit_both(work, stored, y, "logistic", f"c = {c}", DummyClassifier()):
        training = others(rows, len(y))
        same_problem = LogisticRegression(C=c * scale**2, tol=1e-10, max_iter=10_000).fit(
            x[training], y[training]
        )
        np.testing.assert_allclose(scores, same_problem.predict_proba(x[rows]), atol=5e-3)


def test_a_diverging_network_fails_with_a_message(work):
    work.write_numbers(*blobs(SIZES["two"]))
    job = 'data.file = "numbers.csv"\n[[pipeline]]\nname = "p"\nfeatures = "table"\n'
    job += 'classifier = { method = "mlp", solver = "sgd", activation = "linear", learning_rate_init = 1e4 }'
    assert "diverged" in work.run(job, status=1).stderr
    assert work.export("predictions") == []
