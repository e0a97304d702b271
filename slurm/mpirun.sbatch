#!/usr/bin/env bash
# As srun.sbatch, for sites where Open MPI's mpirun starts the ranks. SEQSWEEP_MPIRUN_OPTIONS adds options.
#
#   sbatch --ntasks=256 slurm/mpirun.sbatch jobs/splice-gwo.toml
#   SEQSWEEP_MPIRUN_OPTIONS='--with-ft ulfm' sbatch --ntasks=256 slurm/mpirun.sbatch jobs/splice-gwo.toml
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
read -ra options <<<"${SEQSWEEP_MPIRUN_OPTIONS:-}"
# Bound to one core, a rank could not use its threads.
supervise mpirun -n "$SLURM_NTASKS" --bind-to none "${options[@]}" "$seqsweep" run "$@"
