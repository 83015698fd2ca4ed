# shellcheck shell=bash
# furnish.sh [APPTAINER_BIN]: what the examples expect of a site, made in the home folder from this machine's programs.
set -euo pipefail
mkdir -p "$HOME/examples"
cd "$HOME/examples"
mkdir -p rocm/bin
ln -sf "$(command -v cc)" rocm/bin/hipcc

[[ -x $1/apptainer ]] || exit 0
export PATH=$1:$PATH APPTAINER_CONFIGDIR=$PWD/apptainer APPTAINER_CACHEDIR=$PWD/apptainer
# The hosts mount their /usr in it, and with that the compiler.
mkdir -p rootfs/{usr,etc/alternatives,tmp,var/tmp,proc,dev,sys}
for folder in bin lib lib64; do ln -sfn "usr/$folder" "rootfs/$folder"; done
touch rootfs/etc/{passwd,group}
echo "in the image" >rootfs/where
apptainer --silent build --force --sandbox image rootfs
