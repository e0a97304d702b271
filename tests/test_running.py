"""Same job, same numbers; and finished work is never lost or redone."""

import os
import pty
import signal
import subprocess

import pytest
from conftest import SEQSWEEP, blobs, mpirun
from running import ANOTHER, JOB, SMALL, start, status, tasks

pytest_plugins = ["running"]


@pytest.mark.parametrize(("ranks", "threads"), [(0, 2), (2, 1), (5, 1), (2, 2)])
def test_predictions_do_not_depend_on_the_workers(work, undisturbed, ranks, threads):
    work.run(JOB, "--threads", threads, launcher=mpirun(ranks) if ranks else ())
    assert work.predictions_text() == undisturbed.predictions_text()
    assert {int(row["worker"]) for row in work.export("timings")} == set(range(max(ranks, 1) * threads))


def test_a_killed_run_resumes_with_nothing_lost_or_redone(work, undisturbed):
    for count in (5, 20, 35):
        process = start(work, count)
        process.kill()
        process.wait()
        assert status(work)["state"] == "interrupted"
        assert status(work)["tasks"] >= count
    work.run(JOB)
    assert work.predictions_text() == undisturbed.predictions_text()
    assert tasks(work) == tasks(undisturbed)
    assert not (work.folder / "store.h5.journal").exists()


@pytest.mark.parametrize(("launcher", "stop"), [((), signal.SIGTERM), (mpirun(2), signal.SIGUSR1)])
def test_a_signal_stops_the_run_with_a_whole_store(work, undisturbed, launcher, stop):
    process = start(work, 5, launcher=launcher)
    process.send_signal(stop)
    assert process.wait() == 75
    assert status(work)["pending"] > 0
    assert not (work.folder / "store.h5.journal").exists()
    work.run(JOB)
    assert work.predictions_text() == undisturbed.predictions_text()
    assert tasks(work) == tasks(undisturbed)


def test_two_runs_never_write_one_store(work):
    process = start(work, 1)
    process.send_signal(signal.SIGSTOP)
    try:
        assert status(work)["state"] == "running"
        assert "another run" in work.run(JOB, status=2).stderr
    finally:
        process.kill()
        process.wait()


def test_a_failed_task_is_recorded_and_the_rest_go_on(work):
    work.write_numbers(*blobs((30, 30)))
    job = SMALL + ANOTHER.replace("lda", "naive_bayes")
    assert "negative" in work.run(job, status=1).stderr
    assert {key: status(work)[key] for key in ("done", "failed", "pending")} == {
        "done": 3,
        "failed": 3,
        "pending": 0,
    }
    assert work.table("summary", work.store, "--metric", "mcc", "--format", "csv")[1]["mean"] == "failed"
    work.run(job, status=1)
    assert tasks(work, run=2) == []
    work.run(job, "--retry-failed", status=1)
    assert len(tasks(work, run=3)) == 3


def test_a_failed_cell_cannot_win(work):
    work.write_numbers(*blobs((30, 30)))
    work.run(SMALL, "--set", 'pipeline.a.classifier={ grid = ["naive_bayes", "lda"] }', status=1)
    assert {(row["cell"], row["score"] == "failed", row["chosen"]) for row in work.export("grid")} == {
        ("classifier=naive_bayes", True, "0"),
        ("classifier=lda", False, "1"),
    }


def test_extending_a_job_runs_only_what_is_new(work):
    work.write_numbers(*blobs((30, 30)))
    work.run(SMALL)
    work.run(SMALL + ANOTHER)
    assert tasks(work, run=2) == [("b", "0", str(fold), "fold", "0") for fold in range(3)]
    work.run(SMALL + ANOTHER, "--set", "evaluation.repeats=2")
    assert {task[1] for task in tasks(work, run=3)} == {"1"}
    assert not (work.folder / "store.1.h5").exists()

    longer = SMALL.replace("[1, 2]", "[1, 2, 2.000001]") + ANOTHER
    work.run(longer, "--set", "evaluation.repeats=2")
    assert {task[3:] for task in tasks(work, run=4)} == {("cell", "2"), ("fold", "0")}
    extended = work.predictions_text()
    work.store = work.folder / "fresh.h5"
    work.run(longer, "--set", "evaluation.repeats=2")
    assert work.predictions_text() == extended


def test_runs_with_only_add_up(work):
    work.write_numbers(*blobs((30, 30)))
    work.run(SMALL + ANOTHER, "--only", "b")
    assert list(work.means("mcc")) == ["b"]
    work.run(SMALL + ANOTHER, "--only", "a*")
    assert list(work.means("mcc")) == ["a", "b"]
    assert "no pipeline is named" in work.run(SMALL, "--only", "?", status=2).stderr


def test_changed_data_neither_mixes_with_old_results_nor_destroys_them(work):
    work.write_numbers(*blobs((30, 30)))
    work.run(SMALL)
    before = work.predictions_text()
    work.write_numbers(*blobs((30, 30), seed=1))
    assert "store.1.h5" in work.run(SMALL).stderr
    assert tasks(work, run=1) == []
    assert work.predictions_text() != before
    assert work.call("export", "store.1.h5", "predictions").stdout == before


def test_a_file_that_is_no_store_is_never_overwritten(work):
    work.write_numbers(*blobs((30, 30)))
    work.write("store.h5", "my thesis")
    assert "not a seqsweep store" in work.run(SMALL, status=2).stderr
    assert work.store.read_text() == "my thesis"


def test_bad_input_ends_every_rank(work):
    assert work.run(SMALL, status=2, launcher=mpirun(3)).stderr.count("there is no file") == 1


def test_unconnected_copies_are_caught(work):
    assert "separate copies" in work.run(JOB, status=2, launcher=["env", "SLURM_STEP_NUM_TASKS=4"]).stderr


def test_a_terminal_gets_a_bar(work):
    work.write("job.toml", JOB)
    reader, writer = pty.openpty()
    with subprocess.Popen([SEQSWEEP, "run", "job.toml"], cwd=work.folder, stderr=writer) as process:
        shown = b""
        while b" left" not in shown:
            shown += os.read(reader, 4096)
        process.kill()
    assert b"\r[" in shown
