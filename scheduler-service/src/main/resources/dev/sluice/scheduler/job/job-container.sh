# shellcheck shell=bash disable=SC2034,SC2154 # Part of the job script.
# Keeps the job's container. The commands come from ContainerCalls.java, which says what each is for.
container_state=none

read_container() {
  local name
  for name in confined open probe step task tethered reset close; do
    read_list || return
    [[ ${list[*]} != *=\?* ]] || fill_in
    local -n words=container_$name
    words=("${list[@]}")
    unset -n words
  done
}

# These are known only on the node.
fill_in() {
  local index
  for index in "${!list[@]}"; do
    case ${list[index]} in
      '--user=?') list[index]=--user=$UID:${GROUPS[0]} ;;
      '--nodes=?' | '--ntasks=?') list[index]=${list[index]%\?}${SLURM_JOB_NUM_NODES:-1} ;;
    esac
  done
}

# open_container INDEX: before the first step that needs it, so that an earlier one can build the image.
open_container() {
  local time_limit=0 silence_limit=0
  [[ $container_state != open ]] || return 0
  if [[ $container_state == none ]]; then
    start_janitor
    container_state=tried
  else
    "${container_close[@]}" &>/dev/null
  fi
  supervise "$1" start_container
  [[ $status != 0 || -n $fault ]] || { container_state=open && return; }
  fault=${fault:-container}
  return 1
}

start_container() {
  local index path within
  for ((index = 0; index < ${#container_confined[@]}; index += 2)); do
    path=$(realpath -e -- "${container_confined[index]}") && within=$(realpath -e -- "${container_confined[index + 1]}") || exit
    [[ $path/ == "${within%/}"/* ]] || {
      say "The mount ${container_confined[index]} leads out of ${container_confined[index + 1]}"
      exit 1
    }
  done
  "${container_open[@]}" >/dev/null || exit
  [[ -z ${SLURM_JOB_ID:-} || ${#container_probe[@]} == 0 ]] || exec "${container_probe[@]}"
}

# A container can outlive a job script that is killed. The janitor is as far out of reach as the container is, and
# removes it if descriptor 7 ends without a word.
start_janitor() {
  # shellcheck disable=SC2016 # The janitor expands them.
  exec 7> >(exec setsid --fork "$BASH" -c 'trap "" TERM; read -r _ || exec timeout -s KILL 60 "$@"' janitor \
    "${container_close[@]}" &>/dev/null 4<&- 6<&-)
}

# write_variables INDEX VARIABLE...: the file that inside.sh reads.
write_variables() (
  umask 077
  {
    for word in "${@:2}"; do printf "export '%s'\n" "${word//\'/\'\\\'\'}"; done
    printf "cd '%s'\n" "${PWD//\'/\'\\\'\'}"
  } >"$folder/secret-variables-$1"
)

# after_container_step INDEX: ending a client does not end what it started in a daemon's container.
after_container_step() {
  rm -f -- "$folder/secret-variables-$1"
  [[ -z $fault || -n $signal ]] || "${container_reset[@]}" >/dev/null
}

close_container() {
  [[ $container_state != none ]] || return 0
  timeout -s KILL 60 "${container_close[@]}" &>/dev/null && (echo closed >&7)
} 2>/dev/null
