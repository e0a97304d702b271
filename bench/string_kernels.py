"""String kernels, beside a script that spells out their features and hands the products to libsvm."""

import itertools
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from encoding import as_codes, read_fasta, words_at
from harness import Array, Result, print_rows, run_job
from scipy import sparse
from sklearn.svm import SVC


def products(columns: Array, width: int) -> Array:
    """Of rows that count the columns which they list."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    counts = sparse.csr_matrix(
        (np.ones(columns.size, np.float32), columns.ravel(), starts), (len(columns), width)
    )
    return np.asarray((counts @ counts.T).toarray())


def weighted_degree(codes: Array) -> Array:
    gram = np.zeros((len(codes), len(codes)), np.float32)
    for k in (1, 2, 3):
        words = words_at(codes, range(k))
        bits = np.eye(4**k, dtype=np.float32)[words].reshape(len(words), -1)
        gram += (4 - k) * (bits @ bits.T)
    return np.asarray(gram)


def gapped_kmer(codes: Array) -> Array:
    return np.asarray(
        sum(products(words_at(codes, read, 10), 4**6) for read in itertools.combinations(range(10), 6))
    )


KERNELS: dict[str, Callable[[Array], Array]] = {
    "spectrum": lambda codes: products(words_at(codes, range(5)), 4**5),
    "weighted_degree": weighted_degree,
    "gapped_kmer": gapped_kmer,
}


def table(folder: Path) -> None:
    labels, sequences = read_fasta(folder / "data/ctcf/CTCF.train.fasta")
    codes, y = as_codes(sequences), np.array(labels)
    job = 'data = { file = "data/ctcf/CTCF.train.fasta", label = "header" }\nevaluation.group = "none"\n'
    for name, kernel in KERNELS.items():
        pipeline = f'pipeline = {{ name = "p", classifier = {{ method = "svm", kernel = "{name}" }} }}'
        run = run_job(job + pipeline, folder, "--threads", "1")
        start, accuracies = time.perf_counter(), []
        gram = kernel(codes).astype(float)
        gram /= np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))
        for test in run.test_rows:
            training = np.setdiff1d(np.arange(len(y)), test)
            machine = SVC(kernel="precomputed").fit(gram[np.ix_(training, training)], y[training])
            accuracies.append(machine.score(gram[np.ix_(test, training)], y[test]))
        peer = Result(time.perf_counter() - start, float(np.mean(accuracies)))
        print_rows(f"CTCF, 10-fold, {name}", run.result(), {"SciPy and libsvm": peer})
