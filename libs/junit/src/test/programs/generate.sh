#!/usr/bin/env bash
# Writes the reports that the tests read, from the programs in this folder, as if they had run in /ci/rocket on node1.
# It needs pytest, CMake, GoogleTest, cargo and cargo-nextest.
set -u
here=$(cd -- "$(dirname -- "$0")" && pwd)
work=$(mktemp -d) && cp -r -- "$here/." "$work" && cd -- "$work" || exit
trap 'rm -rf -- "$work"' EXIT

# Surefire's properties describe the machine.
keep() {
  sed -e "s|$work|/ci/rocket|g" -e "s|hostname=\"[^\"]*\"|hostname=\"node1\"|" -e '/<property name=/d' "$2" \
    >"$here/../resources/dev/sluice/junit/$1.xml"
}

"${PYTEST:-pytest}" --continue-on-collection-errors --junitxml=pytest.xml tests
keep pytest pytest.xml
cmake -B build && cmake --build build
build/orbit --gtest_output=xml:googletest.xml
keep googletest googletest.xml
ctest --test-dir build --output-junit ctest.xml
keep ctest build/ctest.xml
RUST_BACKTRACE=0 cargo nextest run --config-file nextest.toml
keep nextest target/nextest/default/junit.xml
"$here/../../../../../mvnw" -B -f surefire.xml test
keep surefire target/surefire-reports/TEST-OrbitTest.xml
