# shellcheck shell=bash
# Watches attempts without forking and without inotify, which does not see other NFS clients.
#
# A job that has news makes a file in $ATTEMPTS/bells, so one directory listing per tick serves any number of jobs.
# A listing also makes NFS check its cache, which a test for a file's name would not.
shopt -s nullglob
declare -A watched=()
readonly WATCHER="$HOSTNAME $$"
ticks=0

# shellcheck disable=SC2034 # The prelude reads it.
pace() { if ((${#watched[@]})); then tick_seconds=0.01; else tick_seconds=10; fi; }

tick() {
  ((${#watched[@]})) || return
  answer_bells
  # The more logs there are, the rarer their turn, so that a tick's mean cost stays level.
  ((++ticks < 20 + ${#watched[@]} / 2)) || { ticks=0 && check_logs; }
}

answer_bells() {
  local bells=("$ATTEMPTS"/bells/*) newest
  ((${#bells[@]})) || return
  # A helper whose connection broke lives on for a minute, and must leave the bells to its successor.
  read -r newest <"$ATTEMPTS/watcher"
  [[ $newest == "$WATCHER" ]] || exit
  notify "${bells[*]##*/}"
  rm -f -- "${bells[@]}"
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
  ((${#watched[@]})) || echo "$WATCHER" >"$ATTEMPTS/watcher"
  : "$folder"/*
  # The result is read first, so that the progress is never older than it.
  [[ ! -f $folder/result ]] || IFS= read -r -d '' -n 524288 result <"$folder/result"
  [[ ! -f $folder/progress ]] || IFS= read -r -d '' -n 65536 progress <"$folder/progress"
  [[ ! -f $folder/claim ]] || read -r -n 16 claim <"$folder/claim"
  watched[$1]=${progress:+started}
  pace
  printf '%s\f' "$claim" "$progress" "$result"
}

# log ID OFFSET SIZE
verb_log() {
  local folder=$ATTEMPTS/$1
  [[ -f $folder/log && -r $folder/log ]] || return 0
  echo >"$folder/log-read"
  dd if="$folder/log" iflag=skip_bytes,fullblock skip="$2" bs="$3" count=1 status=none
}

remove() { rm -rf -- "$1" || { chmod -R u+rwX -- "$1" && rm -rf -- "$1"; }; }

# discard ID: in the background, since the scratch folder may be large.
verb_discard() {
  unset "watched[$1]"
  pace
  (remove "$ATTEMPTS/${1:?}" &) </dev/null &>/dev/null 3>&- 8>&- 9>&-
}
