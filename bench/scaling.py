"""More cores, and ten times the records."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import numpy as np
from catalogue import CASES, SMALL
from encoding import read_classes
from harness import ROOT, Array, Result, duration, print_rows, run_job
from sklearn.naive_bayes import MultinomialNB


def cores(_folder: Path) -> None:
    job = (ROOT / "jobs/splice-gwo.toml").read_text()
    options = ["--only", "gwo-nb", "--set", "evaluation.repeats=1"]
    alone = run_job(job, ROOT / "jobs", *options, "--threads", "1").result()
    threads = run_job(job, ROOT / "jobs", *options, "--threads", "2")
    ranks = run_job(job, ROOT / "jobs", *options, launcher=[os.environ["MPIRUN"], "-n", "2"])
    for name, run in (("2 threads", threads), ("mpirun -n 2", ranks)):
        print_rows(f"Splice, gwo-nb, {name}", run.result(), {"1 thread": alone}, is_race=False)


def fold_accuracy(x: Array, y: Array, test: Array) -> float:
    is_kept = np.ones(len(y), bool)
    is_kept[test] = False
    return float(np.mean(MultinomialNB().fit(x[is_kept], y[is_kept]).predict(x[test]) == y[test]))


def scheduler(folder: Path) -> None:
    """Many small fits on two cores."""
    job = f'{SMALL.data}\nevaluation = {{ folds = 10, repeats = 500, group = "none" }}\n'
    job += (
        'pipeline = { name = "p", features = { method = "kmer", k = [1, 2, 3] }, classifier = "naive_bayes" }'
    )
    runs = {
        "2 threads": run_job(job, folder, "--threads", "2"),
        "mpirun -n 2": run_job(job, folder, launcher=[os.environ["MPIRUN"], "-n", "2"]),
    }
    x, y = SMALL.read(folder)
    x = np.ascontiguousarray(x[:, :84])
    start = time.perf_counter()
    tasks = (joblib.delayed(fold_accuracy)(x, y, test) for test in runs["2 threads"].test_rows)
    accuracies = joblib.Parallel(n_jobs=2, max_nbytes="100K")(tasks)
    peer = Result(time.perf_counter() - start, float(np.mean(accuracies)))
    for name, run in runs.items():
        print_rows(f"CTCF, 5000 naive Bayes folds, {name}", run.result(), {"joblib": peer})


def write_sample(folder: Path, size: int, path: Path) -> None:
    sequences, y = read_classes(*(folder / f"data/6ma/train_{part}.txt" for part in ("pos", "neg")))
    rows = np.random.default_rng(1).permutation(len(y))[:size]
    path.write_text("sequence,label\n" + "".join(f"{sequences[row]},{y[row]}\n" for row in rows))


def records(folder: Path) -> None:
    """Methods that compare all pairs of rows get fewer of them."""
    pipelines = {
        name: (f'features = "one_hot"\n{case.keys}', 3000 if case.is_quadratic else 10_000)
        for name, case in CASES.items()
    }
    for kernel in ("spectrum", "weighted_degree", "gapped_kmer"):
        pipelines[kernel] = (f'classifier = {{ method = "svm", kernel = "{kernel}" }}', 3000)
    pipelines |= {
        "gwo": ('features = "one_hot"\nselect = "gwo"\nclassifier = "naive_bayes"', 10_000),
        "pstnp": ('features = "pstnp"\nclassifier = "logistic"', 10_000),
        "cnn": ('features = "one_hot"\nclassifier = { method = "cnn", max_iter = 5 }', 10_000),
        "fasttext": ('classifier = { method = "fasttext", levels = 4, epoch = 10 }', 10_000),
        "preset fast": ('preset = "fast"', 10_000),
        "preset auto": ('preset = "auto"', 10_000),
    }
    print(
        "\n| Method | Records | Time | In tasks | Memory | Ten times: time | In tasks | Memory |\n|---|"
        + "--:|" * 7
    )
    with TemporaryDirectory() as scratch:
        for size in (3000, 10_000, 30_000, 100_000):
            write_sample(folder, size, Path(scratch, f"{size}.csv"))
        for name, (keys, few) in pipelines.items():
            cells = [name, f"{few:,}"]
            for size in (few, 10 * few):
                job = f'data.file = "{size}.csv"\nevaluation = {{ scheme = "holdout", group = "none" }}\n'
                run = run_job(f'{job}[[pipeline]]\nname = "p"\n{keys}', Path(scratch), "--threads", "1")
                cells += [
                    duration(run.seconds),
                    duration(run.task_seconds["p"]),
                    f"{run.peak_megabytes:.0f} MB",
                ]
            print(f"| {' | '.join(cells)} |", flush=True)
