# shellcheck shell=bash disable=SC2154 # Part of the job script.
# Ends a step's processes.
groups=()

# inspect PID: sets $parent and $group, unless the process has ended.
inspect() {
  local stat
  IFS= read -r -d '' stat <"/proc/$1/stat"
  stat=${stat##*) }
  [[ -n $stat && $stat != Z* ]] || return
  stat=${stat#* } && parent=${stat%% *}
  stat=${stat#* } && group=${stat%% *}
}

# find_tree PID INDEX: brings $tree up to date. It holds the step's group, whatever carries the step's mark in its
# environment, and all their descendants. Together these find a process that left the group, and an orphan.
find_tree() {
  local file pid parent group index children=() found=() seeds=("${tree[@]}")
  for file in /proc/[0-9]*; do
    pid=${file#/proc/}
    inspect "$pid" || continue
    children[parent]+=" $pid"
    ((group != $1)) || seeds+=("$pid")
  done
  # shellcheck disable=SC2013 # The names hold no spaces.
  for file in $(grep -lszxF -- "SLUICE_STEP_MARK=$folder/$2" /proc/[0-9]*/environ); do seeds+=("${file//[!0-9]/}"); done
  for ((index = 0; index < ${#seeds[@]}; index++)); do
    pid=${seeds[index]}
    if [[ -n ${found[pid]:-} ]] || ! inspect "$pid"; then continue; fi
    found[pid]=yes
    # shellcheck disable=SC2206 # A list of numbers.
    seeds+=(${children[pid]:-})
  done
  tree=("${!found[@]}")
  ((${#tree[@]}))
}

any_alive() {
  local pid parent group
  for pid; do inspect "$pid" && return; done
  return 1
}

# stop_tree PID INDEX: the grace is shorter than Slurm's KillWait, which leaves time to write the record.
stop_tree() {
  local tree=() turn
  find_tree "$@" || return 0
  kill -TERM "${tree[@]}"
  for ((turn = 0; turn < 25; turn++)); do
    any_alive "${tree[@]}" || break
    sleep 0.1
  done
  # More than once, since a process may fork between the search and the kill.
  for ((turn = 0; turn < 3; turn++)); do
    find_tree "$@" || return 0
    kill -KILL "${tree[@]}"
  done
} 2>/dev/null

# Our steps have ended, so a live process with a step's id means that the id now belongs to someone else.
end_leftovers() {
  local group
  for group in "${groups[@]}"; do
    kill -0 "$group" || kill -KILL -- "-$group"
  done
} 2>/dev/null
