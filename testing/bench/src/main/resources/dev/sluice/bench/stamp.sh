# shellcheck shell=bash
# The lab user's .bashrc during a benchmark. It notes when sbatch and scancel are called, and costs no fork.
sbatch() {
  echo "$EPOCHREALTIME" >"$HOME/stamps/sbatch"
  command sbatch "$@"
}
scancel() {
  echo "$EPOCHREALTIME" >"$HOME/stamps/scancel"
  command scancel "$@"
}
export -f sbatch scancel
