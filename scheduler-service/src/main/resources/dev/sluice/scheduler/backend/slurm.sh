# shellcheck shell=bash
# All that Sluice asks of Slurm.

# A login's own settings would change what is submitted, hide jobs, or spare them a cancel.
unset "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" SLURM_CLUSTERS

# launch FOLDER ARGUMENT...: the arguments are those of SbatchCall.java.
launch() {
  sbatch "${@:2}"
}

# survey PREFIX: the last line shows that the list is whole.
# --local spares the controller a request about federation.
verb_survey() {
  squeue --noheader --local --all --user="$UID" --states=all \
    --Format='Name:|,JobID:|,State:|,Reason:|' |
    { grep -a "^$1" || true; } && echo end
}

# cancel NAME: the name also finds a twin, and never a stranger's job under a reused id.
verb_cancel() { scancel --user="$UID" --name="$1"; }
