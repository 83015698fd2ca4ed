#!/usr/bin/env bash
# tiny-job.sh FOLDER RUNTIME: shows that this node shares FOLDER, and has what a job needs. JobFindings.java reads the
# result. A node that cannot write there has only the exit status to speak with.
readonly sluice_folder=$1 sluice_runtime=$2

stage() { echo "$1" >|"$sluice_folder/stage"; }

check_runtime() {
  case $sluice_runtime in
    apptainer) apptainer --version ;;
    docker | podman) "$sluice_runtime" info >/dev/null && "$sluice_runtime" --version ;;
    pyxis)
      [[ $(srun --help) == *--container-image* ]] || { echo 'srun has no --container-image' && return 1; }
      echo 'srun has pyxis'
      ;;
  esac
}

# As in a real job, the setup runs in a login shell. That is this script again.
if shopt -q login_shell; then
  set -e
  trap 'echo "$BASH_COMMAND failed"' ERR
  # shellcheck disable=SC1091 # The doctor writes it.
  source "$sluice_folder/setup.sh"
  trap - ERR
  exec >|"$sluice_folder/output" 2>&1
  stage tools
  hash grep find tar ${sluice_runtime:+setsid}
  stage container
  check_runtime || exit
  stage 'done'
  exit
fi

[[ -f $sluice_folder/setup.sh ]] || exit 71
stage setup && cd -- "$sluice_folder" || exit 72
timeout --kill-after=2 30 "$BASH" --login "$sluice_folder/job.sh" "$@" </dev/null &>output
{ echo "${SLURMD_NODENAME:-$HOSTNAME}" && cat stage && tail -c 500 output; } >draft && mv draft result || exit 72
