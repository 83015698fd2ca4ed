# shellcheck shell=bash

# reports ID OFFSET SIZE: prints a part of what job-reports.sh kept, or less if the shared disk does not show it yet.
verb_reports() {
  local folder=$ATTEMPTS/$1
  : "$folder"/* # A listing makes NFS check its cache.
  [[ -f $folder/reports.tar && -r $folder/reports.tar ]] || return 0
  allow_bulk
  dd if="$folder/reports.tar" iflag=skip_bytes,fullblock skip="$2" bs="$3" count=1 status=none
}
