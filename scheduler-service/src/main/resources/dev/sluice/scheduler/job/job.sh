#!/usr/bin/env bash
# Runs the steps of one attempt, at most once. Its argument is the attempt's folder.
#
#   reads   plan (the workspace, then each step's name), env, step-N.sh
#   writes  claim, progress, log, and last of all result
folder=$1
signal='' continued='' record='' groups=()

# Whoever makes this file owns the attempt: this job, a twin of it, or a cancel.
set -o noclobber
{ echo job >"$folder/claim"; } 2>/dev/null || exit 0
set +o noclobber

signals=(TERM INT HUP QUIT ALRM USR1 USR2 XCPU)
for name in "${signals[@]}"; do
  # shellcheck disable=SC2064 # The name is meant to expand now.
  trap "signal=\${signal:-$name}" "$name"
done
trap 'continued=yes' CONT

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

# The variables are exported last, so that they cannot change this script.
become_step() {
  export -- "${@:3}" && exec "$1" --noprofile --norc -eo pipefail "$2"
}

# Slurm sends CONT to every process of a job before it sends TERM to each in turn. Without this pause, a step that
# got its TERM first could be on record as having ended by itself.
await_late_signal() {
  [[ -z $continued || -n $signal ]] || sleep 1
  continued=''
}

# The grace is shorter than Slurm's KillWait, which leaves time to write the record.
stop_group() {
  local tenths
  kill -TERM -- "-$1"
  for ((tenths = 0; tenths < 30; tenths++)); do
    kill -0 -- "-$1" || return
    sleep 0.1
  done
  kill -KILL -- "-$1"
} 2>/dev/null

# Each step leads a process group. It runs in the background because bash holds traps back for a foreground child.
run_step() {
  local step status
  set -m
  become_step "$BASH" "$folder/step-$1.sh" "${sluice_variables[@]}" 4<&- 6<&- &
  step=$!
  set +m
  while [[ -z $signal ]] && kill -0 "$step"; do wait "$step"; done 2>/dev/null
  [[ -z $signal ]] || stop_group "$step"
  wait "$step" 2>/dev/null
  status=$?
  groups+=("$step")
  await_late_signal
  return "$status"
}

run_steps() {
  local index=0 name status=0
  while ((status == 0)) && [[ -z $signal ]] && IFS= read -r -d '' -u 4 name; do
    ((index == 0)) || echo
    printf '==> %s\n' "$name"
    report "step $index"
    run_step "$index"
    status=$?
    record+="step $index $status"$'\n'
    index=$((index + 1))
  done
  return "$status"
}

# Our steps have ended, so a live process with a step's id means that the id now belongs to someone else.
end_leftovers() {
  local group
  for group in "${groups[@]}"; do
    kill -0 "$group" || kill -KILL -- "-$group"
  done
} 2>/dev/null

load_and_run() {
  local variable workspace sluice_variables=()
  while IFS= read -r -d '' variable; do sluice_variables+=("$variable"); done <"$folder/env" || return
  IFS= read -r -d '' -u 4 workspace && cd -- "$workspace" && run_steps
}

open_log
report "started ${SLURM_JOB_NODELIST:-$HOSTNAME} ${SLURM_JOB_ID:-}"
load_and_run 4<"$folder/plan"
outcome=$?
end_leftovers
close_log
printf '%s%send\n' "$record" "${signal:+signal $signal$'\n'}" >"$folder/result.part" &&
  mv -f -- "$folder/result.part" "$folder/result" && ring && [[ $outcome == 0 && -z $signal ]]
