#!/usr/bin/env bash
# Usage: assemble.sh CHECKOUT PACKAGE
# Gathers the built modules in the folder PACKAGE.
set -euo pipefail
checkout=$1 package=$2

rm -rf "${package:?}"
mkdir -p "$package/bin"
install -m 755 "$checkout/deploy/distribution/src/main/sh/sluice" "$package/bin/"
cp "$checkout/LICENSE" "$package/"
cp -R "$checkout/cli/target/lib" "$package/lib"
cp "$checkout/cli/target/sluice-cli.jar" "$package/lib/"
cp "$checkout/deploy/distribution/src/main/sh/typical.yml" "$package/lib/"
cp -RP "$checkout/libs/embedded/target/libexec" "$package/libexec"
rm "$package/libexec/postgres.source"
install -m 755 "$checkout/deploy/distribution/src/main/sh/archive-classes.sh" "$package/libexec/"
cp "$checkout/deploy/distribution/src/main/classes/"*.gz "$package/libexec/"
services=(admission provisioner scheduler reporter)
for service in "${services[@]}"; do
  mkdir "$package/libexec/$service"
  cp -R "$checkout/$service-service/target/lib" "$package/libexec/$service/"
  cp "$checkout/$service-service/target/"*-runner.jar "$package/libexec/$service/service.jar"
done

# Libraries come first on every service's class path, so that one archive of their classes fits all four.
# An extension of Quarkus stays with its services, unless all have the same one.
mkdir "$package/libexec/libraries"
(cd "$package/libexec" && for service in "${services[@]}"; do (cd "$service/lib" && sha1sum -- *); done) | sort | uniq -c |
  while read -r count _ jar; do
    [[ $jar != *dev.sluice.* && ($count == "${#services[@]}" || ($jar != io.quarkus* && $jar != modified-*)) ]] || continue
    for copy in "$package"/libexec/*/lib/"$jar"; do mv -f "$copy" "$package/libexec/libraries/"; done
  done

# Most jars come several times. As hard links they take the disk and the page cache once.
cd "$package"
previous=''
find . -name '*.jar' -size +64k -print0 | xargs -0 sha1sum | sort | while read -r sum jar; do
  if [[ $sum == "$previous" ]]; then ln -f "$original" "$jar"; else previous=$sum original=$jar; fi
done

# The command's first call archives its own classes.
bin/sluice --version >/dev/null
libexec/archive-classes.sh
chmod -R a+rX .
touch ../built
