# Shared by the batch scripts in this folder.
# shellcheck shell=bash
set -euo pipefail

seqsweep=${SEQSWEEP_ROOT:-$SLURM_SUBMIT_DIR}/build/seqsweep
# Installed, the scripts are in share/seqsweep and the program is on PATH.
[[ -x $seqsweep ]] || seqsweep=seqsweep

# Puts this job back in the queue, unless it has been there too often.
requeue() {
  local most=${SEQSWEEP_MAX_REQUEUES:-100} job=$SLURM_JOB_ID
  if ((${SLURM_RESTART_COUNT:-0} >= most)); then
    echo "Requeued $most times, and not finished. Submit it again to go on." >&2
    return
  fi
  # One element has the number of the whole array, and would requeue all of it.
  [[ -z ${SLURM_ARRAY_JOB_ID:-} ]] || job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
  scontrol requeue "$job"
}

# Runs the command, and exits as it does. It passes on the wall-time warning and then requeues, and starts the
# command again when one of its processes has died.
supervise() {
  local child='' warned='' cancelled='' status=0 deaths=0
  trap 'warned=1; kill -USR1 "$child" 2>/dev/null || true' USR1
  # SLURM sends SIGTERM to the command too, which needs a moment to save.
  trap 'cancelled=1' TERM
  while [[ -z $warned$cancelled ]]; do
    "$@" &
    child=$!
    # A signal ends the wait, but not the command.
    while wait "$child" && status=0 || status=$?; kill -0 "$child" 2>/dev/null; do :; done
    # Any status but seqsweep's own and the shell's is a death. It need not be a signal's: under Open MPI 5 the
    # other ranks exit with an MPI error code, and srun reports that.
    case $status in 0 | 1 | 2 | 75 | 126 | 127) break ;; esac
    ((++deaths < 10)) || break
    echo "A process has died (status $status)." >&2
  done
  if [[ -n $warned && -z $cancelled ]] && ((status > 2 || ${#child} == 0)); then
    requeue
    exit 75
  fi
  exit "$status"
}
