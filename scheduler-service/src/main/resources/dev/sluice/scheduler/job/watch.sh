# shellcheck shell=bash
# Watches attempts without forking and without inotify, which does not see other NFS clients.
#
# A job that has news makes a file in $ATTEMPTS/bells, so one directory listing per tick serves any number of jobs.
# A listing also makes NFS check its cache, which a test for a file's name would not.
shopt -s nullglob
declare -A watched=()
readonly WATCHER="$HOSTNAME $$"
since_logs=0 stirred=0

# News comes in runs: a step follows a launch, and an end a step. So the pace is quick for a while after each.
# shellcheck disable=SC2034 # The prelude reads it.
pace() {
  if ((${#watched[@]} == 0)); then
    tick_seconds=10
  elif ((SECONDS - stirred <= 2)); then
    tick_seconds=0.005 tick_ms=5
  else
    tick_seconds=0.04 tick_ms=40
  fi
}

tick() {
  ((${#watched[@]})) || return
  answer_bells
  ((tick_ms == 40)) || pace
  # The more logs there are, the rarer their turn, so that a tick's mean cost stays level.
  (((since_logs += tick_ms) < 200 + 15 * ${#watched[@]})) || { since_logs=0 && check_logs; }
}

answer_bells() {
  local bells=("$ATTEMPTS"/bells/*) bell ours=() newest
  ((${#bells[@]})) || return
  # Two clusters may share a root, so a bell is left for whoever watches its attempt.
  for bell in "${bells[@]##*/}"; do
    [[ -z ${watched[$bell]+known} && -d $ATTEMPTS/$bell ]] || ours+=("$bell")
  done
  ((${#ours[@]})) || return
  # A helper whose connection broke lives on for a minute, and must leave the bells to its successor.
  read -r newest <"$ATTEMPTS/watcher-$LOGIN"
  [[ $newest == "$WATCHER" ]] || exit
  notify "${ours[*]}"
  (cd -- "$ATTEMPTS/bells" && exec rm -f -- "${ours[@]}")
  stirred=$SECONDS
  pace
}

check_logs() {
  local id grown=()
  for id in "${!watched[@]}"; do
    # Opening the log makes NFS fetch its time.
    [[ ${watched[$id]} == started ]] && : <"$ATTEMPTS/$id/log" &&
      [[ ! $ATTEMPTS/$id/log-read -nt $ATTEMPTS/$id/log ]] && grown+=("$id")
  done 2>/dev/null
  ((${#grown[@]} == 0)) || notify "${grown[*]}"
}

# look ID: prints the claim, the progress and the result, each up to a form feed, and watches the attempt from now on.
verb_look() {
  local folder=$ATTEMPTS/$1 claim='' progress='' result=''
  ((${#watched[@]})) || echo "$WATCHER" >"$ATTEMPTS/watcher-$LOGIN"
  : "$folder"/*
  # The result is read first, so that the progress is never older than it.
  [[ ! -f $folder/result ]] || IFS= read -r -d '' -n 524288 result <"$folder/result"
  [[ ! -f $folder/progress ]] || IFS= read -r -d '' -n 65536 progress <"$folder/progress"
  [[ ! -f $folder/claim ]] || read -r -n 16 claim <"$folder/claim"
  [[ -n ${watched[$1]+known} ]] || stirred=$SECONDS
  watched[$1]=${progress:+started}
  pace
  printf '%s\f' "$claim" "$progress" "$result"
}

remove() { rm -rf -- "$1" || { chmod -R u+rwX -- "$1" && rm -rf -- "$1"; }; }

# discard ID: in the background, since the scratch folder may be large.
verb_discard() {
  unset "watched[$1]"
  pace
  local secret_files=("$ATTEMPTS/${1:?}"/secret*)
  ((${#secret_files[@]} == 0)) || rm -f -- "${secret_files[@]}"
  (remove "$ATTEMPTS/$1" &) </dev/null &>/dev/null 3>&- 7>&- 8>&- 9>&-
}
