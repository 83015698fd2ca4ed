# shellcheck shell=bash disable=SC2034,SC2154 # Part of the job script.
# Writes the log: the first $head_bytes as they come, and the last $tail_bytes at the end. See LogCap.java.

# Output goes through a pipe, or a step's `echo >/dev/stderr` would truncate the log. Descriptor 6 ends with the relay.
open_log() {
  coproc relay { trap '' "${signals[@]}" && relay_log 5>&1 >>"$folder/log"; }
  relay_pid=$!
  local pipe=${relay[1]}
  exec </dev/null >&"$pipe" 6<&"${relay[0]}"
  exec 2>&1 {pipe}>&-
}

relay_log() {
  local LC_ALL=C first count
  exec 2>/dev/null 4<&-
  stdbuf --output=0 head -c "$head_bytes" && IFS= read -r -d '' -n 1 first || return
  # dd counts, and its progress shows the guard that output still comes.
  {
    if [[ -n $first ]]; then printf %s "$first"; else printf '\0'; fi
    LC_ALL=C dd bs=64K status=progress 2>"$folder/log-count"
  } | search_overflow | tail -c "$tail_bytes" >"$folder/log-tail"
  count=$(tail -c 1000 -- "$folder/log-count" | tr '\r' '\n' | grep -a '^[0-9]* byte' | tail -n 1)
  count=$((${count%% *} + 1 - tail_bytes))
  ((count <= 0)) || printf '\n==> %d bytes of output are left out here\n' "$count"
  cat -- "$folder/log-tail"
}

# Passes stdin on. The search starts a little before it, for a text that lies across the end of the head.
search_overflow() {
  ((${#retry_texts[@]})) || exec cat
  { tee /dev/fd/8 | { cat <(tail -c 65536 -- "$folder/log") - | find_retry_text >"$folder/log-matched"; cat >/dev/null; }; } 8>&1
}

# Lines of Sluice's own are left out, since they hold the steps' names. grep keeps a whole line in memory.
find_retry_text() {
  export LC_ALL=C
  fold -b -w 4000000 | grep -av '^==> ' | grep -aoF -m 1 -f <(printf '%s\n' "${retry_texts[@]}") | head -n 1
}

# The log is whole before the record appears. Only a daemon that a step left behind can keep the pipe open.
close_log() {
  exec &>/dev/null
  read -r -t 2 -u 6 _
  (($? > 128)) || return 0
  end_log_reader
  read -r -t 60 -u 6 _
}

# The rest of the relay goes on, and writes the tail. On USR1, dd gives its count.
end_log_reader() {
  local file pid parent group name
  for file in /proc/[0-9]*/comm; do
    pid=${file//[!0-9]/}
    if ! read -r name <"$file" || [[ $name != head && $name != dd ]] || ! inspect "$pid"; then continue; fi
    if [[ $name == head ]]; then
      ((parent != relay_pid)) || kill -KILL "$pid"
    elif inspect "$parent" && ((parent == relay_pid)); then
      kill -USR1 "$pid" && sleep 0.1 && kill -KILL "$pid"
    fi
  done
}

# With --label, srun breaks a line after each 1024 bytes. This prints such pieces, and the next, as one.
# Other ranks' lines and srun's own may stand between them.
join_broken_lines() {
  export LC_ALL=C
  fold -b -w 4000000 | grep -aE '^ *[0-9]+: ' | sort -s -n -t : -k 1,1 -S 32M |
    grep -aE -A 1 '^ *[0-9]+: .{1024}$' | cut -d : -f 2- | cut -b 2- | tr -d '\n'
}

# After a signal, KILL is near, so only the end of the log is searched.
match_output() {
  local bytes=$((head_bytes + 2 * tail_bytes)) found=''
  [[ -z $signal ]] || bytes=$tail_bytes
  [[ ! -f $folder/log-matched ]] || found=$(<"$folder/log-matched")
  [[ -n $found ]] || found=$(tail -c "$bytes" -- "$folder/log" | find_retry_text)
  [[ -n $found ]] || found=$(tail -c "$bytes" -- "$folder/log" | join_broken_lines | find_retry_text)
  [[ -z $found ]] || printf %s "$found" | attach matched
}
