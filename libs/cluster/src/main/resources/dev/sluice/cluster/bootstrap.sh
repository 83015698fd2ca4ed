# shellcheck shell=bash
# Fed to `bash -s`, so no login shell has to parse it. Installs the helper that follows on stdin, and becomes it.
# With no root, it becomes the helper without installing it.
# Bash parses the whole block before it runs any of it, which leaves the rest of stdin to `read`.
{
  # Runs the setup in a login shell, where `module` is known, and prints what it exported. As that is a process apart,
  # the lines may print, read, set options or exit.
  exports_after_setup() (
    umask 077 && folder=$(mktemp -d) || exit
    trap 'rm -rf -- "$folder"' EXIT
    printf '%s\n' "$variables" "trap exit ERR" "$setup" '' "{ export -p; export -pf; } >|$(printf %q "$folder/exports")" >"$folder/setup"
    umask "$1"
    timeout --kill-after=2 45 "$BASH" --login "$folder/setup" </dev/null &>"$folder/output"
    status=$?
    ((status != 0)) || [[ ! -s $folder/exports ]] || { cat -- "$folder/exports"; exit; }
    case $status in
      0) fault='left its shell before its last line' ;;
      124 | 137) fault='did not end within 45 s' ;;
      *) fault="failed with status $status" ;;
    esac
    output=$(tail -c 1000 -- "$folder/output" | tr -d '\0')
    echo "the cluster's setup $fault${output:+: }${output//"$folder/"/}" >&2
    exit 1
  )

  IFS= read -r -d '' root && IFS= read -r -d '' variables && IFS= read -r -d '' setup &&
    read -r hash size && LC_ALL=C IFS= read -r -N "$size" script || exit
  if [[ -z $root ]]; then
    set -- "$BASH" --noprofile --norc -c "$script" sluice-visitor /
  else
    helper=$root/helpers/$hash.sh
    [[ -d $root/helpers ]] || (umask 077 && mkdir -p -- "$root/helpers") || exit
    [[ -O $root/helpers ]] || { echo "$root/helpers belongs to another user" >&2 && exit 1; }
    if [[ ! -f $helper || $(<"$helper")$'\n' != "$script" ]]; then
      (umask 077 && printf %s "$script" >"$helper.$HOSTNAME.$$" && mv -f -- "$helper.$HOSTNAME.$$" "$helper") || exit
    fi
    set -- "$BASH" --noprofile --norc "$helper" "$root"
  fi
  if [[ -n $setup ]]; then
    variables=$(exports_after_setup "$(umask)") || exit
    # shellcheck disable=SC2046 # They are names.
    export -n $(compgen -e)
    shopt -s extglob
  fi
  eval "$variables" 2>/dev/null
  exec "$@"
}
