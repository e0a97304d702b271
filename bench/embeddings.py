"""fastText's ten levels on the promoters, beside Debian's fasttext."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from encoding import read_classes
from harness import Array, Result, print_rows, run_job

LEVELS = list(range(1, 11))

PROMOTERS = """
seed = 1
data.name = "promoter"
data.classes = { promoter = "data/promoters/promoter.txt", other = "data/promoters/non_promoter.txt" }
"""

HOLDOUT = 'evaluation = { scheme = "holdout", test_fraction = 0.2, group = "none" }\n'


def read_promoters(folder: Path) -> tuple[list[str], Array]:
    return read_classes(*(folder / f"data/promoters/{name}.txt" for name in ("promoter", "non_promoter")))


def run_fasttext(sequences: list[str], labels: Array, test_rows: Array, level: int) -> Result:
    """Its time is the training command's, which also saves the model."""
    with tempfile.TemporaryDirectory() as scratch:
        training = np.random.default_rng(0).permutation(np.setdiff1d(np.arange(len(labels)), test_rows))
        for name, rows in (("train", training), ("test", test_rows)):
            lines = (f"__label__{labels[row]} {' '.join(sequences[row])}\n" for row in rows)
            Path(scratch, name).write_text("".join(lines))
        train = f"supervised -input train -output model -wordNgrams {level} -epoch 100 -thread 1 -verbose 0"
        start = time.perf_counter()
        subprocess.run(["fasttext", *train.split()], cwd=scratch, check=True)
        seconds = time.perf_counter() - start
        predicted = subprocess.check_output(
            ["fasttext", "predict", "model.bin", "test"], cwd=scratch, text=True
        )
    expected = [f"__label__{label}" for label in labels[test_rows]]
    return Result(seconds, float(np.mean(np.array(predicted.split()) == expected)))


def total(results: Sequence[Result]) -> Result:
    return Result(
        sum(result.seconds for result in results),
        float(np.mean([result.accuracy or 0 for result in results])),
    )


def speed(folder: Path) -> None:
    job = PROMOTERS + HOLDOUT
    each = f'classifier = {{ method = "fasttext", levels = {{ each = {LEVELS} }}'
    runs = {
        work: run_job(f'{job}[[pipeline]]\nname = "levels"\n{pipeline}', folder)
        for work, pipeline in {
            "ten classifiers": each + " }",
            'ten classifiers, `rank = "all"`': each + ', rank = "all" }',
            "ten levels cross-fitted, and 10-NN": f'features = {{ method = "fasttext", levels = {LEVELS} }}\n'
            'classifier = { method = "knn", n_neighbors = 10 }',
        }.items()
    }
    test_rows = runs["ten classifiers"].test_rows[0]
    peer = total([run_fasttext(*read_promoters(folder), test_rows, level) for level in LEVELS])
    for work, run in runs.items():
        print_rows(work, run.result(), {"fasttext": peer})


def accuracy(folder: Path) -> None:
    """On the folds of jobs/promoters-fasttext-quick.toml."""
    job = PROMOTERS + 'evaluation = { name = "5-fold", folds = 5, group = "none" }\n'
    for level in LEVELS:
        run = run_job(
            f'{job}[[pipeline]]\nname = "level"\nclassifier = {{ method = "fasttext", levels = {level} }}',
            folder,
        )
        peer = total([run_fasttext(*read_promoters(folder), rows, level) for rows in run.test_rows])
        print_rows(f"level {level}", run.result(), {"fasttext": peer})
