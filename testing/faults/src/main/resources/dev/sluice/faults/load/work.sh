# shellcheck shell=bash
# work.sh TICKS STATUS: the step of every job. It prints ten numbered lines in each tick, and marks how far it has come.
cell=$SLUICE_JOB/$SLUICE_CELL_INDEX
line=0

# mark WHAT: appends one line in one write. See Marks.java.
mark() {
  local fields
  printf -v fields '%s\t' "$SLUICE_RUN_ID" "$cell" "$SLUICE_ATTEMPT" "$SLUICE_CLUSTER" "$SLURM_JOB_ID" $$ "${EPOCHREALTIME/[.,]/}" "$line"
  echo "$fields$1" >>"$MARKS/$SLUICE_SHA"
}

# Like many test runners it answers a signal with status 0, so that only Sluice stands between a kill and a green check.
trap 'exit 0' TERM
mark start
for ((tick = 0; tick < $1; tick++)); do
  for _ in {1..10}; do echo "$SLUICE_RUN_ID/$cell/$SLUICE_ATTEMPT line $((line += 1))"; done
  mark tick
  sleep 0.5 || exit 0
done
if (($2 == 0)); then mark passed; else mark failed; fi
exit "$2"
