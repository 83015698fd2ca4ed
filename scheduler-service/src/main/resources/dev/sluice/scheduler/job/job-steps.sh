# shellcheck shell=bash disable=SC2034,SC2154 # Part of the job script.
# Reads the plan from descriptor 4, and decides which steps run.
halted='' retry_texts=()

read_words() {
  local word
  for word; do IFS= read -r -d '' -u 4 "${word?}" || return; done
}

# Sets $list.
read_list() {
  local count item
  list=()
  read_words count || return
  for (( ; count > 0; count--)); do
    read_words item || return
    list+=("$item")
  done
}

read_job() {
  read_words workspace cleanup_seconds cutoff head_bytes tail_bytes &&
    read_list && cluster_variables=("${list[@]}") && read_list && job_variables=("${list[@]}") &&
    read_list && retry_texts=("${list[@]}") && read_list && report_patterns=("${list[@]}") && read_container
}

run_plan() {
  local index
  [[ $setup == ready ]] || {
    say "The cluster's setup failed"
    record=$'step 0 1 setup\n'
    return 1
  }
  cd -- "$workspace" || return
  for ((index = 0; ; index++)); do
    [[ -z $signal ]] && read_words step_name when on_failure directory time_limit silence_limit guarded contained &&
      read_list && step_variables=("${list[@]}") && read_list && srun=("${list[@]}") || return 0
    ((!guarded)) || notice_cancel
    if is_due; then run_step "$index"; fi
  done
}

is_due() {
  case $when in
    success) [[ -z $ending && -z $halted ]] ;;
    failure) [[ -z $ending && -n $failed ]] ;;
    always) [[ -z $ending ]] || ((SECONDS < cleanup_end)) ;;
  esac
}

run_step() {
  local status fault=''
  [[ -z $record ]] || echo
  say "$step_name"
  report "step $1"
  if ((!contained)); then
    supervise "$1" start_step
  elif open_container "$1"; then
    supervise "$1" start_step
    after_container_step "$1"
  fi
  ((!guarded)) || notice_cancel
  take_files
  record+="step $1 $status${fault:+ $fault}"$'\n'
  [[ ($status == 0 && -z $fault) || ($on_failure == forgive && $fault != container) ]] && return
  failed=yes
  [[ $on_failure == keep-going ]] || halted=yes
}

# start_step INDEX: in a subshell, which becomes the step.
start_step() {
  local command=("$BASH" --noprofile --norc -eo pipefail "$folder/step-$1.sh")
  local variables=("${job_variables[@]}" "${secrets[@]}" "${added_variables[@]}" "${step_variables[@]}")
  if ((${#srun[@]})) && [[ -z ${SLURM_JOB_ID:-} ]]; then
    say 'This cluster has no Slurm, so the step runs as one task, without srun'
    srun=()
  fi
  [[ -z $directory ]] || CDPATH='' cd -- "$directory" 2>/dev/null || {
    say "The working-directory $directory is not there"
    exit 1
  }
  if ((contained)); then
    write_variables "$1" "${cluster_variables[@]}" "${variables[@]}" || exit
    command=(/bin/sh "$folder/inside.sh" "$folder/secret-variables-$1" "$folder/step-$1.sh") variables=()
  fi
  if ((${#srun[@]})); then
    spread "$1"
  elif ((contained)); then
    command=("${container_step[@]}" "${command[@]}")
  fi
  become "${#command[@]}" "${command[@]}" "${variables[@]}" "SLUICE_STEP_MARK=$folder/$1"
}

# spread INDEX: makes $command run once for each task.
spread() {
  local witness=("$folder/task.sh" "$folder/signalled-$1")
  if ((!contained)); then
    command=("$BASH" "${witness[@]}" "${command[@]}")
  elif [[ ${container_task[0]} == -* ]]; then
    command=("${container_task[@]}" /bin/sh "${witness[@]}" "${command[@]}")
  else
    command=("$BASH" "${witness[@]}" "${container_task[@]}" "${command[@]}" "${container_tethered[@]}")
  fi
  # Since 22.05, srun does not inherit this from sbatch.
  [[ -z ${SLURM_CPUS_PER_TASK:-} ]] || export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
  # One task's failure ends the others, which might wait for it for ever.
  command=("$(type -P srun || echo srun)" --export=ALL --kill-on-bad-exit=1 "${srun[@]:1}" "${command[@]}")
}

# become COUNT WORD... VARIABLE...: the variables are exported last, so that they cannot change this script.
# Their names are freed first, since an array of this script's could not be exported.
become() {
  local sluice_variables=("${@:$1+2}")
  unset -v "${sluice_variables[@]%%=*}" && export -- "${@:$1+2}" && exec "${@:2:$1}"
}
