"""Writes a store and a journal in today's format, with their exports, into the folder given.

Run it once for each new format, and never again for a released one.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXPORTS = ["predictions", "folds", "scores", "grid", "selected", "curves", "timings"]

JOB = """
data.file = "data.tsv"
evaluation = { folds = 2, inner_folds = 2 }

[[pipeline]]
name = "search"
features = { method = "kmer", k = 1 }
select = { method = "gwo", wolves = 3, iterations = 2 }
classifier = { method = "knn", n_neighbors.grid = [1, 3, 99] }
ensemble = { method = "fold_vote", members = 2 }
"""

ENDLESS = """
[[pipeline]]
name = "endless"
features = "kmer"
classifier = { method = "mlp", max_iter = 1000000000, n_iter_no_change = "none" }
"""


def main() -> None:
    target = Path(sys.argv[1]).resolve()
    program = str(ROOT / "build/seqsweep")
    records = (ROOT / "jobs/data/splice/statlog.tsv").read_text().splitlines(keepends=True)[:41]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "data.tsv").write_text("".join(records))
        Path(scratch, "job.toml").write_text(JOB + ENDLESS)
        # A bare name and relative paths keep this machine's folders out of the provenance.
        command = ["seqsweep", "run", "job.toml", "--threads", "3", "-o"]
        subprocess.run([*command, "finished.h5", "--only", "search"], executable=program, cwd=scratch)
        with subprocess.Popen([*command, "killed.h5"], executable=program, cwd=scratch) as process:
            time.sleep(2)
            process.kill()
        for name, saved in (("finished.h5", "finished.h5"), ("killed.h5", "killed.h5.journal/000001.log")):
            (target / saved).parent.mkdir(parents=True, exist_ok=True)
            (target / saved).write_bytes(Path(scratch, saved).read_bytes())
            exports = {
                what: subprocess.check_output([program, "export", target / name, what], text=True)
                for what in EXPORTS
            }
            (target / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(exports).encode(), mtime=0))


if __name__ == "__main__":
    main()
