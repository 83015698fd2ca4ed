#!/usr/bin/env bash
# The real sbatch, with a fault that a test asks for through the job's wckey.
case $* in
  *--wckey=lost-reply*) /usr/bin/sbatch "$@" && kill -KILL "$PPID" ;;
  *--wckey=outage*)
    mkdir "${!#}/outage" 2>/dev/null || exec /usr/bin/sbatch "$@"
    echo "sbatch: error: Batch job submission failed: Unable to contact slurm controller (connect failure)" >&2
    exit 1 ;;
  *) exec /usr/bin/sbatch "$@" ;;
esac
