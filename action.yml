name: plateau
description: Fail the build when an OpenGL program's memory keeps growing or exceeds its baseline
branding:
  icon: activity
  color: blue

inputs:
  workloads:
    description: Workload files and folders, separated by white space. Quote names with spaces.
    default: workloads
  options:
    description: More options for `plateau run`, such as `-j 2 --no-draw`.
    default: ''
  shard:
    description: Run only the Ith of N parts of the workloads, written I/N.
    default: ''
  working-directory:
    description: The folder to run in.
    default: .
  artifact:
    description: The name of the artifact that keeps the reports. A shard adds its number.
    default: plateau-results

outputs:
  folder:
    description: The folder with the result file, junit.xml, summary.md and report.html.
    value: ${{ steps.job.outputs.folder }}
  result:
    description: The result file, for `plateau report` and `plateau update --from`.
    value: ${{ steps.job.outputs.result }}

runs:
  using: composite
  steps:
    - name: Install plateau
      shell: bash
      run: command -v plateau || "$GITHUB_ACTION_PATH/ci/install" "$RUNNER_TEMP/plateau"
    - name: Run the workloads
      id: job
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PLATEAU_WORKLOADS: ${{ inputs.workloads }}
        PLATEAU_OPTIONS: ${{ inputs.options }}
        PLATEAU_SHARD: ${{ inputs.shard }}
        PLATEAU_ARTIFACT: ${{ inputs.artifact }}
      run: '"$GITHUB_ACTION_PATH/ci/job"'
    - name: Keep the reports
      if: ${{ !cancelled() && steps.job.outputs.folder != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.job.outputs.artifact }}
        path: ${{ steps.job.outputs.folder }}
        overwrite: true
