# shellcheck shell=bash

# log ID OFFSET SIZE: the time of log-read tells watch.sh whether the log has grown since.
verb_log() {
  local folder=$ATTEMPTS/$1
  [[ -f $folder/log && -r $folder/log ]] || return 0
  echo >"$folder/log-read"
  dd if="$folder/log" iflag=skip_bytes,fullblock skip="$2" bs="$3" count=1 status=none
}
