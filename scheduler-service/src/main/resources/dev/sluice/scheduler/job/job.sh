# shellcheck shell=bash disable=SC2034,SC2154 # The job script is joined from several files, and this is the last.
# Runs the steps of one attempt, at most once. Its argument is the attempt's folder.
#
#   reads   plan (see Plan.java), the files of JobFolders.java, and stop, which a cancel makes
#   writes  claim, progress, log, reports.tar, and last of all result (see ResultRecord.java)
[[ $# != 1 || ! -e $1/setup.sh ]] || exec "$BASH" --login "$1/setup.sh" "$1"
folder=$1 setup=${2:-ready} SECONDS=${3:-0}
signal='' continued='' record='' failed='' secrets=()
# In a job array, one task's id also stands for the whole array.
slurm_job=${SLUICE_ARRAY_TASK:-${SLURM_JOB_ID:-}}
unset SLUICE_ARRAY_TASK

# Whoever makes this file owns the attempt: this job, a twin of it, or the scheduler.
set -o noclobber
{ echo job >"$folder/claim"; } 2>/dev/null || exit 0
set +o noclobber

# shellcheck disable=SC1091 # The scheduler writes it.
[[ ! -e $folder/secrets ]] || { source "$folder/secrets" && rm -f -- "$folder/secrets"; } || exit

signals=(TERM INT HUP QUIT ALRM USR1 USR2 XCPU)
for name in "${signals[@]}"; do
  # shellcheck disable=SC2064 # The name is meant to expand now.
  trap "signal=\${signal:-$name}" "$name"
done
trap 'continued=yes' CONT
# A host's time limit. ALRM itself would be taken by `read -t` before bash 5.2.
trap 'signal=${signal:-ALRM}' VTALRM

ring() { : >"${folder%/*}/bells/${folder##*/}"; }
report() { echo "$*" >>"$folder/progress" && ring; }
say() { printf '==> %s\n' "$1"; }

# attach NAME: a line of the record that holds stdin.
attach() { printf '%s %s\n' "$1" "$(base64 -w 0)"; }

print_record() {
  printf %s "$record"
  [[ -z $ending$signal ]] || echo "signal ${ending:-$signal}"
  [[ -z $failed$ending$signal || ${#retry_texts[@]} == 0 ]] || match_output
  [[ -z $failed || -n $ending$signal ]] || blame_cluster
  ((${#outputs[@]} == 0)) || printf '%s\0' "${outputs[@]}" | attach outputs
  [[ -z $summary ]] || printf %s "$summary" | attach summary
  [[ -z $reports_line ]] || echo "$reports_line"
  echo end
}

{ exec 4<"$folder/plan" && read_job; } || exit
open_log
report "started ${SLURM_JOB_NODELIST:-$HOSTNAME} $slurm_job"
note_old_reports
run_plan || failed=yes
end_leftovers
close_container
keep_reports
close_log
print_record >"$folder/result.part" && mv -f -- "$folder/result.part" "$folder/result" && ring &&
  [[ -z $failed$ending$signal ]]
