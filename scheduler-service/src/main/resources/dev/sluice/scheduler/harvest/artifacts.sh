# shellcheck shell=bash
# Streams one attempt's artifacts at a time. The caller asks for each part, so a slow reporter holds up only tar.
stream=''

# gather ID WORKSPACE MATCH WAY LIMIT: lists the artifacts. It prints their number, their bytes and those of their
# names, and stops counting past the limit. Stderr tells of what cannot be read.
verb_gather() {
  local LC_ALL=C index size count=0 bytes=0
  close_stream
  list=$ATTEMPTS/$1/artifacts roots=("$2" "$ATTEMPTS/$1/scratch")
  for index in 0 1; do
    : >"$list-$index" || return
    while ((count <= $5)) && read -r size; do
      count=$((count + 1)) bytes=$((bytes + size))
    done < <(find_matches "${roots[index]}" "$3" "$4" \( -type f -o -type l \) -fprint0 "$list-$index" -printf '%s\n')
  done
  echo "$count $bytes $(cat -- "$list-0" "$list-1" | wc -c)"
}

# pack: starts the archive of what was gathered.
verb_pack() {
  close_stream
  rm -f -- "${list:?}-status"
  exec {stream}< <(
    exec 3>&- 7>&- 8>&- 9>&- 2>"$list-said"
    pack_matches "$list" "${roots[@]}"
    echo $? >"$list-status"
  )
}

# more SIZE: prints the next part of the archive. Less than the size is its end.
verb_more() {
  allow_bulk
  [[ -n $stream ]] && dd bs="$1" count=1 iflag=fullblock status=none <&"$stream"
}

# packed: after the end of the archive, succeeds if tar did, and prints what it said.
verb_packed() {
  close_stream
  head -c 4096 -- "$list-said"
  [[ $(<"$list-status") == 0 ]]
}

close_stream() {
  [[ -z $stream ]] || exec {stream}<&-
  stream=''
}
