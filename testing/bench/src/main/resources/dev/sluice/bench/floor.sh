#!/bin/bash
# Usage: floor.sh RUNS
# Prints for each new commit the microseconds of a fetch, a checkout over the last one, an sbatch, and a checkout anew.
set -euo pipefail
export GIT_AUTHOR_NAME=T GIT_AUTHOR_EMAIL=t@example.invalid GIT_COMMITTER_NAME=T GIT_COMMITTER_EMAIL=t@example.invalid

timed() {
  local start=${EPOCHREALTIME//[!0-9]/}
  "$@" >/dev/null </dev/null
  printf '%d ' $((${EPOCHREALTIME//[!0-9]/} - start))
}

cd "$(mktemp -d -p "$HOME")"
git init -q -b main origin
for ((n = 0; n < 500; n++)); do
  mkdir -p "origin/src/$((n / 25))"
  printf "int f$n(void);\n%.0s" {1..40} >"origin/src/$((n / 25))/$n.c"
done
git -C origin add . && git -C origin commit -qm first
git clone -q origin work
for ((run = 0; run < $1; run++)); do
  echo "$run" >origin/serial
  git -C origin add . && git -C origin commit -qm next
  git clone -q --shared --no-checkout origin "new-$run"
  timed git -C work fetch -q origin main
  timed git -C work checkout -qf FETCH_HEAD
  timed sbatch --output=/dev/null --wrap=:
  timed git -C "new-$run" checkout -qf main
  echo
  sleep 0.3
done
