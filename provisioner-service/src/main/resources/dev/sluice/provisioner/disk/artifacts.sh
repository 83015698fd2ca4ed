# shellcheck shell=bash
# Verbs that put another attempt's artifacts into a workspace.
#
#   WORKSPACE/downloads/ATTEMPT       marks that they are in the tree, so a shared one gets them once
#   WORKSPACE/downloads/ATTEMPT.DRAFT where they are unpacked first
: "${WORKSPACES:?}"

# has_artifacts WORKSPACE ATTEMPT
verb_has_artifacts() {
  [[ -e $WORKSPACES/$1/downloads/$2 ]]
}

# unpack_artifacts WORKSPACE DRAFT: the archive is on stdin. Its files get the present time, so make leaves them be.
verb_unpack_artifacts() {
  local downloads=$WORKSPACES/${1:?}/downloads
  check_folders && { [[ -d $downloads ]] || mkdir -- "$downloads"; } && mkdir -- "$downloads/${2:?}" &&
    TAR_OPTIONS='' tar --extract --file=- --directory="$downloads/$2" --blocking-factor=256 --touch \
      --no-same-owner --no-same-permissions && cat >/dev/null
}

# merge FROM INTO: a link in the tree is replaced, and never followed.
merge() {
  local entry target moved=() replaced=()
  for entry in "$1"/*; do
    target=$2/${entry##*/}
    if [[ -d $entry && ! -L $entry && -d $target && ! -L $target ]]; then
      merge "$entry" "$target" || return
    else
      moved+=("$entry")
      [[ ! -e $target && ! -L $target ]] || replaced+=("$target")
    fi
  done
  ((${#replaced[@]} == 0)) || printf '%s\0' "${replaced[@]}" | xargs -0 rm -rf --one-file-system -- || return
  ((${#moved[@]} == 0)) || printf '%s\0' "${moved[@]}" | xargs -0 mv --target-directory="$2" --
}

# adopt_artifacts WORKSPACE DRAFT ATTEMPT
verb_adopt_artifacts() (
  shopt -s nullglob dotglob
  cd -- "$WORKSPACES/${1:?}" && [[ -d downloads/$2 && ! -L tree ]] && merge "downloads/$2" tree && : >"downloads/${3:?}" &&
    erase "downloads/$3".*
)
