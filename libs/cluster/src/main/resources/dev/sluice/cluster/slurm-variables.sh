# shellcheck shell=bash
# A login's own settings would change what is submitted, hide jobs, or spare them a cancel.
unset "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SCONTROL_@}" SLURM_CLUSTERS SLURM_HINT SLURM_EXIT_ERROR

# A helper that runs inside an allocation must not pass that allocation's shape on to its jobs.
if [[ -n ${SLURM_JOB_ID:-} ]]; then
  for variable in "${!SLURM_@}" "${!SRUN_@}"; do
    [[ $variable == SLURM_CONF* || $variable == SLURM_JWT ]] || unset "$variable"
  done
fi
