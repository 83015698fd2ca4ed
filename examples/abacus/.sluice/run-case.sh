#!/usr/bin/env bash
# run-case.sh SYSTEM SOLVER: runs one rank of a case, and judges it.
# This file comes from the default branch, so a pull request cannot loosen the tolerance.
set -euo pipefail
build/abacus "$1" "$2" | awk '
  { print }
  $1 == "residual" { converged = $2 ~ /^[0-9]/ && $2 < 1e-8 }
  END { if (!converged) { print "not converged"; exit 1 } }'
