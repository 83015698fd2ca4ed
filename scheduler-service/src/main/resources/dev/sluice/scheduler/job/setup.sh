# shellcheck shell=bash
# setup.sh FOLDER: runs the cluster's env and setup, and then becomes the job script again. That way the job gets their
# variables, limits and umask, and they cannot change the job script.
readonly sluice_folder=$1
trap 'exec "$BASH" "$sluice_folder/job.sh" "$sluice_folder" "${sluice_setup:-failed}" "$SECONDS"' EXIT
set -e
# shellcheck disable=SC1091 # The scheduler writes it.
source "$sluice_folder/cluster.sh" </dev/null &>>"$sluice_folder/log"
sluice_setup=ready
