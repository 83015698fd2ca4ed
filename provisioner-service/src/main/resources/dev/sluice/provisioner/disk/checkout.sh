# shellcheck shell=bash
# Verbs that fill a cache and make workspaces from it. Each fork here delays every run.
#
# A TREE is six arguments: CACHE SHALLOW TAGS_DIGEST PREFIX SHA SPARSE. The prefix is empty, or a submodule's path and a
# slash. TAGS and REVISIONS are what the first tree's cache lacks: a list of tags, and the pack on stdin.
: "${CACHES:?}" "${WORKSPACES:?}" "${SPARES:?}"
readonly GIT_FAILED=101

# commits CACHE COUNT: the newest commits that the cache holds whole.
verb_commits() {
  [[ -d $CACHES/$1 ]] || return 0
  git --git-dir="$CACHES/$1" for-each-ref --sort=-committerdate --count="$2" --format='%(objectname)' refs/sluice
}

# describe_repository GIT_DIR HEAD SHALLOW CONFIG: what `git init` would write. HEAD comes last, and makes it a repository.
describe_repository() {
  printf '[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n%b' "$4" >"$1/config" || return
  [[ -z $3 ]] || printf '%s\n' "$3" >"$1/shallow" || return
  printf '%s\n' "$2" >"$1/HEAD"
}

