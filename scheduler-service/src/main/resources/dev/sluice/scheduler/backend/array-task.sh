#!/usr/bin/env bash
# Turns a task of a job array into the plain job of one attempt, whose folder is named by the arguments and the index.
folder=$1$SLURM_ARRAY_TASK_ID$2
export SLUICE_ARRAY_TASK=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
unset "${!SLURM_ARRAY_@}"
cd -- "$folder" && exec "$BASH" "$folder/job.sh" "$folder"
