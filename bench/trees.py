"""Forests and gradient boosting, with 100 trees, on a small set and on a large one."""

from functools import partial
from pathlib import Path

import lightgbm
import sklearnex.ensemble
from encoding import (
    FOUR,
    TWO_BIT,
    kmer_frequencies,
    positional,
    read_classes,
    read_core_promoters,
    read_table,
)
from harness import Array, MakeEstimator, peer_result, print_rows, run_job
from sklearn import ensemble

SP1 = """
data.file = "data/sp1/train.csv"
evaluation = { scheme = "holdout", repeats = 20, group = "none" }
"""

YEAST = """
data.classes = { hot = "data/yeast/hotspots.fasta", cold = "data/yeast/coldspots.fasta" }
evaluation = { folds = 5, group = "none" }
"""

CORE_PROMOTERS = """
data = { file = "data/core_promoters/train.csv", test.file = "data/core_promoters/test.csv" }
evaluation = { scheme = "test_set", group = "none" }
"""

# intelex 2025.11 calls these without the argument that scikit-learn 1.9 added.
ensemble._forest.ForestClassifier._validate_y_class_weight.__defaults__ = (None,)
ensemble._forest._get_n_samples_bootstrap.__defaults__ = (None,)

light = partial(lightgbm.LGBMClassifier, n_jobs=1, verbose=-1)


def peers_of(method: str, x: Array) -> dict[str, MakeEstimator]:
    """scikit-learn's own forests are left out, since intelex's are faster on every set here."""
    if method == "gradient_boosting":
        peers: dict[str, MakeEstimator] = {
            "LightGBM": partial(light, max_depth=3, num_leaves=8),
            "scikit-learn, histograms": partial(
                ensemble.HistGradientBoostingClassifier, max_depth=3, early_stopping=False
            ),
        }
        if x.size < 100_000:  # On more it takes minutes, and is never the fastest.
            peers["scikit-learn"] = ensemble.GradientBoostingClassifier
        return peers
    if method == "extra_trees":
        return {"intelex": sklearnex.ensemble.ExtraTreesClassifier}
    return {
        "intelex": sklearnex.ensemble.RandomForestClassifier,
        "LightGBM": partial(
            light,
            boosting_type="rf",
            subsample=0.632,
            subsample_freq=1,
            num_leaves=1024,
            min_child_samples=5,
            feature_fraction_bynode=x.shape[1] ** -0.5,
        ),
    }


def compare(name: str, header: str, features: str, x: Array, y: Array, folder: Path) -> None:
    for method in ("random_forest", "extra_trees", "gradient_boosting"):
        job = f'{header}pipeline = {{ name = "trees", features = {features}, classifier = "{method}" }}'
        run = run_job(job, folder, "--threads", "1")
        peers = {peer: peer_result(make, x, y, run.test_rows) for peer, make in peers_of(method, x).items()}
        print_rows(f"{name}, {method}", run.result(), peers)


def small(folder: Path) -> None:
    sequences, y = read_table(folder / "data/sp1/train.csv")
    compare(
        "SP1, 20 splits",
        SP1,
        '{ method = "one_hot", code = "two_bit" }',
        positional(sequences, TWO_BIT),
        y,
        folder,
    )


def continuous(folder: Path) -> None:
    sequences, y = read_classes(folder / "data/yeast/hotspots.fasta", folder / "data/yeast/coldspots.fasta")
    features = '{ method = "kmer", k = [1, 2, 3, 4] }'
    compare("Yeast k-mers, 5-fold", YEAST, features, kmer_frequencies(sequences, 1, 2, 3, 4), y, folder)


def large(folder: Path) -> None:
    sequences, y = read_core_promoters(folder)
    compare("Core promoters, one-hot", CORE_PROMOTERS, '"one_hot"', positional(sequences, FOUR), y, folder)
    compare(
        "Core promoters, 4-mers",
        CORE_PROMOTERS,
        '{ method = "kmer", k = 4 }',
        kmer_frequencies(sequences, 4),
        y,
        folder,
    )
