# shellcheck shell=bash
# Verbs on attempts' folders, which lie in $ATTEMPTS and are named by the attempt's id.
: "${ATTEMPTS:?}" "${JOB_SCRIPT:?}"
readonly TRIED_BEFORE=101 CANNOT_STAGE=102 CLAIMED=103

make_folders() {
  # shellcheck disable=SC2174 # $ATTEMPTS is named itself, so it gets the mode.
  mkdir -p -m 700 -- "$ATTEMPTS" "$ATTEMPTS/bells" "$@"
}

# stage FOLDER WORKSPACE COUNT VARIABLE... COUNT NAME SCRIPT NAME SCRIPT...
stage() {
  local folder=$1 index
  make_folders "$folder" "$folder/scratch" && printf '%s\0' "$2" >"$folder/plan" &&
    printf '%s\0' "${@:4:$3}" >"$folder/env" && printf %s "$JOB_SCRIPT" >"$folder/job.sh" || return
  shift $(($3 + 3))
  for ((index = 0; index < $1; index++)); do
    printf '%s\0' "${@:2*index+2:1}" >>"$folder/plan" &&
      printf '%s\n' "${@:2*index+3:1}" >"$folder/step-$index.sh" || return
  done
}

# submit ID first|again COUNT LAUNCH_WORD... then the arguments of stage
# The mark goes down before the launch, so a caller that never heard the outcome cannot launch twice unawares.
verb_submit() {
  local folder=$ATTEMPTS/$1
  if [[ -e $folder/tried ]]; then
    [[ $2 == again ]] || return $TRIED_BEFORE
    [[ ! -e $folder/claim ]] || return $CLAIMED
  else
    stage "$folder" "${@:$3+4}" && : >"$folder/tried" || return $CANNOT_STAGE
  fi
  launch "$folder" "${@:4:$3}"
}

# withdraw ID: takes the claim unless the job has it, and says whether there may be a job.
verb_withdraw() {
  local folder=$ATTEMPTS/$1
  [[ -d $folder ]] || make_folders "$folder" || return
  set -o noclobber
  { echo cancel >"$folder/claim"; } 2>/dev/null
  set +o noclobber
  if [[ -e $folder/tried ]]; then echo tried; else echo untried; fi
}
