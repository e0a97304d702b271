"""Runs a job on several rank counts: the same work (strong scaling), and work in proportion (weak)."""

import argparse
import shlex
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from launching import ROOT, SEQSWEEP, export, output_of, print_columns, print_row


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/scaling", description=__doc__, allow_abbrev=False)
    parser.add_argument("ranks", type=int, nargs="+", help="such as 16 64 256; the least is the baseline")
    parser.add_argument("--job", type=Path, default=ROOT / "jobs/quickstart.toml")
    parser.add_argument("--repeats", type=int, default=1, help="of the job at the baseline; the default is 1")
    parser.add_argument(
        "--launcher", default="mpirun -n", help="the count follows it, as in 'srun --mpi=pmix -n'"
    )
    parser.add_argument("--run-options", default="", help="further options of `seqsweep run`, as one word")
    parser.add_argument("--scratch", type=Path, default=Path(), help="where the stores go while it runs")
    arguments = parser.parse_args()
    if min(arguments.ranks) < 1:
        parser.error("a count of ranks is 1 or more")
    return arguments


def measure(arguments: argparse.Namespace, ranks: int, repeats: int) -> tuple[float, float]:
    """The whole command's seconds, and the sum of its tasks'."""
    with TemporaryDirectory(dir=arguments.scratch) as scratch:
        store = Path(scratch, "store.h5").resolve()
        options = ["--set", f"evaluation.repeats={repeats}", *shlex.split(arguments.run_options)]
        start = time.perf_counter()
        output_of(
            *shlex.split(arguments.launcher), ranks, SEQSWEEP, "run", arguments.job, "-o", store, *options
        )
        return time.perf_counter() - start, sum(float(row["seconds"]) for row in export(store, "timings"))


def main() -> None:
    arguments = read_arguments()
    fewest, *others = sorted(set(arguments.ranks))
    print_columns("Scaling", "Ranks", "Repeats", "Seconds", "Seconds in tasks", "Efficiency")
    baseline, in_tasks = measure(arguments, fewest, arguments.repeats)
    print_row("baseline", fewest, arguments.repeats, baseline, in_tasks, 1)
    for kind in ("strong", "weak"):
        for ranks in others:
            repeats = arguments.repeats if kind == "strong" else round(arguments.repeats * ranks / fewest)
            seconds, in_tasks = measure(arguments, ranks, repeats)
            efficiency = baseline * fewest / arguments.repeats / (seconds * ranks / repeats)
            print_row(kind, ranks, repeats, seconds, in_tasks, efficiency)


if __name__ == "__main__":
    main()
