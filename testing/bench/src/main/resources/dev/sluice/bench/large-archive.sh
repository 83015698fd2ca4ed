# shellcheck shell=bash
# Writes a .tar.gz of 120 files of 16 MiB, each the start of the file $1. Members of a gzip file may be joined, so those
# bytes are compressed only once.
set -eu
head -c 16M "$1" >content
gzip -c content >content.gz
for number in $(seq 120); do
  tar -cf - --transform "s,content,lib/part$number.so," content | head -c 512 | gzip
  cat content.gz
done
head -c 1024 /dev/zero | gzip
