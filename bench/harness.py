"""Runs seqsweep and its peers on the same folds, and prints how they compare."""

import csv
import io
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from encoding import Array as Array

ROOT = Path(__file__).resolve().parent.parent
SEQSWEEP = ROOT / "build" / "seqsweep"

MakeEstimator = Callable[[], Any]


@dataclass
class Result:
    seconds: float
    accuracy: float | None
    note: str = ""


@dataclass
class Run:
    """One `seqsweep run`. Its time is the whole process: reading, encoding, fitting and storing."""

    seconds: float
    peak_megabytes: float
    accuracies: dict[str, list[float]]
    task_seconds: dict[str, float]
    test_rows: list[Array]

    def result(self, with_accuracy: bool = True) -> Result:
        accuracy = float(np.mean(list(self.accuracies.values()))) if with_accuracy else None
        return Result(
            self.seconds,
            accuracy,
            f"{duration(sum(self.task_seconds.values()))} in tasks, {self.peak_megabytes:.0f} MB",
        )


def timed(*command: str | Path) -> Result:
    start = time.perf_counter()
    finished = subprocess.run(
        ["time", "-f", "%M", *command], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    return Result(time.perf_counter() - start, None, f"{int(finished.stderr.split()[-1]) / 1024:.0f} MB")


def export(store: Path, table: str) -> list[dict[str, str]]:
    text = subprocess.run(
        [SEQSWEEP, "export", store, table], check=True, capture_output=True, text=True
    ).stdout
    return list(csv.DictReader(io.StringIO(text)))


def run_job(job: str, folder: Path, *options: str, launcher: Sequence[str] = ()) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        job_file, store, memory = (Path(scratch, name) for name in ("job.toml", "store.h5", "memory"))
        job_file.write_text(job)
        command = [
            *launcher,
            str(SEQSWEEP),
            "run",
            str(job_file),
            "-o",
            str(store),
            "--data-dir",
            str(folder),
        ]
        start = time.perf_counter()
        finished = subprocess.run(
            ["time", "-f", "%M", "-o", memory, *command, *options], capture_output=True, text=True
        )
        seconds = time.perf_counter() - start
        if finished.returncode != 0:
            raise RuntimeError(finished.stderr)

        run = Run(seconds, int(memory.read_text()) / 1024, {}, {}, [])
        for row in export(store, "scores"):
            if row["metric"] == "accuracy":
                run.accuracies.setdefault(row["pipeline"], []).append(float(row["value"]))
        for row in export(store, "timings"):
            run.task_seconds[row["pipeline"]] = run.task_seconds.get(row["pipeline"], 0) + float(
                row["seconds"]
            )
        folds: dict[tuple[str, str], list[int]] = {}
        for row in export(store, "folds"):
            folds.setdefault((row["repeat"], row["fold"]), []).append(int(row["row"]))
        run.test_rows = [np.array(rows) for rows in folds.values()]
        return run


def encoded(job: str, folder: Path, *options: str) -> tuple[Array, Array]:
    """The features of a job's one pipeline, and the labels as numbers."""
    with tempfile.TemporaryDirectory() as scratch:
        job_file, matrix = Path(scratch, "job.toml"), Path(scratch, "features.h5")
        job_file.write_text(job)
        command = [str(SEQSWEEP), "encode", str(job_file), "--data-dir", str(folder), "-o", str(matrix)]
        subprocess.run([*command, *options], check=True, capture_output=True)
        with h5py.File(matrix) as file:
            return file["values"][:], np.unique(file["label"][:], return_inverse=True)[1]


def run_peer(
    make: MakeEstimator, x: Array, y: Array, test_rows: Sequence[Array]
) -> tuple[float, list[float]]:
    """Seconds to fit and predict all folds, and each one's accuracy. Encoding is not counted."""
    seconds, accuracies = 0.0, []
    for test in test_rows:
        training = np.setdiff1d(np.arange(len(y)), test)
        x_training, x_test = x[training], x[test]
        start = time.perf_counter()
        predicted = make().fit(x_training, y[training]).predict(x_test)
        seconds += time.perf_counter() - start
        accuracies.append(float(np.mean(predicted == y[test])))
    return seconds, accuracies


def peer_result(make: MakeEstimator, x: Array, y: Array, test_rows: Sequence[Array]) -> Result:
    seconds, accuracies = run_peer(make, x, y, test_rows)
    return Result(seconds, float(np.mean(accuracies)))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.4g} s"


def shown(result: Result) -> str:
    return "" if result.accuracy is None else f"{result.accuracy:.4f}"


# Of each row, against its fastest peer.
RATIOS: dict[str, float] = {}


def print_header() -> None:
    print("| Work | seqsweep | Accuracy | Peer | Peer's time | Accuracy | Ratio | Notes |")
    print("|---|--:|--:|---|--:|--:|--:|---|", flush=True)


def print_rows(work: str, ours: Result, peers: dict[str, Result], is_race: bool = True) -> None:
    """Without `is_race` the peer is a yardstick, and the row has no part in the mean."""
    if not peers:
        print(f"| {work} | {duration(ours.seconds)} | {shown(ours)} | | | | | {ours.note} |", flush=True)
    elif is_race:
        RATIOS[work] = min(peer.seconds for peer in peers.values()) / ours.seconds
    for name, peer in peers.items():
        notes = "; ".join(note for note in (ours.note, peer.note) if note)
        print(
            f"| {work} | {duration(ours.seconds)} | {shown(ours)} | {name} | {duration(peer.seconds)} "
            f"| {shown(peer)} | {peer.seconds / ours.seconds:.3g} | {notes} |",
            flush=True,
        )


def print_verdict() -> None:
    if RATIOS:
        mean = np.exp(np.mean(np.log(list(RATIOS.values()))))
        short = [work for work, ratio in RATIOS.items() if ratio < 2]
        print(f"\nGeometric mean of {len(RATIOS)} ratios: {mean:.1f}. Below 2: {'; '.join(short) or 'none'}.")
