# shellcheck shell=bash disable=SC2034,SC2154 # The job script is joined from several files, and this is the last.
# Runs the steps of one attempt, at most once. Its argument is the attempt's folder.
#
#   reads   plan (see Plan.java), step-N.sh, and stop, which a cancel makes
#   writes  claim, progress, log, and last of all result (see ResultRecord.java)
folder=$1
signal='' continued='' record='' failed=''

# Whoever makes this file owns the attempt: this job, a twin of it, or the scheduler.
set -o noclobber
{ echo job >"$folder/claim"; } 2>/dev/null || exit 0
set +o noclobber

signals=(TERM INT HUP QUIT ALRM USR1 USR2 XCPU)
for name in "${signals[@]}"; do
  # shellcheck disable=SC2064 # The name is meant to expand now.
  trap "signal=\${signal:-$name}" "$name"
done
trap 'continued=yes' CONT
# A host's time limit. ALRM itself would be taken by `read -t` before bash 5.2.
trap 'signal=${signal:-ALRM}' VTALRM

# Output goes through a pipe, or a step's `echo >/dev/stderr` would truncate the log. Descriptor 6 ends when cat does.
open_log() {
  coproc relay { trap '' "${signals[@]}" && exec cat 5>&1 >>"$folder/log"; }
  relay_pid=$!
  local pipe=${relay[1]}
  exec </dev/null >&"$pipe" 6<&"${relay[0]}"
  exec 2>&1 {pipe}>&-
}

# The log is whole before the record appears. Only a daemon that a step left behind can keep the pipe open.
close_log() {
  exec &>/dev/null
  read -r -t 2 -u 6 _
  (($? <= 128)) || kill -KILL "$relay_pid"
}

ring() { : >"${folder%/*}/bells/${folder##*/}"; }
report() { echo "$*" >>"$folder/progress" && ring; }
say() { printf '==> %s\n' "$1"; }

# attach NAME: a line of the record that holds stdin.
attach() { printf '%s %s\n' "$1" "$(base64 -w 0)"; }

# Lines of Sluice's own are left out, since they hold the steps' names. After a signal, KILL is near.
match_output() {
  local seconds=600 found
  [[ -z $signal ]] || seconds=1
  found=$(
    export LC_ALL=C
    timeout "$seconds" grep -av '^==> ' "$folder/log" | grep -aoF -m 1 -f <(printf '%s\n' "${retry_texts[@]}") | head -n 1
  )
  [[ -z $found ]] || printf %s "$found" | attach matched
}

print_record() {
  printf %s "$record"
  [[ -z $ending$signal ]] || echo "signal ${ending:-$signal}"
  [[ -z $failed$ending$signal || ${#retry_texts[@]} == 0 ]] || match_output
  ((${#outputs[@]} == 0)) || printf '%s\0' "${outputs[@]}" | attach outputs
  [[ -z $summary ]] || printf %s "$summary" | attach summary
  echo end
}

open_log
report "started ${SLURM_JOB_NODELIST:-$HOSTNAME} ${SLURM_JOB_ID:-}"
run_plan 4<"$folder/plan" || failed=yes
end_leftovers
close_log
print_record >"$folder/result.part" && mv -f -- "$folder/result.part" "$folder/result" && ring &&
  [[ -z $failed$ending$signal ]]
