"""Each encoder beside a plain NumPy version, which takes one record at a time. Both must agree."""

import itertools
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from encoding import read_classes
from harness import ROOT, Array, Result, print_rows

EIIP = np.array([0.1260, 0.1340, 0.0806, 0.1335])
PROPERTIES = np.random.default_rng(0).normal(size=(16, 6))
OWN_TABLE = (
    "properties = { " + ", ".join(f"p{i} = {column.tolist()}" for i, column in enumerate(PROPERTIES.T)) + " }"
)
DIGITS = np.array(list(itertools.product(range(4), repeat=3)))
NEAR = ((DIGITS[:, None] != DIGITS).sum(2) <= 1).astype(float)
CONTRASTS = np.array([[1, 1, 1], [-1, 1, -1], [1, -1, -1], [-1, -1, 1]])
BASE_OF_LETTER = np.array(["ACGT".find(chr(letter)) for letter in range(128)])


def words(bases: Array, k: int) -> Array:
    return np.asarray(sum(bases[i : len(bases) - k + 1 + i] * 4 ** (k - 1 - i) for i in range(k)))


def shares(codes: Array, size: int) -> Array:
    return np.bincount(codes, minlength=size) / len(codes)


def tiers(bases: Array, count: int) -> Array:
    series = PROPERTIES[words(bases, 2)]
    return np.array([((series[:-lag] - series[lag:]) ** 2).mean() for lag in range(1, count + 1)])


def pseudo(bases: Array) -> Array:
    weighted = 0.05 * tiers(bases, 3)
    return np.asarray(np.r_[shares(words(bases, 3), 64), weighted] / (1 + weighted.sum()))


def autocovariance(bases: Array) -> Array:
    series = PROPERTIES[words(bases, 2)]
    series -= series.mean(0)
    return np.array([(series[:-lag] * series[lag:]).mean(0) for lag in (1, 2, 3)]).T


def composition(bases: Array) -> Array:
    a, c, g, t = np.bincount(bases, minlength=4)
    return np.array(
        [(g + c) / len(bases), (g - c) / (g + c), (a - t) / (a + t), (a + t) / (g + c), len(bases)]
    )


def all_pairs(bases: Array) -> Array:
    bits = np.eye(4)[bases]
    counts = (bits.cumsum(0) - bits).T @ bits
    return np.asarray(counts / counts.sum())


def mmi(bases: Array) -> Array:
    share: dict[tuple[int, ...], float] = {}
    for k in (1, 2, 3):
        for word, value in zip(
            itertools.product(range(4), repeat=k), shares(words(bases, k), 4**k), strict=True
        ):
            share[tuple(sorted(word))] = share.get(tuple(sorted(word)), 0) + value

    def term(part: float, whole: float) -> float:
        return float(part / whole * np.log(part / whole)) if part and whole else 0

    pairs = {
        (a, b): share[a,] * share[b,] * term(share[a, b], share[a,] * share[b,])
        for a in range(4)
        for b in range(a, 4)
    }
    triples = itertools.combinations_with_replacement(range(4), 3)
    return np.array(
        [
            *pairs.values(),
            *(
                pairs[a, b] + term(share[a, c], share[c,]) - term(share[a, b, c], share[b, c])
                for a, b, c in triples
            ),
        ]
    )


ANY_LENGTH: dict[str, Callable[[Array], Array]] = {
    '"kmer", k = 4': lambda bases: shares(words(bases, 4), 256),
    '"gapped"': lambda bases: np.array([shares(4 * bases[:-far] + bases[far:], 16) for far in range(1, 5)]),
    '"mismatch"': lambda bases: NEAR @ np.bincount(words(bases, 3), minlength=64),
    '"subsequence", k = 2, delta = 1, normalize = true': all_pairs,
    f'"pse_knc", {OWN_TABLE}': pseudo,
    f'"pse_correlation", lambda = 30, {OWN_TABLE}': lambda bases: tiers(bases, 30),
    f'"autocovariance", {OWN_TABLE}': autocovariance,
    '"composition"': composition,
    '"z_curve", prefix = 1': lambda bases: shares(words(bases, 2), 16).reshape(4, 4) @ CONTRASTS,
    '"codon"': lambda bases: shares(words(bases, 3)[::3], 64),
    '"pse_eiip"': lambda bases: shares(words(bases, 3), 64) * EIIP[DIGITS].sum(1),
    '"mmi"': mmi,
}

ONE_LENGTH: dict[str, Callable[[Array], Array]] = {
    '"one_hot"': lambda bases: np.eye(4)[bases],
    '"profile"': lambda bases: EIIP[bases],
    '"window_shares"': lambda bases: np.lib.stride_tricks.sliding_window_view(
        np.eye(4)[bases], 5, axis=0
    ).mean(2),
    '"running_share"': lambda bases: (
        np.eye(4)[bases].cumsum(0)[np.arange(len(bases)), bases] / np.arange(1, len(bases) + 1)
    ),
}


def compare(name: str, files: list[Path], versions: dict[str, Callable[[Array], Array]]) -> None:
    # The plain versions take no ambiguous letters, so both sides get none.
    texts, labels = read_classes(*files)
    sequences = [re.sub("[^ACGT]", "", text) for text in texts]
    for method, plain in versions.items():
        with TemporaryDirectory() as scratch:
            job, sample = Path(scratch, "job.toml"), Path(scratch, "sample")
            lines = [f"{label},{text}\n" for label, text in zip(labels, sequences, strict=True)]
            Path(scratch, "x.csv").write_text("label,sequence\n" + "".join(lines))
            pipeline = f'name = "p", features = {{ method = {method} }}, classifier = "lda"'
            job.write_text(f'data.file = "x.csv"\npipeline = {{ {pipeline} }}')
            seconds = float(subprocess.check_output([ROOT / "build/seqsweep_features", job, sample]))
            ours = np.fromfile(sample, np.float32)
        start = time.perf_counter()
        rows = np.array(
            [plain(BASE_OF_LETTER[np.frombuffer(text.encode(), np.uint8)]).ravel() for text in sequences]
        )
        peer = Result(time.perf_counter() - start, None)
        np.testing.assert_allclose(ours, rows[:20].ravel(), rtol=1e-5, atol=1e-7)
        speed = f"{sum(map(len, sequences)) / seconds / 1e6:.0f} million bases a second"
        print_rows(f"{name}, {method.split(',')[0]}", Result(seconds, None, speed), {"NumPy": peer})


def encoders(folder: Path) -> None:
    compare(
        "Promoters",
        [folder / f"data/promoters/{name}.txt" for name in ("promoter", "non_promoter")],
        ANY_LENGTH | ONE_LENGTH,
    )
    compare("Yeast", [folder / f"data/yeast/{name}spots.fasta" for name in ("hot", "cold")], ANY_LENGTH)
