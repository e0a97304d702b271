import csv
import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parent.parent
SEQSWEEP = str(ROOT / "build" / "seqsweep")
SPLICE = ROOT / "jobs/data/splice/statlog.tsv"


def mpirun(ranks):
    return ["mpirun", "--oversubscribe", "-n", str(ranks)]


class Workspace:
    """A folder with a job and its store."""

    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "store.h5"

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def write_numbers(self, x, y, **extra):
        header = [*(f"x{column}" for column in range(x.shape[1])), "label", *extra]
        rows = [[*row, *rest] for row, *rest in zip(x.tolist(), y, *extra.values(), strict=True)]
        self.write("numbers.csv", "".join(",".join(map(str, row)) + "\n" for row in [header, *rows]))

    def call(self, *arguments, status=0, launcher=(), stdin=None):
        command = [*launcher, SEQSWEEP, *map(str, arguments)]
        finished = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, input=stdin
        )
        assert finished.returncode == status, finished.stderr
        return finished

    def run(self, job, *options, **how):
        self.write("job.toml", job)
        return self.call("run", "job.toml", "-o", self.store, *options, **how)

    def refusal(self, job, *options):
        """The message of a run that is refused before any work."""
        message = self.run(job, *options, status=2).stderr
        assert not list(self.folder.glob("store.h5*"))
        return message

    def table(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.call(*arguments).stdout)))

    def export(self, what):
        return self.table("export", self.store, what)

    def predictions_text(self):
        return self.call("export", self.store, "predictions").stdout

    def means(self, metric):
        rows = self.table("summary", self.store, "--metric", metric, "--format", "csv")
        return {row["pipeline"]: float(row["mean"]) for row in rows}

    def folds(self):
        """For each fold of each pipeline: its test rows, predicted labels and scores."""
        grouped = {}
        for row in self.export("predictions"):
            grouped.setdefault((row["pipeline"], int(row["repeat"]), int(row["fold"])), []).append(row)
        return {
            key: (
                np.array([int(row["row"]) for row in rows]),
                np.array([row["predicted"] for row in rows]),
                np.array([[float(row[name]) for name in row if name.startswith("score:")] for row in rows]),
            )
            for key, rows in grouped.items()
        }


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def public_data():
    """The folder that holds data/, with the public sets that the project may not ship."""
    folder = Path(os.environ.get("SEQSWEEP_TEST_DATA", ROOT.parent / "shared"))
    if not (folder / "data/sp1").is_dir():
        absent = pytest.fail if os.environ.get("SEQSWEEP_REQUIRE_DATA") else pytest.skip
        absent("the public data sets are missing; set SEQSWEEP_TEST_DATA")
    return folder


def blobs(sizes, columns=6, seed=0):
    """Overlapping classes of real features without ties, exact in single precision."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    x = random.normal(size=(len(y), columns)) + 0.8 * random.normal(size=(len(sizes), columns))[y]
    return (x * random.uniform(0.5, 2, columns) + 1).astype(np.float32).astype(float), y


def others(test_rows, count):
    return np.setdiff1d(np.arange(count), test_rows)
