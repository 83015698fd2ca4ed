name: Hello
on:
  manual:
  pull_request:
env:
  GREETING: Hello
jobs:
  build:
    steps:
      - name: Look around
        kind: setup
        run: echo "Commit $SLUICE_SHA on $(uname -n), cluster $SLUICE_CLUSTER"
      - name: Build
        kind: build
        run: bash build.sh
  test:
    needs: [build]
    steps:
      # Each job has a workspace of its own.
      - name: Build
        kind: build
        run: bash build.sh
      - name: Test
        run: bash test.sh
