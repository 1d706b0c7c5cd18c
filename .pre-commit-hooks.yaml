- id: permlint
  name: permlint
  description: Lint Claude Code's permission settings.
  entry: permlint
  language: python
  language_version: python3.15
  files: &files |
    (?x)(^|/)(
      (private_|readonly_|managed-|\.?claude(-code)?[-_.])*settings(\.local)?\.json(\.tmpl)?
      | managed-settings\.d/[^/]+\.json
      | SKILL\.md
      | (commands|agents)/.+\.md
      | \.claude/hooks/.+
      | \.claude-plugin/(plugin|marketplace)\.json
      | hooks/hooks\.json
      | \.(mcp|lsp)\.json | monitors/monitors\.json
      | \.github/workflows/[^/]+\.ya?ml
      | (action|\.gitlab-ci|\.travis|\.(gitlab|circleci|buildkite)/.+|(azure|bitbucket)-pipelines|Taskfile)\.ya?ml
      | [^/]+\.(sh|bash|zsh|mk) | package\.json | (GNU)?[Mm]akefile | [Jj]ustfile | \.?mise\.toml
      | \.permlint[^/]*\.(yaml|json)
    )$
  types: []  # symlinks too
  require_serial: true  # one process, so that a project is reported once
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: permlint-fix
  name: permlint --fix
  description: Lint Claude Code's permission settings and apply the safe fixes.
  entry: permlint --fix
  language: python
  language_version: python3.15
  files: *files
  types: []
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
