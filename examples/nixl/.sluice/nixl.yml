name: NIXL
on:
  comment: {command: /build}
  manual:
checkout: {ref: merge}
timeout: 4h
inputs:
  test-timeout: {default: 30m}

jobs:
  test:
    name: ${{ matrix.host }}, UCX ${{ matrix.ucx }}
    runs-on: ${{ matrix.host }}
    matrix:
      host: [H100, DGX]
      ucx: [master, v1.19.0]
    timeout: 2h
    container: nvcr.io/nvidia/cuda:12.9.0-devel-ubuntu24.04
    steps:
      - name: Hardware
        kind: setup
        container: false
        continue-on-error: true
        run: |
          uname -sr
          nvidia-smi topo -m
          ibv_devinfo
      - name: Make room in shared memory
        kind: setup
        run: echo "NIXL_SEGMENTS=$(mktemp -d "/dev/shm/nixl-$SLUICE_RUN_ID-XXXX")" >>"$SLUICE_ENV"
      - name: Build
        kind: build
        timeout: 45m
        run: make UCX_VERSION="$MATRIX_UCX"
      - name: Small transfers
        timeout: ${{ inputs.test-timeout }}
        run: build/transfer 64
      - name: Large transfers
        timeout: ${{ inputs.test-timeout }}
        run: build/transfer 1048576
      - name: Save what a failed transfer left
        when: failure
        run: cp -r "$NIXL_SEGMENTS" segments
      - name: Free shared memory
        when: always
        run: rm -rf "$NIXL_SEGMENTS"
    artifacts: [segments]
