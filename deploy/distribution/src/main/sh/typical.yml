# Checked once by the first call of bin/sluice, so that the archive of classes holds all that a real file loads.
name: Collectives
on:
  pull_request: {paths: [src/**, .sluice/**], label: gpu-test}
  comment: {command: /gpu test, role: triage}
  push: {branches: [main], tags: ["v*"]}
  merge_group:
  schedule: [{cron: "0 2 * * 1-5", timezone: Europe/Berlin, inputs: {nodes: 4}}]
  manual:
inputs:
  nodes: {type: number, default: 2}
  suites: {default: ""}
concurrency: {group: "nodes-${{ event.branch }}"}
timeout: 9h
env: {NCCL_DEBUG: WARN}
jobs:
  build:
    slurm: {cpus-per-task: 32}
    steps:
      - {name: Compile, kind: build, run: make -j"$SLURM_CPUS_PER_TASK"}
  test:
    name: Collectives ${{ matrix.net }} ${{ matrix.gpu }}
    needs: [build]
    if: event.name != 'push' || event.branch.startsWith('release/') || 'full' in event.labels
    matrix: {net: [ib, tcp], gpu: [a100, h100, mi300], exclude: [{net: tcp, gpu: a100}]}
    gate: build
    slurm: {nodes: "${{ inputs.nodes * 2 }}", ntasks-per-node: 8, gres: "gpu:8", exclusive: true, time: "04:00:00"}
    retry: {on-output: [PMIx_Init failed]}
    env: {VERSION: "${{ needs.build.outputs.version }}"}
    steps:
      - {name: Unit, srun: {mpi: pmix}, run: ./unit, timeout: 30m, keep-going: true}
      - {name: Sweep, if: matrix.net == 'ib', run: ./sweep "$INPUT_SUITES" "$MATRIX_NET"}
      - {name: Clean up, when: always, run: ./clean}
