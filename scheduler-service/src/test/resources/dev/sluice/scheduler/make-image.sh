# shellcheck shell=bash
# make-image.sh APPTAINER_BIN: makes ~/image from this machine's own programs, so that nothing is pulled.
set -euo pipefail
PATH=$1:$PATH
export APPTAINER_CONFIGDIR=$HOME/.apptainer APPTAINER_CACHEDIR=$HOME/.apptainer
cd "$HOME"
mkdir -p rootfs/{bin,etc,tmp,var/tmp,proc,dev,sys} data
for program in sh bash cat sleep; do
  cp "/bin/$program" rootfs/bin/
  ldd "/bin/$program" | grep -o '/[^ ]*' | xargs cp --parents --dereference --target-directory=rootfs
done
touch rootfs/etc/{passwd,group}
echo inside >rootfs/where
echo dataset >data/set
apptainer build --force --sandbox image rootfs
