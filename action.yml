name: reconciler check
description: Judges the result of merging a pull request, sets a commit status and keeps one comment.

inputs:
  token:
    description: Writes the status and the comment. A read-only one leaves the exit code and summary.
    default: ${{ github.token }}
  path:
    description: The folder of the manifests. By default, the one that the state follows.
  state-branch:
    description: The branch that holds the state. By default, reconciler/state.
  state-repo:
    description: The URL of the repository that holds the state, if it is another one.
  base:
    description: What the change is to be merged into. By default, the pull request's target.
  format:
    description: The format of the job's log. By default, text.
  python:
    description: The interpreter to run on, Python 3.11 or later.
    default: python3

runs:
  using: composite
  steps:
    # -I keeps the checked-out change off the module path: its own venv.py must not run.
    - name: Install reconciler
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
        SOURCE: ${{ github.action_path }}
      run: |
        "$PYTHON" -I -m venv "${RUNNER_TEMP:-/tmp}/reconciler"
        "${RUNNER_TEMP:-/tmp}/reconciler/bin/pip" install --quiet "$SOURCE"
    - name: Check the change
      shell: bash
      env:
        RECONCILER_FORGE_TOKEN: ${{ inputs.token }}
        RECONCILER_PATH: ${{ inputs.path }}
        RECONCILER_STATE_BRANCH: ${{ inputs.state-branch }}
        RECONCILER_STATE_REPO: ${{ inputs.state-repo }}
        RECONCILER_BASE: ${{ inputs.base }}
        RECONCILER_FORMAT: ${{ inputs.format }}
      run: |
        "${RUNNER_TEMP:-/tmp}/reconciler/bin/reconciler" check
