# shellcheck shell=bash
# What the provisioner keeps on a cluster. Only its user can enter $OWN.
#
#   $OWN/caches/NAME.git             a repository's objects; refs/sluice/SHA marks a commit that arrived whole
#   $OWN/caches/NAME.git/tags        lists of tags, each named by its digest
#   $OWN/workspaces/ATTEMPT/tree     the checkout, which borrows the cache's objects
#   $OWN/workspaces/ATTEMPT/control  the .sluice folder of the pipeline's commit
#   $OWN/workspaces/ATTEMPT.*        a workspace in the making
#   $OWN/workspaces/RUN-shared       the same, for the jobs of a run that share one
#   $OWN/spares/NAME                 a workspace in the making that waits for the next commit
#
# Everything appears by rename, and nothing is locked: on NFS a lock may be local to one login node.
: "${OWN:?}"
readonly CACHES=$OWN/caches WORKSPACES=$OWN/workspaces SPARES=$OWN/spares

# The user's git settings, attributes, templates and hooks must not change a checkout.
for variable in "${!GIT_@}"; do
  [[ $variable == GIT_EXEC_PATH ]] || unset "$variable"
done
export HOME=$OWN XDG_CONFIG_HOME=$OWN GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1 LC_ALL=C
umask 022

# A link in the place of one of these would lead a removal somewhere else.
check_folders() {
  local folder
  for folder in "$OWN" "$CACHES" "$WORKSPACES" "$SPARES"; do
    if [[ -L $folder || (-e $folder && ! -O $folder) ]]; then
      echo "$folder is a link, or belongs to another user" >&2
      return 1
    fi
  done
}

make_folders() {
  check_folders || return
  # A umask would not do: it is ignored below a folder with a default ACL.
  # shellcheck disable=SC2174 # $OWN is named itself, so it gets the mode.
  [[ -d $CACHES && -d $WORKSPACES && -d $SPARES ]] || mkdir -p -m 700 -- "$OWN" "$CACHES" "$WORKSPACES" "$SPARES"
}

verb_probe() {
  make_folders && git --version
}
