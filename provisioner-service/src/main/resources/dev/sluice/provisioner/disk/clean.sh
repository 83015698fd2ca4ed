# shellcheck shell=bash
# Verbs that free the disk.
: "${CACHES:?}" "${WORKSPACES:?}" "${SPARES:?}"

# remove WORKSPACE
verb_remove() {
  check_folders && erase "$WORKSPACES/${1:?}" "$WORKSPACES/$1".*
}

# Drops the spares of over a day, and what an interrupted repack left, and joins a cache's packs once they are many.
# Every ref stays, so no workspace loses an object.
verb_compact() {
  local cache spare status=0
  make_folders || return
  while IFS= read -r -d '' spare; do
    # Renamed first, so that no checkout takes half of it.
    mv -T -- "$spare" "$SPARES/old.$$" && erase "$SPARES/old.$$"
  done < <(find "$SPARES" -mindepth 1 -maxdepth 1 -mmin +1440 -print0)
  for cache in "$CACHES"/*.git; do
    [[ -d $cache && ! -L $cache ]] || continue
    find "$cache/objects/pack" -name 'tmp_*' -mmin +120 -delete
    nice git --git-dir="$cache" -c gc.autoDetach=false -c gc.bigPackThreshold=64m -c pack.threads=1 \
      -c repack.writeBitmaps=false gc --auto --quiet || status=$?
  done
  return $status
}
