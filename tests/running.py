"""A job that is long enough to disturb, and ways to watch it.

It is a plugin that tests import too, hence PYTEST_DONT_REWRITE.
"""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import SEQSWEEP, SPLICE, Workspace
from sandbox import wait_until

JOB = f"""
data.file = "{SPLICE}"
evaluation = {{ folds = 4, inner_folds = 2 }}

[[pipeline]]
name = "wolves"
features = {{ method = "one_hot", code = "statlog" }}
select = {{ method = "gwo", wolves = 6, iterations = 15 }}
classifier.each = [{{ method = "svm", kernel = "linear" }}, "decision_tree", "knn", "naive_bayes"]
ensemble = "fold_vote"

[[pipeline]]
name = "search"
features = [{{ method = "kmer", k = 2 }}, "one_hot"]
classifier.grid = [
  "svm", "lda", {{ method = "random_forest", n_estimators.grid = [5, 10] }},
  {{ method = "mlp", max_iter = 3 }}
]
"""

SMALL = """
data.file = "numbers.csv"
evaluation = { folds = 3, inner_folds = 2 }
[[pipeline]]
name = "a"
features = "table"
classifier = { method = "svm", c.grid = [1, 2] }
"""
ANOTHER = '[[pipeline]]\nname = "b"\nfeatures = "table"\nclassifier = "lda"\n'


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("undisturbed"))
    work.run(JOB, "--threads", 1)
    return work


def predictions(work):
    """As lines, since pytest takes minutes to tell how two long texts differ."""
    return work.predictions_text().splitlines()


def status(work, store=None):
    return json.loads(work.call("status", store or work.store, "--format", "json").stdout)


def count(store, key):
    """From `status`, and zero while there is no store."""
    seen = subprocess.run([SEQSWEEP, "status", store, "--format", "json"], capture_output=True).stdout
    return json.loads(seen)[key] if seen else 0


def launch(work, job, launcher):
    """The run's messages go to the file `log`."""
    work.write("job.toml", job)
    command = [*launcher, SEQSWEEP, "run", "job.toml", "-o", work.store, "--threads", "1"]
    with open(work.folder / "log", "w") as log:
        return subprocess.Popen(command, cwd=work.folder, stdout=subprocess.DEVNULL, stderr=log)


def start(work, at_least, job=JOB, launcher=(), of="tasks"):
    """Returns once `status` counts so many."""
    process = launch(work, job, launcher)
    wait_until(lambda: process.poll() is not None or count(work.store, of) >= at_least)
    assert process.poll() is None, "the run ended before it could be disturbed"
    return process


def ranks_of(launcher):
    """The process numbers of a local mpirun's ranks, in order."""
    children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()

    def rank(process):
        return int(Path(f"/proc/{process}/environ").read_text().split("PMIX_RANK=")[1].split("\0")[0])

    return sorted(map(int, children), key=rank)


def tasks(work, run=None):
    rows = [row for row in work.export("timings") if run in (None, int(row["run"]))]
    return sorted((row["pipeline"], row["repeat"], row["fold"], row["task"], row["index"]) for row in rows)
