# shellcheck shell=bash
# Runs a batch script as sbatch would: a copy, by its own first line, as if submitted from the workspace.
copy=$SLUICE_SCRATCH/.batch-script
printf %s "$SLUICE_SCRIPT" >"$copy"
chmod u+x "$copy"
unset SLUICE_SCRIPT
SLURM_SUBMIT_DIR=$PWD exec "$copy"