# receive_pack INCOMING CACHE: takes the pack on stdin. Git names every object by hashing it.
# A small pack, which is a file, becomes loose objects, since each further pack would slow every checkout.
receive_pack() {
  if [[ -f /dev/stdin ]]; then
    git --git-dir="$2" -c core.fsync=objects unpack-objects -q
  else
    printf '%s\n' "$2/objects" >"$1/info/alternates" &&
      GIT_OBJECT_DIRECTORY=$1 git --git-dir="$2" -c pack.threads=1 index-pack --stdin --fix-thin >/dev/null &&
      mv -f -- "$1"/pack/*.pack "$1"/pack/*.idx "$2/objects/pack/"
  fi
}

# receive DRAFT TAGS REVISIONS TREE
receive() {
  local incoming=$1/incoming cache=$CACHES/$4
  [[ -s $cache/HEAD && -s $cache/config ]] ||
    describe_repository "$cache" 'ref: refs/heads/none' "$5" '\tbare = true\n' || return
  [[ -z $3 ]] || receive_pack "$incoming" "$cache" || return
  [[ -z $2 ]] || { printf '%s' "$2" >"$incoming/$6" && mv -f -- "$incoming/$6" "$cache/tags/"; }
}

# verify DRAFT CACHE SHA... ^SHA...: marks each SHA as whole, if it is so given each ^SHA.
# A commit that is found complete is the very commit that was asked for.
verify() {
  local incoming=$1/incoming cache=$CACHES/$2 revision refs=()
  shift 2
  if (($#)); then
    git --git-dir="$cache" rev-list --objects --quiet "$@" -- || return
    for revision; do
      [[ $revision == ^* ]] && continue
      echo "$revision" >"$incoming/$revision" || return
      refs+=("$incoming/$revision")
    done
    mv -f -- "${refs[@]}" "$cache/refs/sluice/" || return
  fi
  echo received
}

# fill DRAFT TREE: a large tree is written by four processes, if git is 2.32 or later.
fill() {
  local cache=$CACHES/$2 tree=$1/tree/$5 config='\tbare = false\n' tags
  local git_dir=$tree.git
  printf '%s\n' "$cache/objects" >"$git_dir/objects/info/alternates" || return
  if [[ -n $4 ]]; then
    mapfile tags <"$cache/tags/$4" && printf '%s' "${tags[@]}" >"$git_dir/packed-refs" || return
  fi
  if [[ -n $7 ]]; then
    config+='\tsparseCheckout = true\n'
    printf '%s' "$7" >"$git_dir/info/sparse-checkout" || return
  fi
  describe_repository "$git_dir" "$6" "$3" "${config}[submodule]\n\tactive = .\n" &&
    git --git-dir="$git_dir" --work-tree="$tree" -c checkout.workers=4 -c checkout.thresholdForParallelism=2000 \
      read-tree --reset -u "$6"
}

# fill_submodules DRAFT TREE...: each goes in the empty folder that the tree around it has left.
fill_submodules() {
  local draft=$1 path
  shift
  while (($# > 0)); do
    path=$4
    while [[ $path == */* ]]; do
      path=${path%/*}
      if [[ -L $draft/tree/$path || ! -d $draft/tree/$path ]]; then
        echo "the submodule $4 is not in a folder of the checkout" >&2
        return 1
      fi
    done
    mkdir -p -- "$draft/tree/$4".git/{info,objects/{info,pack},refs/{heads,tags}} && fill "$draft" "${@:1:6}" || return
    shift 6
  done
}

# fill_control DRAFT CONTROL_TREE
fill_control() {
  [[ -z $2 ]] || GIT_INDEX_FILE=$1/control.index git --git-dir="$1/tree/.git" --work-tree="$1/control" \
    -c core.sparseCheckout=false read-tree --reset -u "$2"
}

# make_draft DRAFT CACHE
make_draft() {
  mkdir -p -- "$CACHES/$2"/{objects/pack,refs/sluice,tags} \
    "$1"/{control,incoming/{info,pack},tree/.git/{info,objects/{info,pack},refs/{heads,tags}}}
}

# abandon DRAFT: git does not always say why it could not write, so a trial makes the system say it.
abandon() {
  [[ ! -d $1 ]] || head -c 1048576 /dev/zero >"$1/trial"
  erase "$1"
  return $GIT_FAILED
}

# spare NAME TREE: makes a draft in which the next checkout has only to write what has changed.
verb_spare() {
  local draft=$SPARES/$1.$HOSTNAME.$$
  make_folders || return
  [[ ! -d $SPARES/$1 && -d $CACHES/$2 ]] || return 0
  # Git would read again each file that is as new as the index. Nothing changes these.
  { make_draft "$draft" "$2" && fill "$draft" "${@:2}" && touch -d '2 seconds' -- "$draft/tree/.git/index" &&
    mv -T -- "$draft" "$SPARES/$1"; } || erase "$draft"
}

# take_spare DRAFT CACHE NAME
take_spare() {
  [[ -n $3 && -d $SPARES/$3 && -d $CACHES/$2/objects/pack && -d $CACHES/$2/refs/sluice && -d $CACHES/$2/tags ]] &&
    mv -T -- "$SPARES/$3" "$1" 2>/dev/null
}

# stock SPARE WORKSPACE CONTROL_TREE TAGS REVISIONS TREE: fills a submodule's cache.
verb_stock() {
  shift
  local draft=$WORKSPACES/$1.$HOSTNAME.$$.$RANDOM
  make_folders || return
  # shellcheck disable=SC2086 # The revisions are words.
  { make_draft "$draft" "$5" && receive "$draft" "${@:3}" && verify "$draft" "$5" $4; } || abandon "$draft" || return
  erase "$draft"
}

# complete_draft DRAFT CONTROL_TREE TAGS REVISIONS TREE...: the files are written while the history is verified.
complete_draft() {
  local verifying filled
  # shellcheck disable=SC2086 # The revisions are words.
  verify "$1" "$5" $4 &
  verifying=$!
  fill "$1" "${@:5:6}" && fill_submodules "$1" "${@:11}" && fill_control "$1" "$2"
  filled=$?
  wait "$verifying" && return $filled
}

# checkout SPARE WORKSPACE CONTROL_TREE TAGS REVISIONS TREE...
verb_checkout() {
  local spare=$1
  shift
  local workspace=$WORKSPACES/$1
  local draft=$workspace.$HOSTNAME.$$.$RANDOM
  make_folders || return
  [[ ! -d $workspace ]] || return 0
  {
    { take_spare "$draft" "$5" "$spare" || make_draft "$draft" "$5"; } &&
      receive "$draft" "${@:3:8}" && complete_draft "$draft" "${@:2}"
  } || abandon "$draft" || return
  # This fails if a twin was quicker, whose workspace may be in use by now.
  mv -T -- "$draft" "$workspace" || { erase "$draft" && [[ -d $workspace ]]; }
}
