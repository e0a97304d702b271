"""The costly steps of the two recombination papers, each fitted once on all records or on one fold."""

import time
from pathlib import Path

import numpy as np
from harness import ROOT, Result, encoded, print_rows, run_job
from sklearn.ensemble import AdaBoostClassifier
from sklearn.svm import SVC

ONE_SPLIT = 'evaluation={ scheme = "holdout", test_fraction = 0.1, group = "none" }'


def settings(*changes: str) -> list[str]:
    return [
        "--threads",
        "1",
        *(word for change in (ONE_SPLIT, "published={}", *changes) for word in ("--set", change)),
    ]


def pipeline(features: str, rest: str) -> str:
    return f'pipeline={{ name = "p", features = {features}, {rest} }}'


def rfe(folder: Path) -> None:
    job = ROOT / "jobs/yeast-svm-rfe-quick.toml"
    only = pipeline('["kmers", "tiers"]', 'select = "rfe", classifier = "majority", fit_on = "all"')
    run = run_job(job.read_text(), folder, *settings(only))
    x, y = encoded(job.read_text(), folder, *settings(only)[2:])
    active, sizes, seconds = np.arange(x.shape[1]), [], []
    while len(active) > 0:
        start = time.perf_counter()
        weights = SVC(kernel="linear", C=32).fit(x[:, active], y).coef_[0]
        seconds.append(time.perf_counter() - start)
        sizes.append(len(active))
        active = np.sort(active[np.argsort(weights**2)[50:]])
    total = np.interp(np.arange(1, x.shape[1] + 1), sizes[::-1], seconds[::-1]).sum()
    peer = Result(total, None, "peer timed on every 50th of its fits")
    print_rows(
        f"Yeast, SVM-RFE of {x.shape[0]} x {x.shape[1]}",
        run.result(with_accuracy=False),
        {"scikit-learn": peer},
    )


def boosting(folder: Path) -> None:
    job = ROOT / "jobs/yeast-irspot-dnn-quick.toml"
    only = pipeline('"H"', 'classifier = "majority", fit_on = "all"')
    run = run_job(job.read_text(), folder, *settings(only))
    x, y = encoded(job.read_text(), folder, *settings(only, "features.H.select=none")[2:])
    start = time.perf_counter()
    AdaBoostClassifier(n_estimators=5).fit(x, y)
    peer = Result(100 * (time.perf_counter() - start), None, "peer timed on 5 rounds of SAMME")
    print_rows(
        f"Yeast, 500 boosting rounds on {x.shape[0]} x {x.shape[1]}",
        run.result(with_accuracy=False),
        {"scikit-learn": peer},
    )


def network(folder: Path) -> None:
    """Against the time that its matrix products would take at the best rate of large ones."""
    job, iterations = (ROOT / "jobs/yeast-irspot-dnn-quick.toml").read_text(), 200
    only = pipeline(
        '{ method = "kmer", k = 5, select = { method = "anova", keep = 430 } }',
        'scale = "standard", classifier = "network"',
    )
    run = run_job(job, folder, *settings(only, f"classifiers.network.max_iter={iterations}"))
    widths = np.array([430, 413, 318, 251, 182, 96, 2])
    weights = widths[:-1] * widths[1:]
    operations = iterations * 2 * 945 * (3 * weights.sum() - weights[0])
    square, fastest = np.ones((2048, 2048), np.float32), np.inf
    for _ in range(5):
        start = time.perf_counter()
        square @ square
        fastest = min(fastest, time.perf_counter() - start)
    rate = 2 * 2048**3 / fastest
    peer = Result(operations / rate, None, f"products alone at {rate / 1e9:.0f} GFLOP/s")
    print_rows(
        f"Yeast, {iterations} iterations of the iRSpot network",
        run.result(with_accuracy=False),
        {"Best product rate": peer},
        is_race=False,
    )


def papers(folder: Path) -> None:
    for step in (rfe, boosting, network):
        step(folder)
