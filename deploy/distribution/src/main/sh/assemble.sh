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
for service in admission provisioner scheduler reporter; do
  cp -R "$checkout/$service-service/target/quarkus-app" "$package/libexec/$service"
done

# Most jars come several times. As hard links they take the disk and the page cache once.
cd "$package"
previous=''
find . -name '*.jar' -size +64k -print0 | xargs -0 sha1sum | sort | while read -r sum jar; do
  if [[ $sum == "$previous" ]]; then ln -f "$original" "$jar"; else previous=$sum original=$jar; fi
done

# Its first call archives its classes.
bin/sluice --version >/dev/null
chmod -R a+rX .
touch ../built
