# shellcheck shell=bash
# Verbs that fill a cache and make workspaces from it. Each fork here delays every run.
: "${CACHES:?}" "${WORKSPACES:?}"
readonly GIT_FAILED=101

# commits CACHE COUNT: the newest commits that the cache holds whole.
verb_commits() {
  [[ -d $CACHES/$1 ]] || return 0
  git --git-dir="$CACHES/$1" for-each-ref --sort=-committerdate --count="$2" --format='%(objectname)' refs/sluice
}

# describe_repository GIT_DIR BARE HEAD SHALLOW: what `git init` would write. HEAD comes last, and makes it a repository.
describe_repository() {
  printf '[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = %s\n' "$2" >"$1/config" || return
  [[ -z $4 ]] || printf '%s\n' "$4" >"$1/shallow" || return
  printf '%s\n' "$3" >"$1/HEAD"
}

# receive CACHE DRAFT SHA... ^SHA...: takes the pack on stdin, which completes each SHA given each ^SHA.
# Git names every object by hashing it, so a commit that is found complete is the very commit that was asked for.
receive() {
  local cache=$1 draft=$2 revision refs=()
  shift 2
  git --git-dir="$cache" -c pack.threads=1 index-pack --stdin --fix-thin >/dev/null &&
    git --git-dir="$cache" rev-list --objects --quiet "$@" -- || return
  for revision; do
    [[ $revision == ^* ]] && continue
    echo "$revision" >"$draft/$revision" || return
    refs+=("$draft/$revision")
  done
  mv -f -- "${refs[@]}" "$cache/refs/sluice/" && echo received
}

# fill DRAFT CACHE SHA CONTROL_TREE SHALLOW
fill() {
  local git_dir=$1/tree/.git
  printf '%s\n' "$2/objects" >"$git_dir/objects/info/alternates" &&
    describe_repository "$git_dir" false "$3" "$5" &&
    git --git-dir="$git_dir" --work-tree="$1/tree" read-tree --reset -u "$3" || return
  [[ -z $4 ]] ||
    GIT_INDEX_FILE=$1/control.index git --git-dir="$git_dir" --work-tree="$1/control" read-tree --reset -u "$4"
}

# checkout ATTEMPT CACHE SHA CONTROL_TREE SHALLOW [SHA... ^SHA...]: the last are the arguments of receive.
verb_checkout() {
  local workspace=$WORKSPACES/$1 cache=$CACHES/$2
  local draft=$workspace.$HOSTNAME.$$.$RANDOM
  make_folders || return
  [[ ! -d $workspace ]] || return 0
  mkdir -p -- "$cache"/{objects/pack,refs/sluice} "$draft"/{control,tree/.git/{objects/{info,pack},refs/{heads,tags}}} ||
    return
  [[ -s $cache/HEAD && -s $cache/config ]] || describe_repository "$cache" true 'ref: refs/heads/none' "$5" || return
  if ! { { (($# == 5)) || receive "$cache" "$draft" "${@:6}"; } && fill "$draft" "$cache" "${@:3:3}"; }; then
    erase "$draft"
    return $GIT_FAILED
  fi
  # This fails if a twin was quicker, whose workspace may be in use by now.
  mv -T -- "$draft" "$workspace" || { erase "$draft" && [[ -d $workspace ]]; }
}
