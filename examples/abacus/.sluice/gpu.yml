name: GPU validation
on:
  comment: {command: /abacus-ci gpu, role: triage}
  schedule:
    - cron: "30 20 * * *"
  manual:
forks: {policy: approve, role: maintain}
approval: {role: maintain, except: [schedule]}
timeout: 4h

jobs:
  build:
    runs-on: campus
    workspace: shared
    slurm: {cpus-per-task: 16}
    steps:
      - {name: Compile, kind: build, run: make}

  # 101 cases in five groups. Each group has its own check, resources and throttle.
  gpu-1: &group
    needs: build
    runs-on: campus
    workspace: shared
    matrix:
      system: [h2, h2o, co2, nh3, ch4, si2, al4, fe2]
      solver: &solvers [cg, davidson, lobpcg, rmm, elpa]
    max-parallel: 8
    slurm: {ntasks: 1, gres: "gpu:1"}
    timeout: 15m
    retry:
      infrastructure: 1
      on-output: [PMIx_Init failed, ORTE was unable to reliably start]
    steps:
      - name: Run the case
        srun: {}
        timeout: 10m
        run: '"$SLUICE_CONTROL/run-case.sh" "$MATRIX_SYSTEM" "$MATRIX_SOLVER"'

  gpu-2:
    <<: *group
    matrix: {system: [si8, gaas, nacl, mgo, tio2, zno], solver: *solvers}
    max-parallel: 4
    slurm: {nodes: 1, ntasks: 2, gres: "gpu:2"}

  gpu-4:
    <<: *group
    matrix: {system: [si64, graphene, mos2, batio3], solver: *solvers}
    max-parallel: 2
    slurm: {nodes: 1, ntasks: 4, gres: "gpu:4"}

  gpu-8:
    <<: *group
    matrix: {system: [si216, water64], solver: *solvers}
    max-parallel: 2
    slurm: {nodes: 1, ntasks: 8, gres: "gpu:8"}

  gpu-16:
    <<: *group
    matrix: {system: [si512], solver: [elpa]}
    max-parallel: 1
    slurm: {nodes: 2, ntasks-per-node: 8, gres: "gpu:8"}
