name: Multi-node
on:
  push: {branches: [main]}
  manual:
inputs:
  from-run: {description: An earlier run whose build to test in place of a new one}

jobs:
  build:
    if: inputs.from-run == ''
    runs-on: builder
    matrix: &families
      family: [gfx942, gfx950]
    steps:
      - name: Build
        kind: build
        run: make FAMILY="$MATRIX_FAMILY"
    artifacts: [dist]

  # A family that fails does not stop the other: fail-fast is off by default.
  test:
    needs: [{job: build, optional: true}]
    runs-on: ${{ matrix.family }}
    matrix: *families
    download:
      - job: build
        cell: build (${{ matrix.family }})
        run: ${{ inputs.from-run }}
    slurm: {nodes: 4, ntasks-per-node: 8, gres: "gpu:8", exclusive: true, time: 1h}
    steps:
      - name: All-reduce
        srun: {mpi: pmix}
        run: dist/all-reduce report.html
    artifacts: [report.html]
