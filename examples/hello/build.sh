#!/usr/bin/env bash
set -euo pipefail
bash -n greet.sh
install -D -m 755 greet.sh out/greet
echo 'Built out/greet'
