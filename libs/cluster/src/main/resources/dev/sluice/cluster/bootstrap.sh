# shellcheck shell=bash
# Fed to `bash -s`, so no login shell has to parse it. Installs the helper that follows on stdin, and becomes it.
# Bash parses the whole block before it runs any of it, which leaves the rest of stdin to `read`.
{
  IFS= read -r -d '' root && read -r hash size && LC_ALL=C IFS= read -r -N "$size" script || exit
  helper=$root/helpers/$hash.sh
  [[ -d $root/helpers ]] || (umask 077 && mkdir -p -- "$root/helpers") || exit
  [[ -O $root/helpers ]] || { echo "$root/helpers belongs to another user" >&2 && exit 1; }
  if [[ ! -f $helper || $(<"$helper")$'\n' != "$script" ]]; then
    (umask 077 && printf %s "$script" >"$helper.$HOSTNAME.$$" && mv -f -- "$helper.$HOSTNAME.$$" "$helper") || exit
  fi
  exec "$BASH" --noprofile --norc "$helper" "$root"
}
