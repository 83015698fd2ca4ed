# shellcheck shell=bash disable=SC2034,SC2154 # Part of the job script.
# Takes what a step wrote to SLUICE_OUTPUT, SLUICE_ENV and SLUICE_SUMMARY. It is data: nothing here evaluates it.
file_limit=65536 # Bytes, for each of the three, over all steps.
declare -A bytes_taken=([output]=0 [env]=0 [summary]=0)
outputs=() added_variables=() summary=''

# take_file output|env|summary: sets $text, and leaves the file empty for the next step. An empty one costs no fork.
take_file() {
  local file=$folder/$1 room=$((file_limit - ${bytes_taken[$1]}))
  # Opening it makes NFS fetch its size.
  [[ -f $file ]] && : <"$file" && [[ -s $file ]] || return
  text=$(head -c $((room + 1)) -- "$file" | tr '\0' '?' && echo .)
  text=${text%.}
  rm -f -- "$file" && : >"$file"
  if ((${#text} > room)); then
    refuse_file "$1" size "a job's steps may write $file_limit bytes to it in all"
    return 1
  fi
  bytes_taken[$1]=$((${bytes_taken[$1]} + ${#text}))
  text=${text#$'\xef\xbb\xbf'}
}

refuse_file() {
  say "SLUICE_${1^^}: $3"
  fault=${fault:-$1-$2}
}

# read_pairs output|env NAME_PATTERN: sets $pairs to the NAME=VALUE of each entry in $text, if all are well-formed.
read_pairs() {
  local line number=0 key='' value delimiter separator shape="^($2)(=|<<)"
  pairs=()
  while IFS= read -r line; do
    line=${line%$'\r'} number=$((number + 1))
    if [[ -n $key && $line == "$delimiter" ]]; then
      pairs+=("$key=$value") && key=''
    elif [[ -n $key ]]; then
      value+=$separator$line separator=$'\n'
    elif [[ $1 == env && $line == SLUICE_* ]]; then
      refuse_file "$1" format "line $number sets a name that starts with SLUICE_"
      return 1
    elif [[ $line =~ $shape && ${BASH_REMATCH[2]} == = ]]; then
      pairs+=("$line")
    elif [[ $line =~ $shape && -n ${line#*<<} ]]; then
      key=${BASH_REMATCH[1]} delimiter=${line#*<<} value='' separator=''
    elif [[ -n $line ]]; then
      refuse_file "$1" format "line $number is neither NAME=VALUE nor NAME<<DELIMITER"
      return 1
    fi
  done <<<"$text"
  [[ -n $key ]] || return 0
  refuse_file "$1" format "the value of $key never reaches its delimiter"
  return 1
}

take_files() {
  local LC_ALL=C text pairs
  take_file output && read_pairs output '[A-Za-z0-9_][A-Za-z0-9_.-]*' && outputs+=("${pairs[@]}")
  take_file env && read_pairs env '[A-Za-z_][A-Za-z0-9_]*' && added_variables+=("${pairs[@]}")
  take_file summary && summary+=${summary:+$'\n'}$text
}
