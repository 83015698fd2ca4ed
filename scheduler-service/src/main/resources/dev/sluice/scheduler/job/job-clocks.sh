# shellcheck shell=bash disable=SC2034,SC2154 # Part of the job script.
# Runs one step under its clocks. A step is "guarded" while an always step is left, its own self included.
#
# $ending is CANCEL or ALRM once only always steps may run, which they do until $cleanup_end.
ending='' cleanup_end=0
# Nothing in the job script is read-only, since a step may have a variable of any name.
guard_too_long=11 guard_silent=12 guard_cut_off=13 guard_stopped=14

# Nothing is ever written to descriptor 6, so this is a sleep with no fork.
nap() {
  read -r -t "$1" -u 6 _
  (($? > 128)) || sleep "$1"
}

# await_end PID: returns when the child has ended, or the job has a signal. The one command both looks for a signal
# and waits, so no trap can run between the two.
await_end() {
  while kill -0 "$1"; do
    wait "${signal:-$1}"
    [[ -z $signal ]] || return 0
  done
}

# reap PID: returns the status of a child that is ending. When a trapped signal comes just as a child ends, bash can
# lose its status. It then lists the child as running, and another `wait` would hang.
reap() {
  while kill -0 "$1"; do nap 0.005; done
  if [[ -n $signal$continued && $'\n'$(jobs -rp)$'\n' == *$'\n'$1$'\n'* ]]; then
    lost_status=yes
    return 255
  fi
  wait "$1"
}

# The guard and the job script agree through a file on when the cancel was first seen.
notice_cancel() {
  local seen
  [[ -z $ending ]] || return 0
  : "$folder"/* # A listing makes NFS check its cache.
  [[ -e $folder/stop ]] || return 0
  { read -r seen <"$folder/stop-seen"; } 2>/dev/null || { seen=$SECONDS && echo "$seen" >"$folder/stop-seen"; }
  ending=CANCEL cleanup_end=$((seen + cleanup_seconds + 1))
}

# guard PID INDEX: a process beside the step, which ends it when a clock runs out. Its exit status says which.
guard() {
  local ticks=0 quiet=0 lag=0 size='' before why=''
  while kill -0 "$1"; do
    ((!guarded)) || notice_cancel
    if ((silence_limit && ticks % 4 == 0)); then
      before=$size size=$(stat -c %s -- "$folder/log" "$folder/log-count")
      if [[ $size == "$before" ]]; then quiet=$((quiet + 1)); else quiet=0; fi
      # Past the head of the log, output shows only once a second.
      [[ $size != *$'\n'* ]] || lag=1
    fi
    if [[ -n $ending ]] && { [[ $when != always ]] || ((SECONDS >= cleanup_end)); }; then
      why=$guard_stopped
    elif [[ $when != always ]] && ((guarded && SECONDS >= cutoff)); then
      why=$guard_cut_off
    elif ((time_limit && ticks >= time_limit * 4)); then
      why=$guard_too_long
    elif ((silence_limit && quiet >= silence_limit + lag)); then
      why=$guard_silent
    fi
    if [[ -n $why ]]; then
      trap '' TERM
      stop_tree "$1" "$2"
      return "$why"
    fi
    nap 0.25
    ticks=$((ticks + 1))
  done
  return 0
} 2>/dev/null

# Slurm sends CONT to every process of a job before it sends TERM to each in turn. Without this pause, a step that
# got its TERM first could be on record as having ended by itself.
await_late_signal() {
  [[ -z ${SLURM_JOB_ID:-} || -n $signal ]] || await_signaller
  [[ -z $continued || -n $signal ]] || sleep 1
  # A CONT with no TERM is a resume, or else a TERM that never reached the trap. Only Slurm can tell.
  if [[ -n $continued && -z $signal && -n ${SLURM_JOB_ID:-} ]]; then
    case $(unset "${!SQUEUE_@}" && squeue --noheader --states=all --jobs="$slurm_job" --format=%T 2>/dev/null) in
      COMPLETING | CANCELLED | TIMEOUT | PREEMPTED | NODE_FAIL) signal=TERM ;;
    esac
  fi
  continued=''
}

# supervise INDEX FUNCTION: sets $status, and $fault if the step did not end by itself.
# Each step leads a process group. It runs in the background because bash holds traps back for a foreground child.
supervise() {
  local step guard='' why=0 lost_status=''
  set -m
  "$2" "$1" 4<&- 6<&- 7>&- &
  step=$!
  set +m
  groups+=("$step")
  if ((guarded || time_limit || silence_limit)); then
    guard "$step" "$1" 7>&- &
    guard=$!
  fi
  {
    await_end "$step"
    [[ -z $signal ]] || stop_tree "$step" "$1"
    reap "$step"
    status=$?
    if [[ -n $guard ]]; then
      kill -TERM "$guard"
      await_end "$guard"
      reap "$guard"
      why=$?
    fi
  } 2>/dev/null
  await_late_signal
  [[ -z $lost_status ]] || signal=${signal:-CONT}
  if ((${#srun[@]} && status == 0 && (why < guard_too_long || why > guard_stopped))); then
    : "$folder"/*
    [[ ! -e $folder/signalled-$1 ]] || signal=${signal:-TERM}
  fi
  [[ -z $signal ]] || fault=stopped
  case $why in
    "$guard_too_long") fault=timeout && say "The step is ended: it reached its timeout of $time_limit s" ;;
    "$guard_silent") fault=silence && say "The step is ended: it printed nothing for $silence_limit s" ;;
    "$guard_cut_off")
      fault=stopped ending=ALRM cleanup_end=$((SECONDS + cleanup_seconds + 1))
      say 'The step is ended, so that the always steps can run before the time limit'
      ;;
    "$guard_stopped")
      fault=stopped
      notice_cancel
      [[ $when != always ]] || say "The step is ended: the cleanup-timeout of $cleanup_seconds s is over"
      ;;
  esac
}
