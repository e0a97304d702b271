"""The measurements of docs/cluster.md. Build first: scripts/build benchmarks"""

import argparse
import random
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from launching import ROOT, SEQSWEEP, export, json_of, mpirun, output_of, print_columns, print_row

SCHEDULING = ROOT / "build" / "seqsweep_scheduling"

SMALL_TASKS = """
data.file = "numbers.csv"
evaluation = {{ folds = 10, repeats = {repeats}, group = "none" }}
[[pipeline]]
name = "small"
features = "table"
classifier = {{ method = "lda", shrinkage.each = {values} }}
"""

ONE_PACK = """
data.file = "data/splice/statlog.tsv"
evaluation.scheme = "holdout"
[[pipeline]]
name = "pack"
features = { method = "one_hot", code = "statlog" }
select = { method = "gwo", iterations = 20 }
classifier = "random_forest"
"""


def timed(scratch: Path, *command: object) -> tuple[float, int]:
    """Seconds, and the peak megabytes of the largest process."""
    start = time.perf_counter()
    output_of("time", "-f", "%M", "-o", scratch / "memory", *command)
    return time.perf_counter() - start, int((scratch / "memory").read_text()) // 1024


def small_tasks(scratch: Path, tasks: int) -> list[object]:
    """A run in which each task is a whole fold, which takes rank 0 the most memory."""
    numbers = random.Random(1)
    rows = [f"{numbers.gauss(row % 2, 1)},{numbers.random()},{row % 2}\n" for row in range(20)]
    (scratch / "numbers.csv").write_text("x,y,label\n" + "".join(rows))
    values = [step / 100 for step in range(100)]
    (scratch / "job.toml").write_text(SMALL_TASKS.format(repeats=tasks // 1000, values=values))
    return [SEQSWEEP, "run", scratch / "job.toml", "-o", scratch / "store.h5"]


def dispatch(scratch: Path, arguments: argparse.Namespace) -> None:
    run = small_tasks(scratch, arguments.tasks // 10)
    print_columns("Workers", "Tasks", "Tasks a second")
    for name, command in (("2 threads", [*run, "--threads", 2]), ("2 ranks", [*mpirun(2), *run])):
        output_of(*command)
        timings = export(scratch / "store.h5", "timings")
        starts = [float(row["start"]) for row in timings]
        print_row(name, len(timings), round(len(timings) / (max(starts) - min(starts))))
        (scratch / "store.h5").unlink()
    # Above, the fits take their share of the cores.
    cells = output_of(*mpirun(2), SCHEDULING, "sleep", 0, arguments.tasks // 10).split("|")
    print_row("2 ranks, empty tasks and no journal", arguments.tasks // 10, int(cells[5]))


def seconds_to_resume(run: list[object]) -> float:
    """Until the run has its tasks listed. It is then killed."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, run)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr or () if "folds to run" in line)
        process.kill()
        return time.perf_counter() - start


def million(scratch: Path, arguments: argparse.Namespace) -> None:
    run = small_tasks(scratch, arguments.tasks)
    _, megabytes = timed(scratch, *run)
    from_store = seconds_to_resume(run)
    _, resumed_megabytes = timed(scratch, *run)
    (scratch / "store.h5").unlink()
    # Killed as it begins to write the store, a run leaves every task in the journal.
    with subprocess.Popen(list(map(str, run)), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(scratch.glob("store.h5.journal/*.new")):
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    print_columns("Tasks", "MB", "MB when resumed", "Resuming from the store, s", "From the journal, s")
    from_journal = seconds_to_resume(run)
    print_row(
        json_of("status", scratch / "store.h5")["tasks"],
        megabytes,
        resumed_megabytes,
        from_store,
        from_journal,
    )


def sleep(_scratch: Path, _arguments: argparse.Namespace) -> None:
    print_columns("Ranks", "Tasks", "Seconds each", "Seconds", "Tasks a second", "Busy")
    for seconds, tasks in ((0.1, 4800), (0.005, 96_000)):
        print(output_of(*mpirun(32), SCHEDULING, "sleep", seconds, tasks), end="", flush=True)


def wolves(scratch: Path, _arguments: argparse.Namespace) -> None:
    (scratch / "job.toml").write_text(ONE_PACK)
    print_columns("Ranks", "Seconds")
    for ranks in (1, 2):
        options = ["--data-dir", ROOT / "jobs", "-o", scratch / f"{ranks}.h5", "--threads", 1]
        print_row(ranks, timed(scratch, *mpirun(ranks), SEQSWEEP, "run", scratch / "job.toml", *options)[0])


def simulate(scratch: Path, arguments: argparse.Namespace) -> None:
    job, store = ROOT / "jobs/splice-gwo.toml", arguments.store or scratch / "store.h5"
    output_of(SEQSWEEP, "run", job, "--set", "evaluation.repeats=1", "-o", store)
    one_repeat = sum(float(row["seconds"]) for row in export(store, "timings"))
    print_columns("Repeats", "Core-hours", "Ranks", "Seconds", "Efficiency")
    for repeats, ranks in ((10, 256), (round(100 * 3600 / one_repeat), 2048)):
        print(output_of(SCHEDULING, "simulate", job, store, repeats, ranks), end="", flush=True)


def plan(scratch: Path, arguments: argparse.Namespace) -> None:
    print_columns("Job", "Planned core-seconds", "Real", "Planned MB", "Real")
    for job in arguments.job or sorted(ROOT.glob("jobs/*quick*.toml")):
        options = [job, "--threads", 2, "--data-dir", arguments.data_dir]
        planned = json_of("plan", *options)
        store = scratch / f"{job.stem}.h5"
        _, megabytes = timed(scratch, SEQSWEEP, "run", *options, "-o", store)
        seconds = sum(float(row["seconds"]) for row in export(store, "timings"))
        print_row(
            job.stem, round(3600 * planned["core_hours"]), round(seconds), planned["rank_0_mb"], megabytes
        )


def main() -> None:
    checks: list[Callable[[Path, argparse.Namespace], None]] = [
        dispatch,
        million,
        sleep,
        wolves,
        simulate,
        plan,
    ]
    by_name = {check.__name__: check for check in checks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=list(by_name))
    parser.add_argument(
        "--tasks", type=int, default=1_000_000, help="for million, and a tenth of it for dispatch"
    )
    parser.add_argument("--store", type=Path, help="for simulate: keeps the measured repeat for another time")
    parser.add_argument("--job", type=Path, action="append", help="for plan; the default is every quick job")
    parser.add_argument("--data-dir", type=Path, default=ROOT / "jobs", help="the folder that holds data/")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        by_name[arguments.name](Path(scratch), arguments)


if __name__ == "__main__":
    main()
