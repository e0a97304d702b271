"""seqsweep against itself: more cores, and ten times the records."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from encoding import read_core_promoters
from harness import ROOT, Result, print_rows, run_job

ON_ONE_HOT = {
    "linear svm": '{ method = "svm", kernel = "linear" }',
    **{
        method: f'"{method}"'
        for method in (
            "logistic",
            "lda",
            "knn",
            "naive_bayes",
            "decision_tree",
            "random_forest",
            "adaboost",
            "gradient_boosting",
        )
    },
    "mlp, 10 epochs": '{ method = "mlp", max_iter = 10 }',
}


def cores(_folder: Path) -> None:
    job = (ROOT / "jobs/splice-gwo.toml").read_text()
    options = ["--only", "gwo-nb", "--only", "gwo-tree", "--set", "evaluation.repeats=1"]
    alone = run_job(job, ROOT / "jobs", *options, "--threads", "1").result()
    threads = run_job(job, ROOT / "jobs", *options, "--threads", "2")
    ranks = run_job(job, ROOT / "jobs", *options, launcher=[os.environ["MPIRUN"], "-n", "2"])
    for name, run in (("2 threads", threads), ("mpirun -n 2", ranks)):
        print_rows(
            f"Splice, gwo-nb and gwo-tree, {name}",
            Result(run.seconds, run.result().accuracy),
            {"1 thread": Result(alone.seconds, alone.accuracy)},
        )


def records(folder: Path) -> None:
    sequences, y = read_core_promoters(folder)
    order = np.random.default_rng(1).permutation(len(y))
    with TemporaryDirectory() as scratch:
        for size in (5000, 50_000):
            lines = [f"{sequences[row]},{y[row]}\n" for row in order[:size]]
            Path(scratch, f"{size}.csv").write_text("sequence,label\n" + "".join(lines))
        for name, classifier in ON_ONE_HOT.items():
            job = 'evaluation.folds = 5\npipeline.name = "one"\npipeline.features = "one_hot"\n'
            job += f"pipeline.classifier = {classifier}\n"
            few, many = (
                run_job(f'{job}data.file = "{size}.csv"', Path(scratch), "--threads", "1").result()
                for size in (5000, 50_000)
            )
            print_rows(f"5,000 core promoters, 5-fold, {name}", few, {"50,000": many})
