"""Namespaces of a test's own, and a small SLURM cluster inside them."""

import os
import shlex
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

SLURM_CONF = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=/run/munge.sock,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=sched_interval=1,bf_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
StateSaveLocation=/run/state
SlurmctldPidFile=/run/slurmctld.pid
SlurmdSpoolDir=/run/%n
SlurmdPidFile=/run/%n.pid
TmpFS=/run/tmp/%n
NodeName=n[1-2] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17002] CPUs=4 RealMemory=16000
PartitionName=p Nodes=ALL Default=YES State=UP
"""

START_SLURM = """
ip address add 127.0.0.2/8 dev lo
# Open MPI 5's daemons take no loopback. Both ends of this link stay inside the sandbox.
ip link add inner type veth peer name other
ip address add 10.0.1.1/24 dev inner
ip link set inner up
ip link set other up
mkdir -p /run/state /run/n1 /run/n2 /run/tmp/n1 /run/tmp/n2
mungekey --create --keyfile /run/munge.key
munged --force --key-file /run/munge.key --socket /run/munge.sock --pid-file /run/munge.pid \
  --log-file /run/munge.log --seed-file /run/munge.seed
slurmctld -L $PWD/slurmctld.log
slurmd -N n1 -L $PWD/n1.log
slurmd -N n2 -L $PWD/n2.log
"""


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


class Sandbox:
    """Has its own processes, mounts, /run, host name, and a network that leads nowhere."""

    def __init__(self, first_process, environment):
        self.first_process = first_process
        self.environment = environment

    def launcher(self, folder):
        settings = [f"{name}={value}" for name, value in self.environment.items()]
        return ["nsenter", "--all", f"--target={self.first_process}", "env", f"--chdir={folder}", *settings]

    def call(self, *command, folder="/"):
        finished = subprocess.run(
            [*self.launcher(folder), *map(str, command)], capture_output=True, text=True, timeout=120
        )
        assert finished.returncode == 0, f"{shlex.join(map(str, command))}: {finished.stderr}"
        return finished.stdout

    def shell(self, script, folder="/"):
        return self.call("bash", "-ec", script, folder=folder)


@contextmanager
def sandbox(**environment):
    unshare = ["unshare", "--net", "--mount", "--uts", "--pid", "--mount-proc", "--fork", "--kill-child"]
    if os.geteuid() != 0 or subprocess.run([*unshare, "true"], capture_output=True).returncode != 0:
        pytest.skip("making namespaces takes root")
    # The shell stays as process 1, to reap the daemons. When it ends, all inside end.
    setup = "mount -t tmpfs run /run; hostname localhost; ip link set lo up; echo ready; cat; exit"
    with subprocess.Popen(
        [*unshare, "bash", "-ec", setup], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        assert holder.stdout.readline() == b"ready\n"
        with open(f"/proc/{holder.pid}/task/{holder.pid}/children") as children:
            yield Sandbox(int(children.read()), environment)


@contextmanager
def slurm_cluster(folder, root):
    if not shutil.which("slurmctld"):
        pytest.skip("SLURM is not installed")
    (folder / "slurm.conf").write_text(SLURM_CONF)
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\nCgroupAutomount=no\n")
    with sandbox(
        SLURM_CONF=folder / "slurm.conf",
        SEQSWEEP_ROOT=root,
        OMPI_MCA_btl="self,tcp",
        OMPI_MCA_btl_tcp_if_include="lo",
        OMPI_MCA_oob_tcp_if_include="lo",
    ) as cluster:
        cluster.shell(START_SLURM, folder)
        wait_until(lambda: cluster.call("sinfo", "--noheader", "--format=%T %D") == "idle 2\n")
        yield cluster
