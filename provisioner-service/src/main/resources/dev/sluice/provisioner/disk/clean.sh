# shellcheck shell=bash
# Verbs that free the disk.
: "${CACHES:?}" "${WORKSPACES:?}"

# erase FOLDER...: neither rm nor find follows a link. Files keep their modes, as one may be a hard link to outside.
erase() {
  rm -rf --one-file-system -- "$@" 2>/dev/null && return
  # A folder that cannot be read must be opened before find goes in; the others can wait for one chmod.
  find "$@" -xdev -type d \( ! -perm -500 -exec chmod u+rwx {} \; -o ! -perm -200 -exec chmod u+w {} + \) 2>/dev/null
  rm -rf --one-file-system -- "$@"
}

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
