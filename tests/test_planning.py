"""Planning a job, cutting it into shards, and fitting it into its memory."""

import json

import h5py
import pytest
from conftest import blobs, mpirun
from running import ANOTHER, JOB, SMALL, status, tasks

pytest_plugins = ["running"]


def plan(work, job, *options, **how):
    work.write("job.toml", job)
    return json.loads(work.call("plan", "job.toml", "--format", "json", *options, **how).stdout)


def test_plan_counts_what_a_run_does(work, undisturbed):
    planned, done = plan(work, JOB), status(undisturbed)
    assert (planned["folds"], planned["tasks"], planned["timed_share"]) == (done["done"], done["tasks"], 1)
    assert planned["notes"][-1].startswith("Suggested: sbatch --ntasks=1 ")
    assert plan(work, JOB, "--only", "search")["folds"] == 4
    assert [path.name for path in work.folder.iterdir()] == ["job.toml"]


def test_plan_cuts_long_fits_short(work):
    endless = JOB.replace("iterations = 15", "iterations = 1000000").replace("wolves = 6", "wolves = 100")
    planned = plan(work, endless, "--only", "wolves[classifier=knn]", "--seconds", 10)
    assert planned["timed_share"] == 1
    assert planned["core_hours"] > 1


def test_plan_finds_what_would_fail(work):
    assert "there is no file" in work.run(SMALL, status=2).stderr
    assert "there is no file" in work.call("plan", "job.toml", status=2).stderr
    work.write_numbers(*blobs((30, 30)))
    assert "negative" in str(plan(work, SMALL + ANOTHER.replace("lda", "naive_bayes"), status=1)["notes"])


@pytest.mark.parametrize(
    "allocation", [["SLURM_MEM_PER_NODE=400"], ["SLURM_MEM_PER_CPU=200", "SLURM_CPUS_ON_NODE=2"]]
)
def test_the_ranks_of_a_node_share_its_allocation(work, allocation):
    def cache(*launcher):
        return int(
            work.run(SMALL, launcher=["env", *allocation, *launcher]).stderr.split("Cache: ")[1].split()[0]
        )

    work.write_numbers(*blobs((30, 30)))
    assert 50 < cache(*mpirun(2)) < 100 < cache() < 200


def run_shards(work, job, count):
    work.write_numbers(*blobs((30, 30)))
    for number in range(1, count + 1):
        work.run(job, "--shard", f"{number}/{count}")
    return [work.folder / f"store.shard-{number}-of-{count}.h5" for number in range(1, count + 1)]


@pytest.mark.parametrize("count", [2, 4])
def test_merged_shards_equal_a_whole_run(work, count):
    shards = run_shards(work, SMALL + ANOTHER, count)
    assert {status(work, shard)["state"] for shard in shards} == {"finished"}
    work.call("merge", *shards[1:], "-o", work.store, status=75)
    for _ in range(2):
        work.call("merge", *shards, "-o", work.store)
    assert status(work)["runs"] == count

    def contents():
        with h5py.File(work.store) as store:
            features = store["features/0/values"][:].tolist()
        return features, tasks(work), [work.export(table) for table in ("predictions", "scores", "grid")]

    merged = contents()
    work.run(SMALL + ANOTHER)
    assert tasks(work, run=count + 1) == []
    work.store = work.folder / "whole.h5"
    work.run(SMALL + ANOTHER)
    assert merged == contents()


def test_merge_refuses_another_job_and_changes_nothing(work):
    shards = run_shards(work, SMALL, 2)
    work.write_numbers(*blobs((30, 30), seed=1))
    work.run(SMALL)
    before = work.store.read_bytes()
    assert "another job" in work.call("merge", *shards, "-o", work.store, status=2).stderr
    assert "another job" in work.call("merge", shards[0], work.store, "-o", "new.h5", status=2).stderr
    assert "no store" in work.call("merge", "absent.h5", "-o", "new.h5", status=2).stderr
    assert work.store.read_bytes() == before
    assert not list(work.folder.glob("new.h5*"))


@pytest.mark.parametrize("shard", ["0/2", "3/2", "2", "1/2/3", "a/b", "-1/2"])
def test_a_bad_shard_is_refused(work, shard):
    assert "NUMBER/COUNT" in work.refusal(SMALL, f"--shard={shard}")
