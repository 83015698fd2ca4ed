#!/usr/bin/env bash
# A site's wrapper around sbatch, squeue and scancel. It is chatty, logs each call, and stages what the lab cannot.
command=${0##*/}
echo "$command $*" >>"$HOME/calls"
echo 'Maintenance on 2027-03-14: 48 nodes. Idle logins are timed out.' | tee >(cat >&2)
case $command/$* in
  sbatch/*--wckey=slow*)
    for _ in {1..1000}; do [[ -e $HOME/hurry ]] && break; sleep 0.1; done ;;
  sbatch/*--wckey=queue-full*)
    if mkdir "${!#}/full" 2>/dev/null; then
      echo 'sbatch: error: Slurm job queue full, sleeping and retrying' >&2
      exec sleep 600
    fi ;;
  squeue/*)
    set -o pipefail
    /usr/bin/squeue "$@" | sed -E -f "$HOME/squeue.sed"
    exit ;;
esac
[[ $command == sbatch ]] || exec "/usr/bin/$command" "$@"
id=$(/usr/bin/sbatch "$@") && echo "$id;alpha"
