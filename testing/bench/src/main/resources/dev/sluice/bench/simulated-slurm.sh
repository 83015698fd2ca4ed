#!/bin/bash
# Stands for sbatch, squeue and scancel, by the name that it is called with. It runs no job, but writes what one would.
# A job whose first step is "true" passes at once. Of the others, one in ten runs and the rest wait,
# until they are cancelled.
# $SIMULATED/rows has a line for each job, as squeue would print it.
set -eu

start() {
  local name=$1 id=$2 index=$3 folder=$4 step
  read -r step <"$folder/step-0.sh"
  if [[ $step != true && $index != *0 ]]; then
    echo "$name|$id|$index|PENDING|N/A|main||Resources" >>"$SIMULATED/rows"
    return
  fi
  echo job >"$folder/claim"
  echo simulated >"$folder/log"
  printf 'started n1 %s\nstep 0\n' "$id" >"$folder/progress"
  if [[ $step == true ]]; then
    printf 'step 0 0\nend\n' >"$folder/result"
  else
    echo "$name|$id|$index|RUNNING|0|main|n1|None" >>"$SIMULATED/rows"
  fi
  : >"${folder%/*}/bells/${folder##*/}"
}

case ${0##*/} in
  sbatch)
    array=''
    for argument; do
      case $argument in
        --job-name=*) name=${argument#*=} ;;
        --array=*) array=${argument#*=} ;;
      esac
    done
    [[ -n $array ]] || start "$name" $$ N/A "${*: -1}"
    for index in ${array//,/ }; do start "$name" $$ "$index" "${*: -2:1}$index${*: -1}"; done
    echo $$
    ;;
  squeue) cat "$SIMULATED/rows" ;;
  scancel)
    for job; do sed -i "/^[^|]*|${job%%_*}|/s/RUNNING\|PENDING/CANCELLED/" "$SIMULATED/rows"; done
    ;;
esac
