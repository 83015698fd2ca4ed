# shellcheck shell=bash
# erase FOLDER...: neither rm nor find follows a link. Files keep their modes, as one may be a hard link to outside.
erase() {
  rm -rf --one-file-system -- "$@" 2>/dev/null && return
  # A folder that cannot be read must be opened before find goes in; the others can wait for one chmod.
  find "$@" -xdev -type d \( ! -perm -500 -exec chmod u+rwx {} \; -o ! -perm -200 -exec chmod u+w {} + \) 2>/dev/null
  rm -rf --one-file-system -- "$@"
}
