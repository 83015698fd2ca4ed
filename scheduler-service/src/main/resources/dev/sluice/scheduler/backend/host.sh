# shellcheck shell=bash
# Jobs as plain processes. Each has a session of its own, so it outlives the helper and its connection.

# A job learns where it runs from these, and here they could only be inherited from elsewhere.
unset SLURM_JOB_ID SLURM_JOB_NODELIST

# identify PID: sets $identity to the id and start time of a live process, which no later process shares.
identify() {
  local stat fields
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return
  read -r -a fields <<<"${stat##*) }"
  [[ ${fields[0]} != Z ]] && identity="$1 ${fields[19]}"
}

# running FOLDER: sets $pid if the folder's job is alive.
running() {
  local born
  [[ -f $1/pid ]] && read -r pid born <"$1/pid" && identify "$pid" && [[ $identity == "$pid $born" ]]
}

# launch FOLDER SECONDS
launch() (
  hash setsid timeout || exit
  setsid timeout --foreground --signal=VTALRM "$2" "$BASH" "$1/job.sh" "$1" </dev/null &>/dev/null 3>&- 7>&- 8>&- 9>&- &
  identify $! && echo "$identity" >"$1/pid"
  exit 0
)

# A job script that was killed could not end its steps. They are known by a variable that names the folder.
end_orphans() {
  local file
  grep -lszxF -- "SLUICE_SCRATCH=$1/scratch" /proc/[0-9]*/environ | while read -r file; do
    kill -KILL "${file//[!0-9]/}"
  done
}

# survey ID...: prints the ids whose jobs are alive.
verb_survey() {
  local id
  for id; do
    if running "$ATTEMPTS/$id"; then echo "$id"; elif [[ ! -f $ATTEMPTS/$id/result ]]; then end_orphans "$ATTEMPTS/$id"; fi
  done
  return 0
}

verb_cancel() {
  if running "$ATTEMPTS/$1"; then kill -TERM "$pid"; fi
  return 0
}
