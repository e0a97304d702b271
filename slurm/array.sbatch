#!/usr/bin/env bash
# As srun.sbatch, but as many small jobs without MPI. Each runs one shard of the folds, into a store of its own.
#
#   sbatch --array=1-20 slurm/array.sbatch jobs/splice-gwo.toml
#   build/seqsweep merge results/splice-gwo.shard-*-of-20.h5 -o results/splice-gwo.h5
#
#SBATCH --job-name=seqsweep
#SBATCH --array=1-10
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=2G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

# shellcheck source=common.sh
source "${SEQSWEEP_ROOT:-$SLURM_SUBMIT_DIR}/slurm/common.sh" || exit 2
if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != SLURM_ARRAY_TASK_COUNT)); then
  echo "Give --array a whole range, such as 1-20. Shards that are finished end at once." >&2
  exit 2
fi
supervise "$seqsweep" run "$@" --shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))/$SLURM_ARRAY_TASK_COUNT"
