#!/bin/sh
# Usage: tether.sh SIGNAL COMMAND...
# Becomes COMMAND, which gets SIGNAL when standard input closes. The supervisor holds the other end of that pipe, so
# nothing outlives a supervisor that is killed. The watcher is in COMMAND's process group, which keeps the id reserved.
signal=$1
shift
exec 3<&0 </dev/null
(
  (
    read -r _ <&3
    kill -s "$signal" $$
    tenths=0
    while kill -0 $$; do
      tenths=$((tenths + 1))
      if [ "$tenths" -gt 200 ]; then
        kill -s KILL $$
        break
      fi
      sleep 0.1
    done
  ) >/dev/null 2>&1 &
)
exec "$@" 3<&-
