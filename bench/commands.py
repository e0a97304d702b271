"""Each command as a whole process, beside a script where one can do the same."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import ROOT, SEQSWEEP, print_rows, timed
from peer_commands import COMMANDS
from scaling import write_sample

JOB = """
data.file = "records.csv"
evaluation.folds = 5
[[pipeline]]
name = "p"
features = { method = "kmer", k = [1, 2, 3] }
classifier.each = ["logistic", "naive_bayes"]
"""


def table(folder: Path) -> None:
    for size in (10_000, 100_000):
        with TemporaryDirectory() as name:
            scratch = Path(name)
            job, records, store, model = (
                scratch / file for file in ("job", "records.csv", "store.h5", "model.h5")
            )
            write_sample(folder, size, records)
            job.write_text(JOB)
            for shard in (1, 2):
                timed(SEQSWEEP, "run", job, "-o", scratch / "part.h5", "--shard", f"{shard}/2")
            commands: dict[str, list[str | Path]] = {
                "init": [records],
                "audit": [job],
                "plan": [job],
                "run": [job, "-o", store],
                "merge": [*sorted(scratch.glob("part.shard*.h5")), "-o", scratch / "merged.h5"],
                "status": [store],
                "summary": [store, "--metric", "accuracy"],
                "compare": [store, "--metric", "accuracy", "--test", "wilcoxon"],
                "export": [store, "predictions"],
                "report": [store],
                "encode": [job, "-o", scratch / "features.h5"],
                "train": [job, "--pipeline", "*logistic*", "-o", model],
                "predict": [model, records],
            }
            for command, arguments in commands.items():
                ours = timed(SEQSWEEP, command, *arguments)
                script = [sys.executable, str(ROOT / "bench/peer_commands.py"), command, name]
                print_rows(
                    f"{command}, {size:,} records",
                    ours,
                    {"Python": timed(*script)} if command in COMMANDS else {},
                )
