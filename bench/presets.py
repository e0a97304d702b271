"""Sets the presets against the baseline of baseline.py, on the folds of jobs/auto-benchmark.toml."""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import daal4py
import h5py
import numpy as np
from baseline import pick_and_predict
from harness import ROOT, SEQSWEEP, Array, encoded, export

JOB = ROOT / "jobs/auto-benchmark.toml"
STORE = ROOT / "results/auto-benchmark.h5"
KEPT = ROOT / ".cache/baseline"

PLAIN_PIPELINES = """
[[pipeline]]
name = "k-mers"
features = { method = "kmer", k = [1, 2, 3, 4] }
classifier = "majority"

[[pipeline]]
name = "one-hot"
features = "one_hot"
classifier = "majority"
incompatible = "skip"

[store]
features = false
"""


@dataclass
class Protocol:
    data: str
    evaluation: str
    labels: Array
    groups: Array
    has_one_length: bool
    training_count: int
    test_rows: list[Array]


def grouped_protocols(path: Path) -> Iterator[Protocol]:
    with h5py.File(path) as store:

        def column(table: str, name: str, key: str, value: int) -> Array:
            return np.asarray(store[table][name][:][store[table][key][:] == value])

        for index, name in enumerate(store["evaluations/name"].asstr()):
            data = store["evaluations/data"][index]
            folds, rows = (column("splits", key, "evaluation", index) for key in ("fold", "row"))
            if not name.endswith("ungrouped"):
                yield Protocol(
                    store["data/name"].asstr()[data],
                    name,
                    column("records", "label", "data", data).astype(int),
                    column("groups", "group", "evaluation", index),
                    len(set(column("composition", "length", "data", data))) == 1,
                    store["data_details/training_count"][data],
                    [rows[folds == fold] for fold in np.unique(folds)],
                )


def call(*arguments: str | Path) -> None:
    subprocess.run([SEQSWEEP, *arguments], check=True, capture_output=True)


def run_baseline(protocol: Protocol, job: str, folder: Path) -> dict[str, Any]:
    features = {
        kind: encoded(job, folder, "--data", protocol.data, "--pipeline", kind)[0]
        for kind in (("k-mers", "one-hot") if protocol.has_one_length else ("k-mers",))
    }
    if protocol.has_one_length:
        features["both"] = np.hstack(list(features.values()))
    start, winners, predicted = time.process_time(), [], np.full(len(protocol.labels), -1)
    for test in protocol.test_rows:
        training = np.setdiff1d(np.arange(protocol.training_count), test)
        winner, predicted[test] = pick_and_predict(features, protocol.labels, protocol.groups, training, test)
        winners.append(winner)
    return {"seconds": time.process_time() - start, "winners": winners, "predicted": predicted.tolist()}


def baselines(folder: Path) -> Iterator[tuple[Protocol, dict[str, Any]]]:
    """Each is kept, since together they take a quarter of an hour."""
    KEPT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        job, store = Path(scratch, "job.toml"), Path(scratch, "folds.h5")
        job.write_text(JOB.read_text().split("[[pipeline]]")[0] + PLAIN_PIPELINES)
        call("run", job, "--data-dir", folder, "-o", store)
        for protocol in grouped_protocols(store):
            kept = KEPT / f"{protocol.data}.json"
            if not kept.exists():
                kept.write_text(json.dumps(run_baseline(protocol, job.read_text(), folder)))
            yield protocol, json.loads(kept.read_text())


def mcc(labels: Array, predicted: Array, weights: Array | None = None) -> float:
    """Gorodkin's, over all tested records. scikit-learn's checks would take most of the bootstrap's time."""
    classes = max(labels.max(), predicted.max()) + 1
    counts = np.bincount(labels * classes + predicted, weights, classes**2).reshape(classes, classes)
    total, actual, called = float(counts.sum()), counts.sum(axis=1), counts.sum(axis=0)
    spread = np.sqrt((total**2 - actual @ actual) * (total**2 - called @ called))
    return float((np.trace(counts) * total - actual @ called) / spread)


def interval_of_lead(labels: Array, groups: Array, ours: Array, theirs: Array) -> Array:
    """The middle 95% of the difference in MCC, over resamples of the groups."""
    distinct, group_of = np.unique(groups, return_inverse=True)
    random, leads = np.random.default_rng(1), []
    for _ in range(2000):
        draws = np.bincount(random.integers(len(distinct), size=len(distinct)), minlength=len(distinct))
        leads.append(mcc(labels, ours, draws[group_of]) - mcc(labels, theirs, draws[group_of]))
    return np.quantile(leads, [0.025, 0.975])


def compare(folder: Path) -> None:
    call("run", JOB, "--data-dir", folder, "-o", STORE)
    calls: dict[tuple[str, ...], list[dict[str, str]]] = {}
    for row in export(STORE, "predictions"):
        calls.setdefault((row["data"], row["evaluation"], row["pipeline"]), []).append(row)
    seconds: Counter[tuple[str, ...]] = Counter()
    for row in export(STORE, "timings"):
        seconds.update({(row["data"], row["evaluation"], row["pipeline"]): float(row["seconds"])})

    print("| Set | Baseline's pick | Its MCC | Seconds | `auto` | Lead | Seconds | `fast` | Lead | Seconds |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    table = []
    for protocol, baseline in baselines(folder):
        tested = np.sort(np.concatenate(protocol.test_rows))
        labels, theirs = protocol.labels[tested], np.array(baseline["predicted"])[tested]
        scores = [mcc(labels, theirs)]
        cells = [Counter(baseline["winners"]).most_common(1)[0][0], f"{scores[0]:.3f}"]
        cells.append(f"{baseline['seconds']:.0f}")
        for preset in ("auto", "fast"):
            key = (protocol.data, protocol.evaluation, preset)
            rows = sorted(calls[key], key=lambda row: int(row["row"]))
            label_of = {row["label"]: label for row, label in zip(rows, labels, strict=True)}
            ours = np.array([label_of[row["predicted"]] for row in rows])
            low, high = interval_of_lead(labels, protocol.groups[tested], ours, theirs)
            scores.append(mcc(labels, ours))
            cells += [f"{scores[-1]:.3f}", f"{low:+.3f} to {high:+.3f}", f"{seconds[key]:.1f}"]
        print(f"| {protocol.data} | {' | '.join(cells)} |", flush=True)
        table.append(scores)
    print("| Mean | | {:.3f} | | {:.3f} | | | {:.3f} | | |".format(*np.mean(table, axis=0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="bench/run --presets", description=__doc__)
    parser.add_argument("--data-dir", type=Path, default=ROOT / "jobs", help="the folder that holds data/")
    warnings.simplefilter("ignore")
    daal4py.daalinit(1)
    compare(parser.parse_args().data_dir.resolve())
