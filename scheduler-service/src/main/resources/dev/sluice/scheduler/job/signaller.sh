# shellcheck shell=sh
# slurmstepd signals a job's processes one by one, often children first, and the child that it wakes can take its
# core. That child could be on record before its parent has the signal. So the parent waits, for a second at most,
# until no thread of slurmstepd wants to run. As a rule none does, and this costs no fork.
await_signaller() {
  turns=0
  while [ $((turns += 1)) -le 100 ] && is_signaller_busy; do sleep 0.01; done
} 2>/dev/null

is_signaller_busy() {
  for thread in "/proc/$PPID/task"/*/stat; do
    read -r state <"$thread" || continue
    case ${state##*) } in [RD]*) return 0 ;; esac
  done
  return 1
}
