"""The batch scripts under real SLURM daemons, and a run over two hosts."""

import subprocess

import pytest
from conftest import ROOT, SPLICE, Workspace
from running import JOB, count, predictions, status
from sandbox import sandbox, slurm_cluster, wait_until

pytest_plugins = ["running"]

# Each job takes both nodes, or both are needed for its elements.
SUBMISSIONS = {
    "ranks": ("srun", "--nodes=2", "--ntasks=3"),
    "threads": ("srun", "--nodes=2", "--ntasks=2", "--cpus-per-task=2"),
    "mpirun": ("mpirun", "--nodes=2", "--ntasks=2", "--cpus-per-task=2"),
    "array": ("array", "--array=1-2", "--cpus-per-task=1"),
}


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    with slurm_cluster(tmp_path_factory.mktemp("slurm"), ROOT) as cluster:
        yield cluster


def submit(slurm, work, script, *options):
    work.write("the job.toml", JOB)
    arguments = [ROOT / f"slurm/{script}.sbatch", "the job.toml", "-o", work.store]
    return slurm.call(
        "sbatch", "--parsable", "--output=log", *options, *arguments, folder=work.folder
    ).strip()


def interrupt(slurm, job, store, signal="USR1"):
    """As the wall-time warning does, once the run has done some work."""
    wait_until(lambda: count(store, "tasks") >= 2)
    slurm.call("scancel", "--batch", f"--signal={signal}", job)


def wait_for_empty_queue(slurm):
    wait_until(lambda: not slurm.call("squeue", "--noheader"), 240)


@pytest.fixture(scope="module")
def requeued(slurm, tmp_path_factory):
    """All at once, since each spends some seconds back in the queue."""
    works = {name: Workspace(tmp_path_factory.mktemp(name)) for name in SUBMISSIONS}
    for name, work in works.items():
        job = submit(slurm, work, *SUBMISSIONS[name])
        if name == "array":
            interrupt(slurm, f"{job}_2", work.folder / "store.shard-2-of-2.h5")
        else:
            interrupt(slurm, job, work.store)
    wait_for_empty_queue(slurm)
    return works


@pytest.mark.parametrize("name", ["ranks", "threads", "mpirun"])
def test_a_warned_job_requeues_itself_and_finishes(requeued, undisturbed, name):
    work = requeued[name]
    log = (work.folder / "log").read_text()
    assert (log.count("Stopped after"), log.count("Finished after"), status(work)["runs"]) == (1, 1, 2), log
    assert "on 3 ranks" in log if name == "ranks" else "Workers: 4 on 2 ranks" in log
    assert predictions(work) == predictions(undisturbed)


def test_an_array_requeues_one_element_and_its_shards_merge(requeued, undisturbed):
    work = requeued["array"]
    shards = sorted(work.folder.glob("store.shard-*"))
    assert [status(work, shard)["runs"] for shard in shards] == [1, 2]
    work.call("merge", *shards, "-o", work.store)
    assert predictions(work) == predictions(undisturbed)


def test_requeues_are_bounded(slurm, work):
    job = submit(slurm, work, "srun", "--ntasks=2", "--export=ALL,SEQSWEEP_MAX_REQUEUES=0")
    interrupt(slurm, job, work.store)
    wait_for_empty_queue(slurm)
    assert "ExitCode=75:0" in slurm.call("scontrol", "show", "job", job)
    assert (status(work)["state"], status(work)["runs"]) == ("interrupted", 1)


def test_a_job_starts_again_after_a_rank_has_died(slurm, work, undisturbed):
    job = submit(slurm, work, "srun", "--nodes=2", "--ntasks=3")
    wait_until(lambda: count(work.store, "tasks") >= 2)
    rows = [line.split() for line in slurm.call("scontrol", "listpids", f"{job}.0", "n2").splitlines()]
    slurm.shell(f"kill -KILL {next(row[0] for row in rows[1:] if row[-1].isdigit())}")
    wait_for_empty_queue(slurm)
    assert status(work)["runs"] == 2
    assert predictions(work) == predictions(undisturbed)


@pytest.mark.parametrize(("code", "starts"), [(0, 1), (1, 1), (2, 1), (75, 1), (127, 1), (14, 10), (137, 10)])
def test_only_a_death_starts_the_command_again(code, starts):
    script = f"SEQSWEEP_ROOT=.; source slurm/common.sh; supervise sh -c 'echo start; exit {code}'"
    finished = subprocess.run(["bash", "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (finished.returncode, finished.stdout.count("start")) == (code, starts)


def test_a_plain_srun_is_caught(slurm, work):
    launcher = [*slurm.launcher(work.folder), "srun", "--mpi=none", "--ntasks=3"]
    assert "3 separate copies" in work.run(JOB, status=2, launcher=launcher).stderr
    assert not list(work.folder.glob("store.h5*"))


SECOND_HOST = """
ip netns add far
ip link add near type veth peer name far netns far
ip address add 10.0.0.1/24 dev near
ip -n far address add 10.0.0.2/24 dev far
ip link set near up
ip -n far link set far up
ip -n far link set lo up
"""

# Stands in for ssh. The far host sees an empty folder in place of the job's.
AGENT = """#!/bin/sh
shift
exec ip netns exec far unshare --uts --mount sh -c "hostname far && mount -t tmpfs empty '$PWD' && cd / && $*"
"""


def test_two_hosts_need_no_shared_folder(work, undisturbed, tmp_path_factory):
    work.write("splice.tsv", SPLICE.read_bytes())
    agent = tmp_path_factory.mktemp("agent") / "agent"
    agent.write_text(AGENT)
    agent.chmod(0o755)
    with sandbox(
        OMPI_MCA_btl="self,tcp", OMPI_MCA_plm_rsh_agent=agent, PRTE_MCA_plm_ssh_agent=agent
    ) as hosts:
        hosts.shell(SECOND_HOST)
        launcher = [*hosts.launcher(work.folder), "mpirun", "--host", "localhost:1,10.0.0.2:2"]
        probe = hosts.call(*launcher[-3:], "sh", "-c", "echo $(hostname) $(ls *.tsv)", folder=work.folder)
        assert sorted(probe.splitlines()) == ["far", "far", "localhost splice.tsv"]
        work.run(JOB.replace(f'"{SPLICE}"', '"splice.tsv"'), launcher=launcher)
    assert {row["worker"] for row in work.export("timings")} == {"0", "1", "2"}
    assert predictions(work) == predictions(undisturbed)
