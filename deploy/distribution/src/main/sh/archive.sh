#!/usr/bin/env bash
# Usage: archive.sh CHECKOUT PACKAGE FOLDER/NAME.tar.gz
# Packs the package, the docs, the examples and the files for deploying, below one top folder NAME.
set -euo pipefail
checkout=$1 package=$2 archive=$3

# Jars are compressed already, so gzip's higher levels would only cost time. Hard links stay hard links.
tar --create --sort=name --owner=0 --group=0 --numeric-owner --mode=a+rX,go-w \
  --transform="s,^,$(basename "$archive" .tar.gz)/,S" \
  --exclude='*.jsa' --exclude=libexec/archived-for --exclude=deploy/distribution --exclude='examples/*/target' --exclude='examples/*/out' \
  --directory="$package" LICENSE bin lib libexec \
  --directory="$checkout" README.md CHANGELOG.md docs examples deploy |
  gzip -1 --no-name >"$archive.part"
mv -f "$archive.part" "$archive"
