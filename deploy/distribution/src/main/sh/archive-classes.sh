#!/bin/sh
# Archives the classes that the services' libraries and Kafka load. They then start without parsing those, and the four
# services hold them in memory once. An archive fits one place, one Java and one set of jars, and is made anew for others.
libexec=$(dirname "$(readlink -f "$0")")
java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java")
fits=$libexec\ $(stat -L -c '%i %Y' "$java" "$libexec/libraries" "$libexec/kafka")
# Root could write even where the owner has said that nobody is to.
[ -w "$libexec" ] && [ -n "$(find "$libexec" -maxdepth 0 -perm -u+w)" ] || exit 0
[ "$(cat "$libexec/archived-for" 2>/dev/null)" != "$fits" ] || exit 0

# Sluice also works without.
archive() {
  gzip -dc "$1.gz" >"$1.$$.list"
  "$java" -Xshare:dump -XX:+UseSerialGC -XX:SharedClassListFile="$1.$$.list" -XX:SharedArchiveFile="$1.$$.jsa" \
    -cp "$1/*" >/dev/null 2>&1 && mv -f "$1.$$.jsa" "$1.jsa"
  rm -f "$1.$$.list" "$1.$$.jsa"
}

echo 'Archiving classes for a quicker start. This happens once.' >&2
archive "$libexec/kafka" &
archive "$libexec/libraries"
wait
echo "$fits" >"$libexec/archived-for"
