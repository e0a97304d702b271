"""Deaths, full disks, locks and long tasks."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, SEQSWEEP, SPLICE, Workspace, blobs, mpirun
from running import ANOTHER, JOB, SMALL, count, launch, predictions, ranks_of, start, status, tasks
from sandbox import sandbox, wait_until

pytest_plugins = ["running"]

ONE_PACK = f"""
data.file = "{SPLICE}"
evaluation.scheme = "holdout"
[[pipeline]]
name = "pack"
features = {{ method = "one_hot", code = "statlog" }}
select = {{ method = "gwo", wolves = 10, iterations = 12, fitness = "random_forest" }}
classifier = "naive_bayes"
"""


def outputs(work):
    return [work.export(table) for table in ("predictions", "selected", "curves")]


@pytest.fixture(scope="module")
def lone_pack(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("pack"))
    assert "Spare workers" not in work.run(ONE_PACK, "--threads", 1).stderr
    return outputs(work)


def test_random_kills_change_nothing():
    subprocess.run([sys.executable, ROOT / "bench/kills.py", "--kills", "6"], check=True, timeout=300)


def test_a_dead_worker_ends_the_job_and_the_next_start_resumes(work, undisturbed):
    process = start(work, 5, launcher=mpirun(3))
    os.kill(ranks_of(process)[2], signal.SIGKILL)
    assert process.wait(60) != 0
    assert status(work)["state"] == "interrupted"
    work.run(JOB)
    assert predictions(work) == predictions(undisturbed)
    assert tasks(work) == tasks(undisturbed)


def test_with_ulfm_a_run_outlives_a_worker(work, undisturbed):
    launcher = [*mpirun(3), "--with-ft", "ulfm"]
    if subprocess.run([*launcher, "true"], capture_output=True).returncode != 0:
        pytest.skip("this MPI has no ULFM; environment.yml has one that does")
    process = start(work, 5, launcher=launcher)
    os.kill(ranks_of(process)[1], signal.SIGKILL)
    assert process.wait(120) == 0
    assert "whose work others took: 1" in (work.folder / "log").read_text()
    assert (status(work)["state"], status(work)["runs"]) == ("finished", 1)
    assert predictions(work) == predictions(undisturbed)
    assert tasks(work) == tasks(undisturbed)


ONE_FIT = ONE_PACK.replace("select = ", "# ").replace(
    '"naive_bayes"', '{ method = "random_forest", n_estimators = 5000 }'
)


def test_only_deaths_make_a_task_fail(work):
    for stop in [signal.SIGTERM, signal.SIGUSR1] * 2 + [signal.SIGKILL] * 4:
        process = start(work, count(work.store, "runs") + 1, ONE_FIT, of="runs")
        wait_until(lambda pid=process.pid: is_computing(pid))
        process.send_signal(stop)
        assert process.wait() == (-stop if stop == signal.SIGKILL else 75)
    assert "died four times" in work.run(ONE_FIT, status=1).stderr
    assert "mixed" not in work.call("summary", work.store).stdout
    work.run(ONE_FIT, "--retry-failed")
    assert status(work)["done"] == 1
    assert sorted(path.name for path in work.folder.glob("store*")) == ["store.h5", "store.html"]


def is_computing(process):
    """Whether a thread other than the main one has used the CPU."""
    threads = Path(f"/proc/{process}/task").iterdir()
    return any(
        int((thread / "stat").read_text().split()[13]) > 3
        for thread in threads
        if thread.name != str(process)
    )


@pytest.mark.parametrize(("launcher", "stop"), [((), signal.SIGKILL), (mpirun(1), signal.SIGUSR1)])
def test_a_task_that_is_longer_than_any_run_finishes(work, lone_pack, launcher, stop):
    def saves():
        return {path.stat().st_mtime_ns for path in work.folder.glob("store.h5.unfinished/*.checkpoint")}

    def run_until_a_save():
        before, process = saves(), launch(work, ONE_PACK, launcher)
        with contextlib.suppress(FileNotFoundError):
            wait_until(lambda: process.poll() is not None or saves() - before)
            process.send_signal(stop)
        process.wait()
        return status(work)

    first = run_until_a_save()
    assert [first[key] for key in ("state", "tasks", "partly_done", "checkpoints")] == [
        "interrupted",
        0,
        1,
        1,
    ]
    assert any(run_until_a_save()["done"] for _ in range(40))
    assert outputs(work) == lone_pack


@pytest.mark.parametrize(("ranks", "threads"), [(0, 3), (4, 1)])
def test_spare_workers_judge_wolves(work, lone_pack, ranks, threads):
    log = work.run(ONE_PACK, "--threads", threads, launcher=mpirun(ranks) if ranks else ()).stderr
    assert int(log.split("Spare workers judged ")[1].split()[0]) > 40
    assert outputs(work) == lone_pack


def test_a_full_disk_loses_nothing(work, undisturbed):
    """The disk fills again and again: during the work, and then as the store is written."""
    disk = work.folder / "disk"
    disk.mkdir()
    work.store = disk / "store.h5"
    stops = []
    with sandbox() as machine:
        machine.call("mount", "-t", "tmpfs", "disk", disk)
        inside = machine.launcher(work.folder)
        for kilobytes in range(500, 8000, 300):
            machine.call("mount", "-o", f"remount,size={kilobytes}k", disk)
            if launch(work, JOB, inside).wait() != 75:
                break
            assert "Make room" in (work.folder / "log").read_text()
            stops.append(
                json.loads(work.call("status", work.store, "--format", "json", launcher=inside).stdout)
            )
        machine.call("cp", work.store, work.folder)
    work.store = work.folder / "store.h5"
    assert [stop["tasks"] for stop in stops] == sorted(stop["tasks"] for stop in stops)
    assert {stop["pending"] == 0 for stop in stops} == {False, True}
    assert predictions(work) == predictions(undisturbed)
    assert tasks(work) == tasks(undisturbed)


def test_a_lock_from_another_machine_counts_while_it_is_touched(work):
    process = start(work, 1, JOB.replace("iterations = 15", "iterations = 15000"), of="runs")
    try:
        with sandbox() as machine:
            assert "another run" in work.run(JOB, status=2, launcher=machine.launcher(work.folder)).stderr
    finally:
        process.kill()
        process.wait()


def test_a_run_that_stood_still_for_a_lease_yields_its_store(work, undisturbed):
    process = start(work, 1)
    process.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: " T " in Path(f"/proc/{process.pid}/stat").read_text())
        os.utime(next(work.folder.glob("store.h5.journal/*.lock")), (0, 0))
        with sandbox() as machine:
            work.run(JOB, launcher=machine.launcher(work.folder))
    finally:
        process.send_signal(signal.SIGCONT)
    finished = work.store.read_bytes()
    assert process.wait() == 1
    assert "lost its lock" in (work.folder / "log").read_text()
    assert work.store.read_bytes() == finished
    assert predictions(work) == predictions(undisturbed)


def test_of_runs_that_start_at_once_no_two_write(work):
    work.write_numbers(*blobs((30, 30)))
    work.write("job.toml", SMALL + ANOTHER)
    command = [SEQSWEEP, "run", "job.toml", "-o", work.store]
    processes = [subprocess.Popen(command, cwd=work.folder, stdout=subprocess.DEVNULL) for _ in range(12)]
    endings = [process.wait() for process in processes]
    assert set(endings) <= {0, 2}
    work.run(SMALL + ANOTHER)
    assert status(work)["runs"] == endings.count(0) + 1
    assert len(tasks(work)) == len(set(tasks(work)))
