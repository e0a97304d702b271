"""What a careful script would do: pick a learner and its features by inner cross-validation, and refit."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import sklearnex.ensemble
import sklearnex.svm
from harness import Array, MakeEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import matthews_corrcoef
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from trees import light

MOST_ROWS_TO_PICK_ON = 15_000
MOST_KERNEL_ROWS = 10_000


def scaled(make: MakeEstimator) -> MakeEstimator:
    return lambda: make_pipeline(StandardScaler(), make())


def learners() -> Iterator[tuple[str, MakeEstimator]]:
    for c in (0.001, 0.01, 0.1):
        yield f"logistic {c}", scaled(partial(LogisticRegression, C=c, max_iter=300))
    for c in (1, 8):
        yield f"svm {c}", scaled(partial(sklearnex.svm.SVC, C=c))
    yield "forest", partial(sklearnex.ensemble.RandomForestClassifier, n_estimators=200, random_state=1)
    yield "LightGBM", partial(light, colsample_bytree=0.5, max_bin=63, random_state=1)


def sample(rows: Array, most: int) -> Array:
    return np.sort(np.random.default_rng(1).permutation(rows)[:most])


def predict(name: str, make: MakeEstimator, x: Array, y: Array, training: Array, test: Array) -> Array:
    rows = sample(training, MOST_KERNEL_ROWS) if name.startswith("svm") else training
    return np.asarray(make().fit(x[rows], y[rows]).predict(x[test]))


def pick_and_predict(
    features: dict[str, Array], y: Array, groups: Array, training: Array, test: Array
) -> tuple[str, Array]:
    """The winner's name, and its classes for the test rows."""
    rows = sample(training, MOST_ROWS_TO_PICK_ON)
    inner = list(StratifiedGroupKFold(3, shuffle=True, random_state=1).split(rows, y[rows], groups[rows]))

    def merit(candidate: tuple[str, str, MakeEstimator]) -> float:
        kind, name, make = candidate
        predicted = [predict(name, make, features[kind], y, rows[kept], rows[held]) for kept, held in inner]
        truth = [y[rows[held]] for _, held in inner]
        return float(matthews_corrcoef(np.concatenate(truth), np.concatenate(predicted)))

    kind, name, make = max(((kind, *learner) for kind in features for learner in learners()), key=merit)
    return f"{name} on {kind}", predict(name, make, features[kind], y, training, test)
