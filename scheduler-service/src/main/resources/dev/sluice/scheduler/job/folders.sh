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

# was_tried ID TRY: the caller numbers its tries, and takes the next number only when it knows that one made no job.
was_tried() {
  local last=''
  { read -r -n 9 last <"$ATTEMPTS/$1/tried"; } 2>/dev/null
  [[ -e $ATTEMPTS/$1/tried ]] && ! [[ $last =~ ^[0-9]+$ && $((10#$last)) -lt $2 ]]
}

# submit COUNT LAUNCH_WORD... then for each attempt: COUNT ID TRY and the arguments of stage
# The marks go down before the launch, so a caller that never heard the outcome cannot launch twice unawares.
verb_submit() {
  local words=("${@:2:$1}") folders=() tries=() index
  shift $(($1 + 1))
  while (($#)); do
    ! was_tried "$2" "$3" || return $TRIED_BEFORE
    [[ -e $ATTEMPTS/$2/tried ]] || stage "$ATTEMPTS/$2" "${@:4:$1-2}" || return $CANNOT_STAGE
    folders+=("$ATTEMPTS/$2") tries+=("$3")
    shift $(($1 + 1))
  done
  # In an array, such a task is a twin, and exits at once.
  [[ ${#folders[@]} != 1 || ! -e ${folders[0]}/claim ]] || return $CLAIMED
  for index in "${!folders[@]}"; do echo "${tries[index]}" >"${folders[index]}/tried" || return $CANNOT_STAGE; done
  launch "${folders[0]}" "${words[@]}"
}

# withdraw [ID TRY]...: takes each claim unless the job has it, and prints a constant of Claim.java for each.
verb_withdraw() {
  local pairs=("$@") missing=() index folder owner
  for ((index = 0; index < $#; index += 2)); do
    [[ -d $ATTEMPTS/${pairs[index]} ]] || missing+=("$ATTEMPTS/${pairs[index]}")
  done
  ((${#missing[@]} == 0)) || make_folders "${missing[@]}" || return
  for ((index = 0; index < $#; index += 2)); do
    folder=$ATTEMPTS/${pairs[index]} owner=''
    set -o noclobber
    { echo cancel >"$folder/claim"; } 2>/dev/null
    set +o noclobber
    [[ -f $folder/claim ]] && read -r -n 16 owner <"$folder/claim"
    if [[ $owner != cancel && -e $folder/tried ]]; then
      echo LOST
    elif was_tried "${pairs[index]}" "${pairs[index + 1]}"; then
      echo TAKEN
    else
      echo NO_JOB
    fi
  done
}

# stop ID: tells a running job to go on to its always steps.
verb_stop() { [[ -e $ATTEMPTS/$1/stop ]] || : >"$ATTEMPTS/$1/stop"; }
