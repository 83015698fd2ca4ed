name: RCCL
on:
  pull_request:
    paths: [src/**, tests/**, third-party/**, Makefile, .sluice/**]
  manual:
inputs:
  rocm: {default: "7.14", description: A version or its prefix}
  family: {default: gfx950, description: The build to take where no multi-arch one matches}

toolchains:
  rocm:
    version: ${{ inputs.rocm }}
    channels:
      - {name: release, index: "https://downloads.example.org/rocm/release/", keep: true}
      - {name: nightly, index: "https://downloads.example.org/rocm/nightly/"}
    files:
      - rocm-multiarch-{version}.tar.gz
      - rocm-${{ inputs.family }}-{version}.tar.gz
    verify: test -x bin/hipcc
  openmpi:
    version: 5.0.9
    needs: [rocm]
    key-files: [third-party/openmpi]
    build:
      slurm: {cpus-per-task: 16}
      run: make -C third-party/openmpi install PREFIX="$SLUICE_PREFIX"

jobs:
  device-api: &suite
    runs-on: infiniband
    toolchains: [rocm, openmpi]
    slurm: {nodes: 1, gres: "gpu:8", exclusive: true, time: 2h}
    steps:
      - name: Build
        kind: build
        run: make "build/$SLUICE_JOB"
      - name: Test
        timeout: 10m
        run: '"$OPENMPI_PATH/bin/mpirun" -n 8 "build/$SLUICE_JOB"'

  # Still in the making: its tests may fail, but it has to compile.
  gin:
    <<: *suite
    runs-on: ainic
    gate: build
