name: warpgauge
description: Gate pull requests on the speed and correctness of GPU kernels, and keep their history.

inputs:
  worker:
    description: A .py file in the project, the name given to warpgauge_add_worker, or the target of a Google Benchmark or NVBench program
    required: true
  project:
    description: The folder with the project's CMakeLists.txt
    default: .
  mode:
    description: gate or history. By default, pull requests and merge queues get the gate.
  base:
    description: The commit that the gate compares with. By default, the tip of the target branch.
  device:
    description: A GPU's index or UUID, or cpu
  sweep:
    description: A sweep file
  options:
    description: More options that select cases, such as "--ops axpy --sizes 2^26"
  policy:
    description: A policy file of thresholds and mutes
  budget:
    description: The most seconds that the gate measures for
  cmake-options:
    description: More options for configuring the project
  history-branch:
    description: The branch that holds the history
    default: warpgauge-history
  artifact:
    description: The name of the artifact with the HTML, JUnit and JSON results
    default: warpgauge

runs:
  using: composite
  steps:
    # Inputs reach the script as variables, never as part of the command.
    - name: Measure and judge
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci" "$WARPGAUGE_CI_MODE"'
      env:
        WARPGAUGE_CI_MODE: ${{ inputs.mode || ((github.event_name == 'pull_request' || github.event_name == 'merge_group') && 'gate') || 'history' }}
        # For a pull request, github.sha is the merge commit, whose first parent is the target.
        WARPGAUGE_CI_BASE: ${{ inputs.base || github.event.merge_group.base_sha || format('{0}^', github.sha) }}
        WARPGAUGE_CI_WORKER: ${{ inputs.worker }}
        WARPGAUGE_CI_PROJECT: ${{ inputs.project }}
        WARPGAUGE_CI_DEVICE: ${{ inputs.device }}
        WARPGAUGE_CI_SWEEP: ${{ inputs.sweep }}
        WARPGAUGE_CI_OPTIONS: ${{ inputs.options }}
        WARPGAUGE_CI_POLICY: ${{ inputs.policy }}
        WARPGAUGE_CI_BUDGET: ${{ inputs.budget }}
        WARPGAUGE_CI_CMAKE_OPTIONS: ${{ inputs.cmake-options }}
        WARPGAUGE_CI_HISTORY_BRANCH: ${{ inputs.history-branch }}
        WARPGAUGE_CI_OUT: ${{ runner.temp }}/warpgauge-results
    - name: Keep the results
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        # Two jobs of a matrix cannot upload under one name.
        name: ${{ inputs.artifact }}${{ inputs.artifact == 'warpgauge' && strategy.job-total > 1 && format('-{0}', strategy.job-index) || '' }}
        path: ${{ runner.temp }}/warpgauge-results
        if-no-files-found: ignore
