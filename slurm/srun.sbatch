#!/usr/bin/env bash
# Runs a job with srun, and requeues it until it is finished. Its arguments are those of `seqsweep run`.
# Submit it from the top of the checkout, or export SEQSWEEP_ROOT. See docs/cluster.md.
#
#   sbatch --ntasks=256 slurm/srun.sbatch jobs/splice-gwo.toml
#   sbatch --nodes=4 --ntasks=4 --cpus-per-task=64 slurm/srun.sbatch jobs/splice-gwo.toml
#
#SBATCH --job-name=seqsweep
#SBATCH --ntasks=4
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

# shellcheck source=common.sh
source "${SEQSWEEP_ROOT:-$SLURM_SUBMIT_DIR}/slurm/common.sh" || exit 2
# From SLURM 22.05 on, srun may not inherit --cpus-per-task.
supervise srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" "$seqsweep" run "$@"
