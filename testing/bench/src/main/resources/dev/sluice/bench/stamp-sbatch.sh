# shellcheck shell=bash
# The lab user's .bashrc during a benchmark. It notes when sbatch is called, and costs no fork.
sbatch() {
  echo "$EPOCHREALTIME" >"$HOME/stamps/sbatch"
  command sbatch "$@"
}
export -f sbatch
