# shellcheck shell=bash disable=SC2034,SC2154 # Part of the job script.
# Keeps the test reports that this job wrote in reports.tar, where a later job in the workspace cannot change them.
#
# A report is the job's own if it differs from what was there before the first step. No clock is compared with another.
report_patterns=() reports_line=''
max_reports=10000 max_report_bytes=$((1 << 30))
declare -A old_reports=()

# stamp_reports ROOT INDEX: prints "SIZE/INODE/TIME PATH" and a NUL for each file that the pattern matches.
# Opening a file makes NFS fetch those anew.
stamp_reports() {
  # shellcheck disable=SC2016 # The inner shell expands them.
  find_matches "$1" "${report_patterns[@]:$2:2}" -type f -exec "$BASH" -c \
    'for file; do : <"$file"; done; exec stat --printf "%s/%i/%.9Y %n\0" -- "$@"' stamp {} +
}

note_old_reports() {
  local LC_ALL=C index stamp
  for ((index = 0; index < ${#report_patterns[@]}; index += 2)); do
    while IFS= read -r -d '' stamp; do
      old_reports["0 $stamp"]=yes
    done < <(stamp_reports "$workspace" "$index")
  done
}

# Sets $reports_line, a line of the record. See Reports.java.
keep_reports() {
  ((${#report_patterns[@]})) || return 0
  local LC_ALL=C roots=("$workspace" "$folder/scratch") index root stamp key state states='' bytes=0
  local -A taken=()
  reports_line='reports unkept'
  : >"$folder/reports-0" && : >"$folder/reports-1" || return
  for ((index = 0; index < ${#report_patterns[@]}; index += 2)); do
    state=missing
    for root in 0 1; do
      while IFS= read -r -d '' stamp; do
        key="$root $stamp"
        if [[ -n ${old_reports[$key]:-} ]]; then
          state=${state/missing/stale}
          continue
        fi
        state=found
        [[ -z ${taken[$key]:-} ]] || continue
        taken[$key]=yes bytes=$((bytes + ${stamp%%/*}))
        ((${#taken[@]} <= max_reports && bytes <= max_report_bytes)) || { reports_line='reports excessive' && return; }
        printf '%s\0' "${stamp#* }" >&9 || return
      done < <(stamp_reports "${roots[root]}" "$index") 9>>"$folder/reports-$root"
    done
    states+=" $state"
  done
  pack_matches "$folder/reports" "${roots[@]}" >"$folder/reports.tar" &&
    bytes=$(stat -c %s -- "$folder/reports.tar") && reports_line="reports kept $bytes$states"
}
