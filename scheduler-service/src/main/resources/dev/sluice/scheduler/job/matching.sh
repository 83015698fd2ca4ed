# shellcheck shell=bash
# Finds and packs the files that patterns name, for the job script and for the helper. See FilePatterns.java.

# find_matches ROOT MATCH WAY ACTION...: the walk starts at the root itself, so that no link is ever passed through.
find_matches() (
  [[ -d $1 && ! -L $1 ]] || exit 0
  cd -- "$1" && LC_ALL=C exec find . -regextype posix-extended -ignore_readdir_race -mindepth 1 -name .git -prune \
    -o -regex "$2" \( "${@:4}" -o -true \) -o ! -regex "$3" -prune
)

# pack_matches LIST ROOT...: prints a tar archive. The file LIST-0 names what to take from the first root, and so on.
pack_matches() {
  local list=$1 index=0 root sources=()
  for root in "${@:2}"; do
    [[ ! -s $list-$index ]] || sources+=(-C "$root" -T "$list-$index")
    index=$((index + 1))
  done
  ((${#sources[@]})) || sources=(-T /dev/null)
  LC_ALL=C TAR_OPTIONS='' tar -cf - --format=gnu --blocking-factor=64 --numeric-owner --hard-dereference \
    --no-recursion --null --no-unquote "${sources[@]}"
}
