# shellcheck shell=bash
# Verbs that free the disk.
: "${CACHES:?}" "${WORKSPACES:?}"

# remove WORKSPACE
verb_remove() {
  check_folders && erase "$WORKSPACES/${1:?}" "$WORKSPACES/$1".*
}

# Drops what an interrupted repack left, and joins a cache's packs once they are many. Every ref stays, so no
# workspace loses an object.
verb_compact() {
  local cache status=0
  check_folders || return
  for cache in "$CACHES"/*.git; do
    [[ -d $cache && ! -L $cache ]] || continue
    find "$cache/objects/pack" -name 'tmp_*' -mmin +120 -delete
    nice git --git-dir="$cache" -c gc.autoDetach=false -c gc.bigPackThreshold=64m -c pack.threads=1 \
      -c repack.writeBitmaps=false gc --auto --quiet || status=$?
  done
  return $status
}
