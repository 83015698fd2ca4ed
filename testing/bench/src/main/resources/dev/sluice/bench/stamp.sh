#!/bin/bash
# Stands first on the lab user's PATH as sbatch and as scancel, and notes when it is called. Its own start counts as Sluice's time.
echo "$EPOCHREALTIME" >"$HOME/stamps/${0##*/}"
echo >>"$HOME/stamps/${0##*/}-calls"
PATH=${PATH#*:} exec "${0##*/}" "$@"
