# shellcheck shell=bash
# The verbs of sluice doctor. What they make is taken back by `leave`, or when the helper ends in any other way.
name='' folder='' submitted=''
# Marks a folder that a doctor made. Logins may share one, and then the last to leave removes it.
readonly MARK=.made-by-sluice-doctor

# On the doctor's own machine, Ctrl-C reaches this shell too.
trap '' INT
trap verb_leave EXIT

# missing PROGRAM...
verb_missing() {
  local program
  for program; do command -v "$program" >/dev/null || echo "$program"; done
}

# enter ROOT NAME SETUP JOB_SCRIPT: makes the folder ROOT/NAME, and marks those of its parents that were not there.
verb_enter() {
  local parent=$1 made=() status
  name=$2
  [[ ! -e $1/helpers || -O $1/helpers ]] || { echo "$1/helpers belongs to another user" >&2 && return 1; }
  while [[ -n $parent && ! -e $parent ]]; do
    made+=("$parent")
    parent=${parent%/*}
  done
  folder=$1/$name
  (umask 077 && mkdir -p -- "$folder" && printf '%s\n' "$3" >"$folder/setup.sh" && printf %s "$4" >"$folder/job.sh")
  status=$?
  for parent in "${made[@]}"; do [[ ! -d $parent ]] || : >"$parent/$MARK"; done
  return $status
}

# run_here RUNTIME
verb_run_here() { "$BASH" "$folder/job.sh" "$folder" "$1" && verb_result; }

# submit RUNTIME OPTION...: the job must start even where the root is missing. After a refusal, lists the partitions.
verb_submit() {
  local status
  submitted=yes
  timeout 30 sbatch --parsable --no-requeue --chdir=/ --output=/dev/null "${@:2}" --job-name="$name" \
    "$folder/job.sh" "$folder" "$1" >/dev/null && return
  status=$?
  timeout 5 sinfo --noheader --format=%R 2>/dev/null
  return $status
}

own_job() { timeout 20 squeue --noheader --local --all --user="$UID" --name="$name" "$@"; }

verb_look() { own_job --states=all --Format='State:30|,exit_code:12|,NodeList:100|,Reason:200'; }

# Listing the folder makes NFS look again.
verb_result() { ls -- "$folder" >/dev/null && cat -- "$folder/result"; }

cancel_job() {
  local end=$((SECONDS + 30)) left
  timeout 20 scancel --user="$UID" --name="$name" || return
  while left=$(own_job --format=%i) && ((SECONDS < end)); do
    [[ -n $left ]] || return 0
    sleep 0.5
  done
  return 1
}

remove_new_parents() {
  local parent=${folder%/*} other
  while [[ -n $parent ]]; do
    if [[ -O $parent/$MARK ]]; then
      for other in "$parent"/sluice-doctor-* "$parent"/*/"$MARK"; do [[ ! -e $other ]] || return 0; done
      rm -f -- "$parent/$MARK"
      rmdir -- "$parent" 2>/dev/null
    fi
    parent=${parent%/*}
  done
}

verb_leave() {
  local status=0
  [[ -z $submitted ]] || cancel_job || status=1
  [[ ! -d $folder ]] || rm -rf -- "$folder" || status=1
  remove_new_parents
  ((status != 0)) || submitted='' folder=''
  return $status
}
