name: AINIC
on:
  schedule:
    - cron: "0 2 * * *"
  pull_request:
    label: ainic-test
    inputs: {suites: "component.*:sweep.baseline"}
  manual:
forks: {policy: never}

# One run at a time has the nodes. The others wait their turn.
concurrency: ainic-nodes

# An input that is left empty has its default, or else the cluster's.
inputs:
  suites: {default: "*", description: "Globs, with : between them"}
  prebuilt: {description: A folder with a librccl.so to test in place of this commit's}
  rocm: {default: /opt/rocm}
  nodes: {type: number, default: 2}
  time: {default: 4h}
  partition: {description: In place of the cluster's}
  reservation: {description: In place of the cluster's}
  exclude: {description: Nodes to avoid}

toolchains:
  rocm:
    path: ${{ inputs.rocm }}
    verify: test -x bin/hipcc

jobs:
  test:
    runs-on: ainic
    toolchains: [rocm]
    slurm:
      nodes: ${{ inputs.nodes }}
      ntasks-per-node: 8
      gres: gpu:8
      exclusive: true
      time: ${{ inputs.time }}
      partition: ${{ inputs.partition }}
      reservation: ${{ inputs.reservation }}
      exclude: ${{ inputs.exclude }}
    env:
      RCCL_DIR: "${{ inputs.prebuilt == '' ? 'build' : inputs.prebuilt }}"
    steps:
      - name: Build RCCL
        kind: build
        if: inputs.prebuilt == ''
        run: make build/librccl.so
      - name: Build the tests
        kind: build
        run: make build/suites
      - name: Component tests
        srun: {kill-on-bad-exit: false}
        keep-going: true
        run: build/suites component "$INPUT_SUITES"
      - name: Sweeps
        srun: {kill-on-bad-exit: false}
        run: build/suites sweep "$INPUT_SUITES"
    junit: [reports/*.xml]
    artifacts: [reports]
