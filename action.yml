name: permlint
description: Lint Claude Code's permission settings, and show what a pull request grants.
branding:
  icon: shield
  color: blue

inputs:
  paths:
    description: Files or folders to lint, one a line.
    default: .
  working-directory:
    description: The checkout, if it is not at the root of the workspace.
    default: .
  fail-on:
    description: The lowest level that fails the step (error, warning, note or never).
    default: warning
  fail-on-widening:
    description: Fail when the change widens access, or when that cannot be decided.
    default: "false"
  pedantic:
    description: List notes too.
    default: "false"
  config:
    description: The config file, if it is not the nearest .permlint.yaml.
    default: ""
  policy:
    description: Policies that hold beside the project's own config, one file or name a line.
    default: ""
  install:
    description: Packages of policies and plug-ins for pip to install, one a line. Pin each.
    default: ""
  baseline:
    description: A baseline of accepted findings.
    default: ""
  config-from:
    description: Where a pull request's config and baseline are read (base or head).
    default: base
  base:
    description: The branch, tag or commit to compare with, if not that of the event.
    default: ""
  comment:
    description: Keep one comment on the pull request up to date. Needs write access to pull-requests.
    default: "false"
  upload-sarif:
    description: Upload the findings to code scanning. Needs write access to security-events.
    default: "false"
  category:
    description: Tells apart the uploads and comments of several runs on one commit.
    default: permlint
  token:
    description: The token that fetches the base and writes the comment.
    default: ${{ github.token }}

outputs:
  failed:
    description: Whether a finding or a widening fails the step (true or false).
    value: ${{ steps.lint.outputs.failed }}
  errors:
    description: The number of errors.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: The number of notes, listed or not.
    value: ${{ steps.lint.outputs.notes }}
  new-findings:
    description: The number of listed findings that the base does not have.
    value: ${{ steps.lint.outputs.new-findings }}
  widened:
    description: The number of changes that widen access.
    value: ${{ steps.lint.outputs.widened }}
  narrowed:
    description: The number of changes that narrow access.
    value: ${{ steps.lint.outputs.narrowed }}
  undecided:
    description: The number of changes whose effect could not be decided.
    value: ${{ steps.lint.outputs.undecided }}
  json-file:
    description: The path of the findings as JSON.
    value: ${{ steps.lint.outputs.json-file }}
  sarif-file:
    description: The path of the findings as SARIF.
    value: ${{ steps.lint.outputs.sarif-file }}
  diff-file:
    description: The path of the changes in access as JSON. Empty when there is no base.
    value: ${{ steps.lint.outputs.diff-file }}

runs:
  using: composite
  steps:
    - name: Set up Python
      id: python
      uses: actions/setup-python@6d4fd22b20465ccc0f7354476588e8df7c9ca0e0 # v7.1.0
      with:
        python-version: "3.15"
        update-environment: false

    # Python always gets -I: without it, -m would import from the pull request's files.
    - name: Install permlint
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_INSTALL: ${{ inputs.install }}
      run: |
        # In a container this Python is not where it was built, and cannot find its library.
        if [ "$RUNNER_OS" = Linux ]; then
          export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
          echo "libraries=$LD_LIBRARY_PATH" >> "$GITHUB_OUTPUT"
        fi
        venv="$RUNNER_TEMP/permlint-venv"
        "$PYTHON" -I -m venv "$venv"
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python"; else python="$venv/bin/python"; fi
        # In one run, so that a package which depends on permlint gets this one.
        packages=("$GITHUB_ACTION_PATH")
        while read -r line; do
          if [ -n "$line" ]; then packages+=("$line"); fi
        done <<< "$INPUT_INSTALL"
        "$python" -I -m pip install --quiet --disable-pip-version-check -- "${packages[@]}"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - name: Lint
      id: lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_WIDENING: ${{ inputs.fail-on-widening }}
        INPUT_PEDANTIC: ${{ inputs.pedantic }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG_FROM: ${{ inputs.config-from }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_CATEGORY: ${{ inputs.category }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        "$PYTHON" -I -X utf8 -m permlint.action

    - name: Upload to code scanning
      id: upload
      if: inputs.upload-sarif == 'true'
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@915412ff23e8b7659517e607487dbeae018f2934 # v4.39.5
      with:
        sarif_file: ${{ steps.lint.outputs.sarif-file }}
        checkout_path: ${{ steps.lint.outputs.checkout }}
        category: ${{ inputs.category }}

    - name: Report a failed upload
      if: steps.upload.outcome == 'failure'
      shell: bash
      run: |
        echo "::warning title=permlint::the SARIF upload failed: it needs code scanning, and write access to security-events"

    # Last, so that findings do not keep the upload from running.
    - name: Fail
      if: steps.lint.outputs.failed == 'true'
      shell: bash
      env:
        REASON: ${{ steps.lint.outputs.reason }}
      run: |
        echo "permlint: $REASON"
        exit 1
