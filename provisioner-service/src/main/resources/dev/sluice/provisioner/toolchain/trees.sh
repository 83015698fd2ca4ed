# shellcheck shell=bash
# Verbs that make, check and remove toolchains. Only the login's user can enter $TREES.
#
#   $TREES/ID/tree     the toolchain, at the path that it was made for
#   $TREES/ID/samples  some of its files, written last; a tree that lacks one of them is not used
#
# Each making has an ID of its own, and the provisioner's database says who may touch it. Nothing is locked.
: "${TREES:?}"
readonly SAMPLES=16 MAX_OUTPUT=$((64 * 1024)) RECORD_BLOCKS=256 MAX_GIB=200
unset TAR_OPTIONS GZIP XZ_OPT XZ_DEFAULTS
umask 022

# A link here would lead a removal somewhere else.
check_trees() {
  if [[ -L $TREES || (-e $TREES && ! -O $TREES) ]]; then
    echo "$TREES is a link, or belongs to another user" >&2
    return 1
  fi
}

# prepare ID
verb_prepare() {
  # shellcheck disable=SC2174 # $TREES is named itself, so it gets the mode.
  check_trees && mkdir -p -m 700 -- "$TREES" && mkdir -p -- "$TREES/${1:?}/tree"
}

# runs PROGRAM
verb_runs() {
  "$1" --version >/dev/null
}

# GNU tar refuses names with .., strips a leading /, and makes links that lead outside only after all else.
untar() {
  local too_much="echo 'it unpacks to more than the limit of $MAX_GIB GiB' >&2; kill \$PPID"
  tar --extract --file=- --directory="$1" --blocking-factor=$RECORD_BLOCKS --no-same-owner --no-same-permissions \
    --checkpoint=$((MAX_GIB * 1024 * 2048 / RECORD_BLOCKS)) --checkpoint-action=exec="$too_much" && cat >/dev/null
}

# unpack ID [DECOMPRESSOR]: the archive is on stdin. It may be a second try, while the first is still writing.
verb_unpack() (
  local raw=$TREES/${1:?}/raw.$HOSTNAME.$BASHPID top
  export LC_ALL=C
  verb_remove "$1" && verb_prepare "$1" && mkdir -- "$raw" || exit
  if [[ -n $2 ]]; then "$2" -dc | untar "$raw"; else untar "$raw"; fi || exit
  chmod u+rwx -- "$raw" || exit
  shopt -s nullglob dotglob extglob
  top=("$raw"/*)
  if ((${#top[@]} == 1)) && [[ -d ${top[0]} && ! -L ${top[0]} ]]; then
    case ${top[0]##*/} in
      bin | sbin | lib | lib32 | lib64 | libexec | include | share | etc) ;;
      *) raw=${top[0]} ;;
    esac
  fi
  chmod u+rwx -- "$raw" && mv -T -- "$raw" "$TREES/$1/tree"
)

# script FOLDER SECONDS SCRIPT NAME=VALUE...: prints the end of its output. What it leaves running is killed.
verb_script() (
  cd -- "$1" || exit
  {
    timeout --kill-after=5 "$2" env -- "${@:4}" "$BASH" --noprofile --norc -eo pipefail -c "$3" 2>&1 3>&- 7>&- 8>&- 9>&- &
    wait $!
    status=$?
    kill -KILL -- -$! 2>/dev/null
    exit $status
  } | timeout $(($2 + 10)) tail -c $MAX_OUTPUT
)

# seal ID: prints the tree's size on the disk.
verb_seal() (
  local files step at
  cd -- "$TREES/${1:?}" || exit
  # Python writes and rewrites its caches as jobs run.
  mapfile -d '' files < <(find tree/ -name __pycache__ -prune -o ! -type d -print0 2>/dev/null)
  ((${#files[@]} > 0)) || { echo "it holds no file" >&2 && exit 1; }
  step=$(((${#files[@]} + SAMPLES - 1) / SAMPLES))
  for ((at = 0; at < ${#files[@]}; at += step)); do
    printf '%s\0' "${files[at]}" || exit
  done >samples || exit
  du --summarize --block-size=1 . 2>/dev/null || :
)

is_whole() {
  local file
  [[ -s $1/samples ]] || return
  while IFS= read -r -d '' file; do
    [[ -e $1/$file || -L $1/$file ]] || return
  done <"$1/samples"
}

# missing ID_OR_PATH...: prints those that are not there. Every warm run waits for this, so it does not fork.
verb_missing() {
  local tree
  for tree; do
    if [[ $tree == /* ]]; then [[ -d $tree ]]; else is_whole "$TREES/$tree"; fi || printf '%s\n' "$tree"
  done
}

verb_list() {
  [[ ! -d $TREES ]] || find "$TREES" -mindepth 1 -maxdepth 1 -printf '%f\n'
}

# remove ID
verb_remove() {
  check_trees && erase "$TREES/${1:?}"
}
