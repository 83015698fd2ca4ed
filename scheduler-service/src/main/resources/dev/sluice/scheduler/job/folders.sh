# shellcheck shell=bash
# Verbs on attempts' folders, which lie in $ATTEMPTS and are named by the attempt's id.
: "${ATTEMPTS:?}" "${JOB_SCRIPT:?}"
readonly TRIED_BEFORE=101 CANNOT_STAGE=102 CLAIMED=103

make_folders() {
  # shellcheck disable=SC2174 # $ATTEMPTS is named itself, so it gets the mode.
  mkdir -p -m 700 -- "$ATTEMPTS" "$ATTEMPTS/bells" "$@"
}

# stage FOLDER COUNT PLAN_WORD... then a NAME and a TEXT for each other file
stage() {
  local folder=$1 index file files=("${@:$2+3}")
  make_folders "$folder" "$folder/scratch" && printf '%s\0' "${@:3:$2}" >"$folder/plan" &&
    printf %s "$JOB_SCRIPT" >"$folder/job.sh" || return
  for file in output env summary; do : >"$folder/$file" || return; done
  for ((index = 0; index < ${#files[@]}; index += 2)); do
    write_file "$folder" "${files[@]:index:2}" || return
  done
}

# write_file FOLDER NAME TEXT
write_file() {
  if [[ $2 == secrets ]]; then (umask 077 && printf '%s\n' "$3" >"$1/$2"); else printf '%s\n' "$3" >"$1/$2"; fi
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

# withdraw ID: takes the claim unless the job has it, and prints a constant of Claim.java.
verb_withdraw() {
  local folder=$ATTEMPTS/$1 owner
  [[ -d $folder ]] || make_folders "$folder" || return
  set -o noclobber
  { echo cancel >"$folder/claim"; } 2>/dev/null
  set +o noclobber
  [[ -e $folder/tried ]] || { echo NO_JOB && return; }
  [[ -f $folder/claim ]] && read -r -n 16 owner <"$folder/claim"
  if [[ ${owner:-} == cancel ]]; then echo TAKEN; else echo LOST; fi
}

# stop ID: tells a running job to go on to its always steps.
verb_stop() { [[ -e $ATTEMPTS/$1/stop ]] || : >"$ATTEMPTS/$1/stop"; }
