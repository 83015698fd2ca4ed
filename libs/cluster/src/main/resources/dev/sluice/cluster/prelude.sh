#!/usr/bin/env bash
# Sluice's helper. It answers a fixed set of verbs on stdin and stdout, and exits when its caller goes quiet.
#
# A verb NAME is a function verb_NAME, defined below this prelude. It runs in the helper's own shell, in $ROOT, so it
# costs no fork; one that needs `cd`, `exit` or `set -e` has round brackets for its body. Its stdin is the payload,
# which ends early if the connection breaks. Verbs may also define `tick`, which runs every $tick_seconds.
#
#   request    "  VERB HAS_PAYLOAD SIZE...\n", the arguments, then any payload as "SIZE\n" and bytes, up to "0\n"
#              If HAS_PAYLOAD is "small", the payload is an argument before the others, escaped as for printf
#   heartbeat  "  \n"
#   frame      "\nsluice-frame KIND STATUS SIZE SIZE\n" and two runs of bytes
set -o pipefail

readonly ROOT=$1
readonly MAX_STDOUT=$((1024 * 1024)) MAX_BULK=$((4 * 1024 * 1024)) MAX_STDERR=$((16 * 1024)) SMALL=$((16 * 1024))
patience_seconds=60
tick_seconds=10

tick() { :; }

# notify TEXT: tells the caller something that it did not ask for.
notify() { frame notice 0 "$1" ''; }

# Lets the present verb print up to MAX_BULK, so that a large file takes fewer round trips and forks.
allow_bulk() { stdout_limit=$MAX_BULK; }

frame() {
  local LC_ALL=C
  printf '\nsluice-frame %s %d %d %d\n%s%s' "$1" "$2" "${#3}" "${#4}" "$3" "$4" >&3
}

# Short text goes through variables, with no fork. They cannot hold a NUL, at which `read` stops and succeeds.
send_reply() {
  local LC_ALL=C out err
  if ! IFS= read -r -d '' -n $SMALL out </dev/fd/8 && ! IFS= read -r -d '' -n $SMALL err </dev/fd/9; then
    frame reply "$1" "$out" "$err"
    return
  fi
  { read -r out && read -r err; } < <(stat -L -c %s /dev/fd/8 /dev/fd/9) || exit
  ((out <= stdout_limit)) || out=$stdout_limit
  ((err <= MAX_STDERR)) || err=$MAX_STDERR
  printf '\nsluice-frame reply %d %d %d\n' "$1" "$out" "$err" >&3
  head -c "$out" /dev/fd/8 >&3
  ((err == 0)) || tail -c "$err" /dev/fd/9 >&3
}

read_arguments() {
  local LC_ALL=C size argument
  arguments=()
  for size; do
    argument=
    ((size == 0)) || IFS= read -r -t "$patience_seconds" -N "$size" argument || exit
    arguments+=("$argument")
  done
}

copy_payload() {
  local size
  while read -r -t "$patience_seconds" size; do
    ((size > 0)) || return 0
    timeout --foreground 600 head -c "$size" || return
  done
  return 1
}

# Whatever the verb leaves unread must not be taken for the next request.
run_and_drain() {
  "$@"
  local status=$?
  if read -r -N 1 _; then cat >/dev/null; fi
  return $status
}

answer() {
  local verb=verb_$1 has_payload=$2 stdout_limit=$MAX_STDOUT arguments statuses input=/dev/null
  read_arguments "${@:3}"
  if [[ $has_payload == small ]]; then
    input=/dev/fd/7
    # shellcheck disable=SC2059 # It holds nothing but escapes.
    printf "${arguments[0]}" >$input
    arguments=("${arguments[@]:1}")
  fi
  declare -F "$verb" >/dev/null || { arguments=("$1") && verb=unknown_verb; }
  if [[ $has_payload == 1 ]]; then
    copy_payload | run_and_drain "$verb" "${arguments[@]}" >/dev/fd/8 2>/dev/fd/9
    statuses=("${PIPESTATUS[@]}")
    ((statuses[0] == 0)) || exit
    send_reply "${statuses[1]}"
  else
    "$verb" "${arguments[@]}" <$input >/dev/fd/8 2>/dev/fd/9
    send_reply $?
  fi
}

unknown_verb() {
  echo "the helper has no verb $1" >&2
  return 127
}

serve() {
  local scratch heard=$SECONDS request
  cd -- "$ROOT" && scratch=$(mktemp -d) || exit
  # Verbs read and write files that have no name, so even a killed helper leaves nothing behind.
  exec 3>&1 7>"$scratch/in" 8>"$scratch/out" 9>"$scratch/err" >/dev/null
  rm -r -- "$scratch"
  frame ready 0 '' ''
  while ((SECONDS - heard <= patience_seconds)); do
    # A read that times out may lose what it was reading, so this one only ever takes a request's leading space.
    if read -r -t "$tick_seconds" -N 1 _; then
      IFS=' ' read -r -t "$patience_seconds" -a request || exit
      ((${#request[@]} == 0)) || answer "${request[@]}"
      heard=$SECONDS
    elif (($? <= 128)); then
      exit 0
    fi
    tick </dev/null
  done
}
