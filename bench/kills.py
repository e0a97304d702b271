"""Kills a rank at a random moment, again and again, and checks the store after each kill."""

import argparse
import contextlib
import os
import random
import signal
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from launching import ROOT, SEQSWEEP, json_of, mpirun, output_of, print_columns, print_row

JOB = [ROOT / "jobs/quickstart.toml", "--set", "selectors.wolves.iterations=8", "--set", "evaluation.folds=6"]


def predictions(store: Path) -> list[str]:
    return output_of(SEQSWEEP, "export", store, "predictions").splitlines()


def tasks_in(store: Path) -> int:
    """Zero until a run has begun the store. After that it must always be readable."""
    answer = subprocess.run([SEQSWEEP, "status", store], capture_output=True, text=True)
    return 0 if "there is no store" in answer.stderr else int(json_of("status", store)["tasks"])


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise SystemExit(fault)


def kill_a_rank(launcher: "subprocess.Popen[bytes]", choice: random.Random) -> bool:
    ranks = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
    with contextlib.suppress(IndexError, ProcessLookupError):
        os.kill(int(choice.choice(ranks)), signal.SIGKILL)
        return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    choice = random.Random(arguments.seed)
    kills, at_work, finished, longest_lag = 0, 0, 0, 0.0
    with TemporaryDirectory() as scratch:
        output_of(SEQSWEEP, "run", *JOB, "-o", Path(scratch, "undisturbed.h5"))
        expected, all_tasks = (
            predictions(Path(scratch, "undisturbed.h5")),
            tasks_in(Path(scratch, "undisturbed.h5")),
        )
        store = Path(scratch, "store.h5")
        # A task can be under way at four kills in a row.
        run = [str(word) for word in (SEQSWEEP, "run", *JOB, "-o", store, "--retry-failed")]
        while kills < arguments.kills:
            # Most often mpirun gives the other ranks no time to save.
            grace = ["--mca", "odls_base_sigkill_timeout", choice.choice("0001")]
            started = time.time()
            with subprocess.Popen(
                [*mpirun(3), *grace, *run], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as launcher:
                time.sleep(choice.uniform(0.1, 1.2))
                before, moment = tasks_in(store), time.time()
                has_killed = kill_a_rank(launcher, choice)
            kills += has_killed
            require(tasks_in(store) >= before, "Finished tasks were lost.")
            if tasks_in(store) > 0:
                require(set(predictions(store)) <= set(expected), "A number has changed.")
            written = max((log.stat().st_mtime for log in Path(f"{store}.journal").glob("*.log")), default=0)
            if has_killed and written > started:
                at_work += 1
                longest_lag = max(longest_lag, moment - written)
            if store.exists() and predictions(store) == expected:
                finished += 1
                store = store.with_name(f"{finished}.h5")
                run[-2] = str(store)
        # If the last kill was such a task's fourth, one run records it as failed, and the next retries it.
        subprocess.run(run, capture_output=True)
        output_of(*run)
        require(predictions(store) == expected and tasks_in(store) >= all_tasks, "The last run differs.")
    print_columns(
        "Kills", "Of them with the journal open", "Jobs finished", "Longest silence of the journal, s"
    )
    print_row(kills, at_work, finished + 1, longest_lag)


if __name__ == "__main__":
    main()
