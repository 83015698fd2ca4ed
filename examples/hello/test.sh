#!/usr/bin/env bash
set -euo pipefail

expect() { # expect OUTPUT ARGUMENT...
  actual=$(out/greet "${@:2}")
  if [[ $actual != "$1" ]]; then
    echo "FAILED: expected '$1' but got '$actual'"
    exit 1
  fi
  echo "ok: $actual"
}

expect 'Hello, world!'
expect 'Hello, Slurm!' Slurm
