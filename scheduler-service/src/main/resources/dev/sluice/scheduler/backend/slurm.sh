# shellcheck shell=bash
# All that the scheduler asks of Slurm.

# launch FOLDER ARRAY_SCRIPT ARGUMENT...: the arguments are those of SbatchCall.java.
# At MaxJobCount sbatch would sleep and retry for two minutes. It is ended in its first sleep, when it has no job.
launch() {
  local pid line
  [[ -z $2 ]] || printf %s "$2" >"$1/array.sh" || return "$CANNOT_STAGE"
  { { echo "$BASHPID" && exec sbatch "${@:3}" 2>&1 >&4 4>&-; } | {
    read -r pid
    while IFS= read -r line || [[ -n $line ]]; do
      printf '%s\n' "$line" >&2
      [[ $line != *'sleeping and retrying'* ]] || kill "$pid"
    done
  }; } 4>&1
}

# survey PREFIX: the last line shows that the list is whole. No field is longer than 200 characters and a tilde.
# --local spares the controller a request about federation.
verb_survey() {
  SLURM_TIME_FORMAT=%s squeue --noheader --local --all --array --user="$UID" --states=all \
    --format='%j|%F|%K|%T|%S|%P|%N|%r' |
    LC_ALL=C sed -E -e "/^$1/!d" -e '/.{200}/s/([^|]{200})[^|]+/\1~/g' && echo end
}

# cancel ID...
verb_cancel() { scancel "$@"; }

# exclude ID NODES: replaces the nodes that a pending job must not have.
verb_exclude() { scontrol update "JobId=$1" "ExcNodeList=$2"; }
